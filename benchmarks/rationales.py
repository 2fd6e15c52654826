"""The Convention pack on the test cases, beside its baselines; or, with --ablation, the regularisers
over three seeds.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from common import labelled, parser, row
from pincite import Pincite
from pincite.datasets.judgments import read_judgments
from pincite.evaluation.passages import evaluate
from pincite.evaluation.rationales import SCORED_ARTICLES, evaluate_rationales, f1_scores, measure
from pincite.law.draft import Draft
from pincite.suggesting.rationales.paragraphs import Facts

FIGURES = ("micro_f1", "macro_f1", "selected_share", "sufficiency", "comprehensiveness", "random_comprehensiveness",
           "silver_f1", "silver_mrp")  # fmt: skip
NONE = {"sparsity": 0, "continuity": 0, "comprehensiveness": 0, "singularity": 0, "silver": 0}
SPARSE = NONE | {"sparsity": 0.1}
SYSTEMS = {
    "HierBERT-ALL": (NONE, {"architecture": "all"}),
    "HierBERT-HA, no regulariser": (NONE, {}),
    "sparsity": (SPARSE, {}),
    "sparsity, continuity": (SPARSE | {"continuity": 0.1}, {}),
    "sparsity, comprehensiveness by loss": (SPARSE | {"comprehensiveness": 0.1, "form": "loss"}, {}),
    "sparsity, comprehensiveness by probability": (SPARSE | {"comprehensiveness": 0.1}, {}),
    "sparsity, comprehensiveness by cosine": (SPARSE | {"comprehensiveness": 0.1, "form": "cosine"}, {}),
    "sparsity, comprehensiveness by probability, singularity": ({"silver": 0}, {}),
    "those three and silver supervision": ({}, {}),
}
SEEDS = 3


def cases(data: Path, split: str) -> list:
    return read_judgments(data / f"echr/cases-{split}.jsonl.xz", split)


def baselines(data: Path) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import LinearSVC

    train = cases(data, "train")
    test = cases(data, "test")
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True)
    train_vectors = vectorizer.fit_transform([" ".join(case.facts) for case in train])
    test_vectors = vectorizer.transform([" ".join(case.facts) for case in test])
    svm = OneVsRestClassifier(LinearSVC(class_weight="balanced")).fit(train_vectors, alleged(train))
    row("TF-IDF and SVM on all facts", *f1_scores(svm.predict(test_vectors) > 0, alleged(test)))

    of_longest = []
    of_random = []
    for case in test:
        if rationales := case.silver_rationales:
            longest = np.argsort([-len(fact) for fact in case.facts])[: len(rationales)]
            of_longest.append(np.isin(longest, rationales).mean())
            of_random.append(len(rationales) / len(case.facts))
    row("mRP of the longest paragraphs, and of random ones", fmean(of_longest), fmean(of_random))


def alleged(judgments: list) -> np.ndarray:
    return np.array([np.isin(SCORED_ARTICLES, case.allegedly_violated_articles) for case in judgments])


def ablate(data: Path, names: list[str]) -> list[list[str]]:
    import torch

    from pincite.training.processes import Processes
    from pincite.training.rationales.corpus import RationaleSources
    from pincite.training.rationales.fitting import RationaleSettings
    from pincite.training.rationales.hierbert import Regularisers
    from pincite.training.rationales.run import RationaleTrainer
    from pincite.training.run import Run

    torch.set_num_threads(1)
    echr = data / "echr"
    settings = RationaleSettings(epochs=4, learning_rate=4e-3)
    sources = RationaleSources([echr / "cases-train.jsonl.xz"], echr / "convention.jsonl", echr / "cases-dev.jsonl.xz")
    trainer = RationaleTrainer(sources, settings, Run(Processes("auto")))
    article_ids = [article.id for article in trainer.corpus.articles]
    test = []
    for case in cases(data, "test"):
        draft = Draft.of_paragraphs(case.facts)
        vectors = trainer.encoder.encode([paragraph.words.text for paragraph in draft.paragraphs])
        test.append((case, Facts.of(draft, vectors, trainer.corpus.vocabulary.ids, article_ids)))
    rows = []
    for name in names:
        regularisers, other_settings = SYSTEMS[name]
        system = replace(settings, regularisers=Regularisers(**regularisers), **other_settings)
        runs = []
        for seed in range(SEEDS):
            _, model = trainer.fit(replace(system, seed=seed))
            runs.append(measure(model, test))
        columns = ([getattr(run, figure) for run in runs] for figure in FIGURES)
        rows.append([name, *(f"{fmean(column):.3f} ± {stdev(column):.3f}" for column in columns)])
    return rows


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--ablation", action="store_true")
    arguments.set_defaults(pack="echr")
    options = arguments.parse_args()
    row("system", *FIGURES)
    if options.ablation:
        os.environ["OMP_NUM_THREADS"] = "1"  # the model is too small for threads, so each core takes half the systems
        with ProcessPoolExecutor(2, get_context("spawn")) as pool:
            for rows in pool.map(ablate, [options.data] * 2, [list(SYSTEMS)[:5], list(SYSTEMS)[5:]]):
                for cells in rows:
                    row(*cells)
        return
    baselines(options.data)
    pincite = Pincite.load(options.pack, library=False)
    for name, without in (("the pack", False), ("the pack, article mentions removed", True)):
        scores = evaluate_rationales(pincite.suggester, cases(options.data, "test"), without)
        row(name, *(getattr(scores, figure) for figure in FIGURES))
    plain = evaluate(pincite.suggester, labelled(Path(__file__).with_name("plain-convention.jsonl")))
    row(
        "plain words: hit@1, hit@5, abstained, abstained on unlabelled",
        plain.hit_at_1,
        plain.hit_at_5,
        plain.abstained,
        plain.unlabelled_abstained,
    )


if __name__ == "__main__":
    main()
