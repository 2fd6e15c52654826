"""`pincite train rationales`: from Strasbourg cases to a run that `pincite export` makes a pack of."""

from dataclasses import asdict
from pathlib import Path

from safetensors.numpy import save_file

from pincite.folders import new_folder, require_vacant
from pincite.pack.contents import Contents, grouped
from pincite.pack.manifest import ADAPTER, RATIONALE_WEIGHTS, Manifest
from pincite.places import cache_path
from pincite.progress import Progress, silent
from pincite.ranking.index import SectionIndex
from pincite.rationales.measures import RationaleEvaluation, measure
from pincite.rationales.reader import Reader, Words
from pincite.text.terms import Floats
from pincite.training.encoder import TunableEncoder, training_device
from pincite.training.rationales.assembling import build_index, build_reader
from pincite.training.rationales.corpus import RationaleSources, prepare
from pincite.training.rationales.fitting import RationaleSettings, fit_hierbert
from pincite.training.rationales.hierbert import HierBert
from pincite.training.rationales.words import learn_words
from pincite.training.settings import Settings


class RationaleTrainer:
    """Keeps the encodings, word models and prototypes, so that several settings can be tried on one corpus."""

    def __init__(self, sources: RationaleSources, settings: RationaleSettings, progress: Progress = silent) -> None:
        self._progress, self._device = progress, training_device(settings.device)
        frozen = Settings(encoder=settings.encoder, tuned_layers=0)
        self.encoder = TunableEncoder(frozen, cache_path() / "training").to(self._device)
        self.corpus = prepare(sources, self.encoder, progress)
        self._provisions = self.encoder.encode([article.opening for article in self.corpus.articles])
        self._words: dict[bool, tuple[Words, list[Floats], SectionIndex]] = {}

    def fit(self, settings: RationaleSettings) -> tuple[HierBert, Reader]:
        corpus, silver = self.corpus, settings.architecture == "ha" and settings.regularisers.silver > 0
        if silver not in self._words:
            words, scores = learn_words(corpus.train, corpus.vocabulary, silver, self._progress)
            self._words[silver] = words, scores, build_index(corpus, self._provisions, scores, settings, silver)
        words, scores, index = self._words[silver]
        model = fit_hierbert(corpus.train, scores, settings, self._device, self._progress)
        return model, build_reader(corpus, index, words, model, settings.architecture == "ha")

    def dev_scores(self, reader: Reader) -> RationaleEvaluation:
        return measure(reader, ((item.judgment, item.facts) for item in self.corpus.dev if item.judgment))

    def write(self, out: Path, settings: RationaleSettings) -> Manifest:
        model, reader = self.fit(settings)
        dev, cases = self.dev_scores(reader), sum(item.judgment is not None for item in self.corpus.train)
        scores = {"dev_micro_f1": dev.micro_f1, "dev_macro_f1": dev.macro_f1, "dev_silver_mrp": dev.silver_mrp}
        manifest = Manifest(
            form="run",
            law="echr",
            code_as_of=max((row.as_of for row in self.corpus.articles if row.as_of), default=None),
            base=self.encoder.base,
            training={
                "settings": asdict(settings),
                "shape": asdict(model.shape),
                "device": self._device.type,
                "cases": cases,
                "model_written_patterns": len(self.corpus.train) - cases,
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
) -> Manifest:
    require_vacant(out)
    return RationaleTrainer(sources, settings, progress).write(out, settings)
