"""The experiments of Luo et al. (2023) on our corpus, scaled to two cores: macro-F1 and micro-F1 on test opinions."""

import csv
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean, stdev

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.manifold import TSNE
from sklearn.metrics import f1_score, silhouette_score

from common import parser, row
from pincite.common.atomic import new_folder
from pincite.common.json_lines import read_rows
from pincite.datasets.passages import CutOpinion
from pincite.datasets.records import LabelledText
from pincite.law.cases.records import OpinionRow
from pincite.law.jurisdictions import is_procedural
from pincite.law.records import IN_FORCE
from pincite.training.citations.cutting import Sources
from pincite.training.citations.examples import Examples, gather, labelled
from pincite.training.citations.store import PassageStore
from pincite.training.citations.tuning import Tuning
from pincite.training.encoder import TunableEncoder
from pincite.training.processes import Processes
from pincite.training.run import Run
from pincite.training.settings import LossWeights, Settings

MODELS = {"none": "plain fine-tuning", "precedent": "precedent prototypes", "both": "both kinds"}
# Each head's one regulariser was chosen on the dev opinions, with the encoder frozen.
SCALED = Settings(cases_a_section=30, batch_size=16, rounds_an_epoch=1, loss=LossWeights(sparsity=0.015, decay=1e-2))
KEYWORDS = 20
MASKED_SHARE = 0.15
WORD = re.compile(r"[A-Za-z]{2,}")


class Study:
    def __init__(self, data: Path, work: Path, base: Settings, split: str) -> None:
        self.us, self.work, self.base, self.split = data / "us", work, base, split
        self.sources = Sources([self.us / "opinions-train.jsonl.xz"], [self.us / "provisions.jsonl.xz"])
        self.in_force = {own.id for own in self.sources.provision_rows() if own.status == IN_FORCE}
        self.run = Run(Processes(base.device))
        self.store, self.examples, self.tuned = map(cache, (self._store, self._examples, self._tuned))

    def labels(self, count: int) -> tuple[str, ...]:
        """The most cited. The paper's 45 substantive labels are 39 sections; our commonest substantive ones fill up."""
        ranked = [label for label, _ in self.store("train", 2).case_counts().most_common()]
        if count != 45:
            return tuple(ranked[:count])
        with (self.us / "luo-labels.tsv").open(encoding="utf-8") as file:
            judged = [
                (own["provision"].split("(")[0], own["substantive"]) for own in csv.DictReader(file, delimiter="\t")
            ]
        others = [label for label in ranked if label not in dict(judged) and not is_procedural(label)]
        return tuple(dict.fromkeys([label for label, kind in judged if kind == "1"] + others))[:count]

    def test(self, count: int, context: int = 2) -> list[LabelledText]:
        store, labels = self.store(self.split, context), self.labels(count)
        rows = labelled(store, store.representatives(labels, SCALED.cases_a_section))
        return rows + self.store(self.split, 2).negatives(labels, len(rows) // 10)

    def f1(self, tuning: Tuning, examples: Examples, rows: list[LabelledText]) -> tuple[float, float]:
        truth = tuning.targets(examples.numbered(own.labels for own in rows)).cpu().numpy()
        guessed, occur = (
            (tuning.logits([own.text for own in rows]) > tuning.threshold).cpu().numpy(),
            np.flatnonzero(truth.any(0)),
        )
        return f1_score(truth, guessed, labels=occur, average="macro"), f1_score(truth, guessed, average="micro")

    def report(self, name: str, count: int, seeds: int, context: int = 2, **changes: object) -> None:
        examples, test = self.examples(count, context), self.test(count, context)
        runs = [self.f1(self.tuned(count, context, seed=seed, **changes), examples, test) for seed in range(seeds)]
        row(count, name, len(examples.precedents), len(test), *map(spread, zip(*runs, strict=True)))

    def _store(self, split: str, context: int) -> PassageStore:
        folder, random = self.work / f"{split}-{context}", np.random.default_rng(0)
        if not folder.exists():
            # Other contexts are tried only at 20 labels, on the same cases.
            wanted = self._cases(split) if context != 2 else set()
            with new_folder(folder) as draft:
                store = PassageStore(draft / "passages.sqlite")
                for opinion in read_rows(self.us / f"opinions-{split}.jsonl.xz", OpinionRow):
                    if context != 2 and opinion.case_id not in wanted:
                        continue
                    cut = CutOpinion(opinion)
                    sample = cut.random_sentences(random) if split != "train" or random.random() < 0.25 else ""
                    store.add(opinion, cut.passages(context), self.in_force, sample)
                store.finish()
                store.close()
        return PassageStore(folder / "passages.sqlite")

    def _cases(self, split: str) -> set[str]:
        store = self.store(split, 2)
        return {own.case.case_id for own in store.cited(store.representatives(self.labels(20), SCALED.cases_a_section))}

    def _examples(self, count: int, context: int) -> Examples:
        cases = SCALED.cases_a_section // (2 if count == 100 else 1)
        settings = replace(self.base, labels=self.labels(count), cases_a_section=cases)
        examples = gather(self.sources, self.store("train", context), self.store("dev", context), settings)
        return examples if context == 2 else replace(examples, negatives=self.examples(count, 2).negatives)

    def _tuned(self, count: int, context: int, **changes: object) -> Tuning:
        settings = replace(self.base, labels=self.labels(count), **changes)
        torch.manual_seed(settings.seed)
        encoder = TunableEncoder(settings, self.run.processes.device)
        tuning = Tuning(encoder, self.examples(count, context), settings, self.run)
        tuning.tune()
        return tuning


def spread(values: tuple[float, ...]) -> str:
    return f"{fmean(values):.3f}" + (f" ± {stdev(values):.3f}" if len(values) > 1 else "")


def masking(study: Study) -> None:
    """A provision's keywords are the 1- and 2-grams of its own text with the highest TF-IDF."""
    examples, random = study.examples(20, 2), np.random.default_rng(0)
    vectorizer = TfidfVectorizer(
        ngram_range=(1, 2), stop_words="english", token_pattern=WORD.pattern, sublinear_tf=True
    )
    weights = vectorizer.fit_transform(f"{own.heading}\n{own.text}" for own in examples.sections).toarray()
    tops = vectorizer.get_feature_names_out()[np.argsort(-weights, axis=1)[:, :KEYWORDS]]
    rows = [own for own in study.test(20) if own.labels]

    def keywords(own: LabelledText) -> np.ndarray:
        words = [word.lower() for word in WORD.findall(own.text)]
        wanted = set(tops[examples.numbered([own.labels])[0]].ravel())
        pairs = [" ".join(words[place : place + 2]) in wanted for place in range(len(words))]
        return np.array([word in wanted for word in words]) | pairs | np.roll(pairs, 1)

    def masked(own: LabelledText, hidden: np.ndarray) -> LabelledText:
        each = iter(hidden)
        return own.model_copy(update={"text": WORD.sub(lambda word: "[MASK]" if next(each) else word[0], own.text)})

    found = [keywords(own) for own in rows]
    masks = {
        "nothing": [np.zeros_like(own) for own in found],
        "the provision's keywords": found,
        "as many words at random": [random.permutation(own) for own in found],
        f"{MASKED_SHARE:.0%} at random": [random.random(len(own)) < MASKED_SHARE for own in found],
    }
    row("masked", "share of words", "macro-F1", "micro-F1")
    for name, hidden in masks.items():
        scores = study.f1(study.tuned(20, 2, seed=0, prototypes="both"), examples, list(map(masked, rows, hidden)))
        row(name, float(np.concatenate(hidden).mean()), *scores)


def picture(study: Study, file: Path | None) -> None:
    from matplotlib.figure import Figure

    examples = study.examples(20, 2)
    rows = [own for own in study.test(20) if len(examples.numbered([own.labels])[0]) == 1]
    labels = [number for [number] in examples.numbered(own.labels for own in rows)]
    figure = Figure(figsize=(9, 4.6), layout="constrained")
    row("space", "silhouette of the test passages, by section")
    for axes, kind in zip(figure.subplots(1, 2), ("none", "both"), strict=True):
        tuning = study.tuned(20, 2, seed=0, prototypes=kind)
        vectors, kinds = tuning.encoder.encode([own.text for own in rows]), [("o", 14, labels)]
        row(MODELS[kind], float(silhouette_score(vectors, labels, metric="cosine")))
        if kind == "both":
            present, prototypes = tuning.model.present.cpu().numpy(), tuning.model.prototypes.detach().cpu().numpy()
            vectors = np.vstack([vectors, prototypes[:, :-1][present[:, :-1]], prototypes[:, -1]])
            kinds += [("^", 36, np.nonzero(present[:, :-1])[0]), ("*", 130, np.arange(len(present)))]
        points = TSNE(metric="cosine", random_state=0).fit_transform(vectors)
        for marker, size, owners in kinds:
            own, points = np.split(points, [len(owners)])
            edge = "none" if marker == "o" else "black"
            axes.scatter(*own.T, size, owners, marker=marker, cmap="tab20", vmin=0, vmax=19, edgecolors=edge, lw=0.4)
        axes.set(
            title=MODELS[kind].capitalize() + " (▲ precedent, ★ provision)" * (kind == "both"), xticks=[], yticks=[]
        )
    if file:
        figure.savefig(file, dpi=100, metadata={"Software": None})


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--labels", type=int, nargs="*", default=[20, 45, 5, 100])
    arguments.add_argument("--parts", nargs="*", default=["masking", "picture", "context"])
    arguments.add_argument(
        "--seeds", type=int, default=3, help="for the main pair at 20 and 45 labels; the rest have one"
    )
    arguments.add_argument("--encoder", default=SCALED.encoder)
    arguments.add_argument("--split", default="test", choices=["dev", "test"])
    arguments.add_argument("--work", type=Path, default=Path("runs/prototypes"), help="keeps the cut passages")
    arguments.add_argument("--picture", type=Path, help="a PNG file for the space")
    options = arguments.parse_args()
    study = Study(options.data, options.work, replace(SCALED, encoder=options.encoder), options.split)
    row("labels", "model", "training passages", "test passages", "macro-F1", "micro-F1")
    for count in options.labels:
        seeds = options.seeds if count in (20, 45) else 1
        for kind, name in MODELS.items():
            study.report(name, count, 1 if kind == "precedent" else seeds, prototypes=kind)
        study.report("both kinds, frozen encoder", count, seeds, prototypes="both", tuned_layers=0)
    for context in (0, 2, 4) if "context" in options.parts else ():
        study.report(f"both kinds, ±{context} sentences", 20, 1, context, prototypes="both")
    if "masking" in options.parts:
        masking(study)
    if "picture" in options.parts:
        picture(study, options.picture)


if __name__ == "__main__":
    main()
