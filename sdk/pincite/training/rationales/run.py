"""`pincite train rationales`: from Strasbourg cases to a run that `pincite export` makes a pack of."""

from dataclasses import asdict
from pathlib import Path

from safetensors.numpy import save_file

from pincite.common.atomic import new_folder
from pincite.common.progress import Progress, silent
from pincite.evaluation.rationales import RationaleEvaluation, measure
from pincite.packs.contents import Contents, grouped
from pincite.packs.index import SectionIndex
from pincite.packs.manifest import ADAPTER, RATIONALE_WEIGHTS, Manifest
from pincite.suggesting.rationales.selection import Reader, Words
from pincite.text.terms import Floats
from pincite.training.encoder import TunableEncoder
from pincite.training.rationales.assembling import build_index, build_reader
from pincite.training.rationales.corpus import LAW, RationaleSources, prepare
from pincite.training.rationales.fitting import HierBertLearner, RationaleSettings
from pincite.training.rationales.hierbert import HierBert
from pincite.training.rationales.term_weights import learn_words
from pincite.training.run import Run, open_run
from pincite.training.settings import Settings


class RationaleTrainer:
    """Keeps the encodings, word models and prototypes, so that several settings can be tried on one corpus."""

    def __init__(self, sources: RationaleSources, settings: RationaleSettings, run: Run) -> None:
        self._run, frozen = run, Settings(encoder=settings.encoder, window=settings.window, tuned_layers=0)
        self.encoder = TunableEncoder(frozen, run.processes.device)
        self.corpus = prepare(sources, self.encoder, run)
        self._provisions = self.encoder.encode([article.opening for article in self.corpus.articles])
        self._words: dict[bool, tuple[Words, list[Floats], SectionIndex]] = {}

    def fit(self, settings: RationaleSettings) -> tuple[HierBert, Reader]:
        corpus, silver = self.corpus, settings.architecture == "ha" and settings.regularisers.silver > 0
        if silver not in self._words:
            words, scores = learn_words(corpus.train, corpus.vocabulary, silver, self._run.progress)
            self._words[silver] = words, scores, build_index(corpus, self._provisions, scores, settings, silver)
        words, scores, index = self._words[silver]
        learner = HierBertLearner(corpus.train, scores, settings, self._run)
        learner.fit()
        model = learner.model.cpu().eval()
        return model, build_reader(corpus, index, words, model, settings.architecture == "ha")

    def dev_scores(self, reader: Reader) -> RationaleEvaluation:
        return measure(reader, ((item.judgment, item.facts) for item in self.corpus.dev if item.judgment))

    def write(self, out: Path, model: HierBert, reader: Reader) -> Manifest:
        dev, cases = self.dev_scores(reader), sum(item.judgment is not None for item in self.corpus.train)
        scores = {"dev_micro_f1": dev.micro_f1, "dev_macro_f1": dev.macro_f1, "dev_silver_mrp": dev.silver_mrp}
        manifest = Manifest(
            form="run",
            law=LAW,
            has_rationales=True,
            code_as_of=max((row.as_of for row in self.corpus.articles if row.as_of), default=None),
            base=self.encoder.base,
            training=self._run.record
            | {
                "shape": asdict(model.shape),
                "cases": cases,
                "fact_patterns": len(self.corpus.train) - cases,
                "dev_cases": dev.cases,
            },
            scores={name: score for name, score in scores.items() if score is not None},
        )
        parameters = grouped(
            reader=reader.parameters,
            telling_words=reader.words.telling.packed(),
            plain_words=reader.words.plain.packed(),
        )
        with new_folder(out) as draft:
            Contents(reader.index, parameters, self.encoder.projection_matrix(), self.encoder.probes()).write(draft)
            save_file(self.encoder.adapter(), draft / ADAPTER)
            save_file({name: value.numpy() for name, value in model.state_dict().items()}, draft / RATIONALE_WEIGHTS)
            manifest.write(draft)
        return manifest


def train_rationales(
    sources: RationaleSources, out: Path, settings: RationaleSettings, progress: Progress = silent
) -> dict[str, float]:
    with open_run(out, sources.files, settings, progress) as run:
        trainer = RationaleTrainer(sources, settings, run)
        model, reader = trainer.fit(settings)
        return trainer.write(out, model, reader).scores if run.processes.is_main_process else {}
