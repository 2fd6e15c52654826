"""Whether a pack finds every federal claim in a story, and only those. `--pack` takes an earlier one as a baseline."""

import argparse
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from common import labelled, row
from pincite import Pincite
from pincite.law.claims import claim_of
from pincite.suggesting.suggester import abstains

SETS = ("propositions", "plain-language", "multi-claim", "federal-stories", "state-law-stories")
TOP = 8
LIKELY = 0.5
SURE = 0.9


class Outcome(NamedTuple):
    labels: tuple[str, ...]
    confidences: dict[str, float]
    """Of the first eight suggestions, in order."""
    in_five: bool
    abstained: bool


def outcomes(pincite: Pincite, path: Path) -> list[Outcome]:
    rows = labelled(path)
    found = []
    for item, suggestions in zip(rows, pincite.suggest([item.text for item in rows], TOP), strict=True):
        confidences = {suggestion.provision.id: suggestion.confidence for suggestion in suggestions}
        in_five = not set(item.labels).isdisjoint(list(confidences)[:5])
        found.append(Outcome(item.labels, confidences, in_five, abstains(suggestions)))
    return found


def share(values: list[bool]) -> str:
    return f"{fmean(values):.3f} of {len(values)}" if values else ""


def report(name: str, found: list[Outcome]) -> None:
    federal = [outcome for outcome in found if outcome.labels]
    likely = []
    labels_found = []
    claims_found = []
    for outcome in federal:
        likely.append(any(outcome.confidences.get(label, 0) >= LIKELY for label in outcome.labels))
        labels_found += [label in outcome.confidences for label in outcome.labels]
        suggested_claims = set(map(claim_of, outcome.confidences))
        claims_found += [claim in suggested_claims for claim in set(map(claim_of, outcome.labels))]
    sure_and_right = []
    for outcome in found:
        sure_and_right += [
            provision in outcome.labels for provision, confidence in outcome.confidences.items() if confidence >= SURE
        ]
    row(
        name,
        share([outcome.in_five for outcome in federal]),
        share(likely),
        share(labels_found),
        share(claims_found),
        share(sure_and_right),
        share([outcome.abstained for outcome in federal]),
        share([outcome.abstained for outcome in found if not outcome.labels]),
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("files", type=Path, nargs="*", help="labelled texts; default: the model-written sets")
    arguments.add_argument("--pack", default="us")
    arguments.add_argument("--threads", type=int)
    options = arguments.parse_args()
    pincite = Pincite.load(options.pack, library=False, threads=options.threads, with_reader=False)
    row("set", "a right one in five", "a right one at 50%", "labels in eight", "claims in eight", "right at 90%",
        "abstained, federal", "abstained, not federal")  # fmt: skip
    for path in options.files or [Path(__file__).with_name(f"{name}.jsonl") for name in SETS]:
        report(path.stem, outcomes(pincite, path))


if __name__ == "__main__":
    main()
