"""hit@1 and hit@5 of a pack, alone, with the library and unquantised, beside a TF-IDF baseline.

The passages are labelled only with sections of the Code, so only those are ranked.
"""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from common import labelled, library, parser, row
from pincite import Pincite
from pincite.common.json_lines import read_rows
from pincite.datasets.passages import CutOpinion
from pincite.datasets.records import LabelledText
from pincite.evaluation.passages import measure, rank_all
from pincite.law.bodies import authority_id
from pincite.law.cases.records import OpinionRow
from pincite_export import export_pack

Ranker = Callable[[str], list[str]]

SURE = 0.9


def is_outside_the_code(provision: str) -> bool:
    authority = authority_id(provision)
    return authority is None or authority.body.key != "code"


def centroids(opinions: Path) -> Ranker:
    passages = []
    for opinion in read_rows(opinions, OpinionRow):
        for passage in CutOpinion(opinion).passages():
            if cites := tuple(cite for cite in passage.cites if not is_outside_the_code(cite[0])):
                passages.append(replace(passage, cites=cites))
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, dtype=np.float32)
    terms = vectorizer.fit_transform(passage.text for passage in passages)
    rows, labels = zip(*((n, label) for n, passage in enumerate(passages) for label in passage.labels), strict=True)
    sections, owners = np.unique(labels, return_inverse=True)
    members = sparse.csr_array((np.ones(len(rows)), (owners, rows)), shape=(len(sections), len(passages)))
    means = normalize(members @ terms).T.tocsr()
    return lambda text: list(sections[np.argsort(-(vectorizer.transform([text]) @ means).toarray()[0])[:5]])


def baseline_row(name: str, rank: Ranker, rows: list[LabelledText]) -> None:
    ranked = [(rank(item.text), item.labels) for item in rows if item.labels]
    by_section = defaultdict(list)
    for top, labels in ranked:
        for label in labels:
            by_section[label].append(top)
    hits = [fmean(not set(top[:k]).isdisjoint(labels) for top, labels in ranked) for k in (1, 5)]
    means = [fmean(fmean(label in top[:k] for top in tops) for label, tops in by_section.items()) for k in (1, 5)]
    row(name, *hits, *means)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--passages", type=Path, nargs="+", help="default: the data folder's test passages")
    arguments.add_argument("--threads", type=int)
    arguments.add_argument("--systems", nargs="+", default=["centroids", "alone", "library", "fp32"])
    arguments.add_argument("--step", type=int, default=1, help="take one passage in this many")
    options = arguments.parse_args()
    paths = options.passages or [options.data / "us/passages-test.jsonl"]
    sets = {path: labelled(path)[:: options.step] for path in paths}
    row("system", "hit@1", "hit@5", "section mean hit@1", "section mean hit@5", "abstained", "confidence ≥ 0.8",
        "of those right", "calibration error", "abstained on unlabelled", "≥ 0.9", "of those right")  # fmt: skip
    for system in options.systems:
        if system == "centroids":
            rank = centroids(options.data / "us/opinions-train.jsonl.xz")
            for path, rows in sets.items():
                baseline_row(f"{path.stem}: {system}", rank, rows)
            continue
        with tempfile.TemporaryDirectory() as scratch:
            pack = Path(scratch, "fp32") if system == "fp32" else options.pack
            if system == "fp32":
                export_pack(options.pack, pack, quantise=False)
            stored = library(options) if system == "library" else False
            pincite = Pincite.load(pack, library=stored, threads=options.threads, with_reader=False)
        for path, rows in sets.items():
            outcomes = rank_all(pincite.suggester, rows, hide=is_outside_the_code)
            sure = [outcome.is_hit(1) for outcome in outcomes if outcome.confidence >= SURE]
            e = measure(outcomes)
            row(f"{path.stem}: {system}", e.hit_at_1, e.hit_at_5, e.section_mean_hit_at_1, e.section_mean_hit_at_5,
                e.abstained, e.confident, e.confident_right, e.calibration_error, e.unlabelled_abstained,
                len(sure), fmean(sure) if sure else None)  # fmt: skip


if __name__ == "__main__":
    main()
