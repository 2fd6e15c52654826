"""`pincite train rationales`: from Strasbourg cases to a run that `pincite export` makes a pack of."""

from dataclasses import asdict
from pathlib import Path

from safetensors.numpy import save_file

from pincite.common.atomic import new_folder
from pincite.common.progress import Progress, silent
from pincite.evaluation.rationales import RationaleEvaluation, measure
from pincite.packs.contents import Contents
from pincite.packs.index import SectionIndex
from pincite.packs.manifest import ADAPTER, RATIONALE_WEIGHTS, Manifest
from pincite.suggesting.rationales.selection import RationaleModel
from pincite.suggesting.rationales.term_evidence import WordModels
from pincite.text.terms import Floats
from pincite.training.encoder import TunableEncoder
from pincite.training.rationales.assembling import build_index, build_model
from pincite.training.rationales.corpus import LAW, RationaleSources, prepare
from pincite.training.rationales.fitting import HierBertLearner, RationaleSettings
from pincite.training.rationales.hierbert import HierBert
from pincite.training.rationales.term_weights import learn_words
from pincite.training.run import Run, open_run
from pincite.training.settings import Settings


class RationaleTrainer:
    """Keeps the encodings, word models and prototypes, so that several settings can be tried on one corpus."""

    def __init__(self, sources: RationaleSources, settings: RationaleSettings, run: Run) -> None:
        self._run = run
        frozen = Settings(encoder=settings.encoder, window=settings.window, tuned_layers=0)
        self.encoder = TunableEncoder(frozen, run.processes.device)
        self.corpus = prepare(sources, self.encoder, run)
        self._provisions = self.encoder.encode([article.opening for article in self.corpus.articles])
        # With silver supervision, and without.
        self._prepared: dict[bool, tuple[WordModels, list[Floats], SectionIndex]] = {}

    def fit(self, settings: RationaleSettings) -> tuple[HierBert, RationaleModel]:
        """Train a HierBERT. Returns it, and the whole model that it is a part of."""
        corpus = self.corpus
        masked = settings.architecture == "ha"
        silver = masked and settings.regularisers.silver > 0
        if silver not in self._prepared:
            words, word_scores = learn_words(corpus.train, corpus.vocabulary, silver, self._run.progress)
            index = build_index(corpus, self._provisions, word_scores, settings, silver)
            self._prepared[silver] = (words, word_scores, index)
        words, word_scores, index = self._prepared[silver]

        learner = HierBertLearner(corpus.train, word_scores, settings, self._run)
        learner.fit()
        hierbert = learner.model.cpu().eval()
        return hierbert, build_model(corpus, index, words, hierbert, masked)

    def dev_scores(self, model: RationaleModel) -> RationaleEvaluation:
        """Measure a model on the dev judgments."""
        cases = [(example.judgment, example.facts) for example in self.corpus.dev if example.judgment]
        return measure(model, cases)

    def write(self, out: Path, hierbert: HierBert, model: RationaleModel) -> Manifest:
        """Write what `fit` returned as a run."""
        dev = self.dev_scores(model)
        scores = {"dev_micro_f1": dev.micro_f1, "dev_macro_f1": dev.macro_f1, "dev_silver_mrp": dev.silver_mrp}
        cases = [example for example in self.corpus.train if example.judgment]
        facts = {
            "shape": asdict(hierbert.shape),
            "cases": len(cases),
            "fact_patterns": len(self.corpus.train) - len(cases),
            "dev_cases": dev.cases,
        }
        manifest = Manifest(
            form="run",
            law=LAW,
            has_rationales=True,
            code_as_of=max((row.as_of for row in self.corpus.articles if row.as_of), default=None),
            base=self.encoder.base,
            training=self._run.record | facts,
            scores={name: score for name, score in scores.items() if score is not None},
        )
        contents = Contents(model.index, model.packed(), self.encoder.projection_matrix(), self.encoder.probes())
        weights = {name: tensor.numpy() for name, tensor in hierbert.state_dict().items()}
        with new_folder(out) as draft:
            contents.write(draft)
            save_file(self.encoder.adapter(), draft / ADAPTER)
            save_file(weights, draft / RATIONALE_WEIGHTS)
            manifest.write(draft)
        return manifest


def train_rationales(
    sources: RationaleSources, out: Path, settings: RationaleSettings, progress: Progress = silent
) -> dict[str, float]:
    """Write a run that `export_pack` makes a pack of, and return its dev scores."""
    with open_run(out, sources.files, settings, progress) as run:
        trainer = RationaleTrainer(sources, settings, run)
        hierbert, model = trainer.fit(settings)
        if not run.processes.is_main_process:
            return {}
        return trainer.write(out, hierbert, model).scores
