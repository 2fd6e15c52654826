"""How faithful and how fast the default highlights are, beside LIME and chance; and the curve from
faithful to aligned.
"""

import tempfile
import time
from pathlib import Path
from statistics import fmean, median

import numpy as np

from common import labelled, parser, row
from pincite import Memo, Pincite
from pincite.attribution.marks import Marked
from pincite.attribution.sampling import SAMPLES, ranks
from pincite.attribution.subject import Subject
from pincite.common.json_lines import read_rows
from pincite.evaluation.highlights import plausibility
from pincite.law.draft import Draft
from pincite.law.jurisdictions import JURISDICTIONS, law_of
from pincite.suggesting.word_parts import top_share

BLENDS = (0, 0.25, 0.5, 0.75, 1)


def deletion(pincite: Pincite, texts: list[str], samples: int, lime_passages: int) -> None:
    """Delete each view's highlights, and see how far the confidence falls."""
    drops = {"faithful": [], "random": [], "lime": []}
    seconds = {"faithful": [], "lime": []}
    for number, text in enumerate(texts):
        provision = pincite.suggest([text], 1)[0][0].provision.id
        views = ("faithful", "lime") if number < lime_passages else ("faithful",)
        for view in views:
            start = time.perf_counter()
            explanation = pincite.explain(text, provision, view, samples=samples)
            seconds[view].append(time.perf_counter() - start)
            found = explanation.faithfulness
            drops[view].append(found.confidence - found.without_highlights)
            if view == "faithful":
                drops["random"].append(found.confidence - found.without_random_words)
    row("words deleted", "passages", "fall in confidence", "median ms")
    for name, falls in drops.items():
        milliseconds = round(1000 * median(seconds[name])) if name in seconds else ""
        row(name, len(falls), fmean(falls), milliseconds)
    row("faithful, on LIME's passages", lime_passages, fmean(drops["faithful"][:lime_passages]), "")


def curve(picture: Path | None) -> None:
    """On the model-labelled passages that an aligner has not seen."""
    from pincite.attribution.aligner import AlignerManifest
    from pincite.training.aligner.fitting import MODEL_LABELLED, read_examples, split_examples, write_aligner

    learnt, held = split_examples(read_examples(list(read_rows(MODEL_LABELLED, Marked))))
    with tempfile.TemporaryDirectory() as scratch:
        aligner = write_aligner(learnt, Path(scratch), AlignerManifest(labelled_by="model", passages=0, scores={}), 0)
    suggesters = {law: Pincite.load(law, library=False).suggester for law in JURISDICTIONS}
    f1s = []
    falls = []
    for example in held:
        text = example.row.text
        provision = example.row.provision
        parts = example.parts
        likely = ranks(aligner.probabilities(text, parts, example.vocabulary))
        masks = [top_share(blend * likely + (1 - blend) * ranks(parts.scores)) for blend in BLENDS]
        subject = Subject(suggesters[law_of(provision)], Draft.read(text), provision, parts, Memo())
        whole, *rest = subject.predict(np.stack([np.ones_like(masks[0]), *(~mask for mask in masks)]))
        f1s.append([plausibility(mask, example.marked)["f1"] for mask in masks])
        falls.append(whole - np.array(rest))
    points = list(zip(BLENDS, np.mean(f1s, 0).tolist(), np.mean(falls, 0).tolist(), strict=True))
    row("alignment", "F1 against the marks", "fall in confidence")
    for blend, f1, fall in points:
        row(f"{blend:g}", f1, fall)
    if picture:
        from matplotlib.figure import Figure

        axes = Figure(figsize=(5, 3.4), layout="constrained").subplots()
        axes.plot([fall for *_, fall in points], [f1 for _, f1, _ in points], "o-")
        for blend, f1, fall in points:
            axes.annotate(f"{blend:g}", (fall, f1), xytext=(5, 4), textcoords="offset points")
        axes.set(
            xlabel="Faithful: fall in confidence",
            ylabel="Plausible: F1 against the marks",
            title="Alignment from 0 to 1",
        )
        axes.figure.savefig(picture, dpi=110, metadata={"Software": None})


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--passages", type=int, default=200)
    arguments.add_argument("--lime-passages", type=int, default=200)
    arguments.add_argument("--samples", type=int, default=SAMPLES)
    arguments.add_argument("--threads", type=int)
    arguments.add_argument("--picture", type=Path, help="a PNG file for the curve")
    options = arguments.parse_args()
    rows = labelled(options.data / "us/passages-test.jsonl")
    texts = [rows[place].text for place in np.random.default_rng(0).permutation(len(rows))[: options.passages]]
    deletion(
        Pincite.load(options.pack, library=False, threads=options.threads),
        texts,
        options.samples,
        options.lime_passages,
    )
    curve(options.picture)


if __name__ == "__main__":
    main()
