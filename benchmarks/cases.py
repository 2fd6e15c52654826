"""Measure the checks of cases: invented ones, planted errors, alarms on untouched opinions, and later history.

Errors are planted with plain patterns and the published list of decisions, never with the checker's own table.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from common import parser, row
from pincite import Library, Report
from pincite.checking.checker import check_document
from pincite.checking.findings import CheckedCitation
from pincite.common.json_lines import read_rows
from pincite.common.progress import silent
from pincite.datasets.case_table.history import Overruling
from pincite.datasets.case_table.supreme import ListedDecision
from pincite.documents.plain import read_text
from pincite.law.cases.records import OpinionRow
from pincite.law.holdings import KnownProvisions

SURNAMES = "Hollis Marsh Delgado Whitlow Okafor Brandt Nguyen Castellano Pruitt Varghese Smith Johnson Miller Davis"
OPPONENTS = ("United States", "City of Fresno", "Harbor Transit Auth.", "Texas", "Apex Lines, Inc.", "Warden", "Ohio")
CITATION = re.compile(
    r"(?<=[.;] )(?:See )?(?P<name>[A-Z][\w.,'’& ]{1,50}? v\. [A-Z][\w.,'’& ]{1,50}?), (?P<volume>\d+) "
    r"(?P<reporter>U\. ?S\.|F\. ?[23]d) (?P<page>\d+), (?P<pin>\d+) \((?P<court>\w+\.? Cir\. |CA\w+ )?(?P<year>\d{4})\)"
)
CIRCUITS = ("2d Cir. ", "5th Cir. ", "7th Cir. ", "9th Cir. ")
FIRST_MODERN_VOLUME = 329
FLAGS = ("fault", "warning")


def check(text: str, library: Library | None = None) -> Report:
    return check_document(read_text(text, "brief"), library, KnownProvisions(), lambda *_: {}, {}, silent)


def first_citation(citation: str) -> CheckedCitation:
    return check(f"It is so. See {citation}.").citations[0]


def invented(decisions: list[ListedDecision], count: int, chooser: random.Random) -> Iterator[tuple[str, str]]:
    """Each has a year that suits its volume, as a chatbot's would."""
    modern = [case for case in decisions if " U.S. " in case.citation and " v. " in case.name]
    modern = [case for case in modern if int(case.citation.split()[0]) >= FIRST_MODERN_VOLUME]
    real = {case.citation for case in decisions}
    for _ in range(count):
        name = f"{chooser.choice(SURNAMES.split())} v. {chooser.choice(OPPONENTS)}"
        case, other = chooser.sample(modern, 2)
        made_up = f"{case.citation.split()[0]} U.S. {chooser.randint(1, 1000)}"
        if made_up not in real:
            yield "an invented name and page", f"{name}, {made_up} ({case.year})"
            yield "a real name at an invented page", f"{other.name}, {made_up} ({case.year})"
        yield "an invented name at a real page", f"{name}, {case.citation} ({case.year})"
        volume = chooser.randint(575, 599)
        year = 2015 + (volume - 575) // 3
        yield "an invented case of 2015 to 2023", f"{name}, {volume} U.S. {chooser.randint(1, 800)} ({year})"


def written(parts: dict[str, str]) -> str:
    return "{name}, {volume} {reporter} {page}, {pin} ({court}{year})".format(**parts)


def planted(parts: dict[str, str], chooser: random.Random) -> Iterator[tuple[str, dict[str, str]]]:
    yield "year", {"year": str(int(parts["year"]) + chooser.choice([-10, -3, -2, -1, 1, 2, 3, 10]))}
    own_number = re.sub(r"\D", "", parts["court"])
    yield "court", {"court": chooser.choice([court for court in CIRCUITS if court[0] != own_number])}
    # A pin that is wrong but still inside the case can only be caught with the case's text.
    pins = [int(parts["pin"]) + hundreds for hundreds in (-300, -200, -100, 100, 200, 300)]
    yield "pin, in its hundreds", {"pin": str(chooser.choice([pin for pin in pins if pin > 0]))}
    part = chooser.choice(["volume", "page"])
    digits = parts[part]
    swaps = [digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :] for at in range(len(digits) - 1)]
    if swaps := [swap for swap in swaps if swap != digits and not swap.startswith("0")]:
        yield "transposed digits", {part: chooser.choice(swaps)}


def show_flagged(title: str, trials: list[tuple[str, str]], lines: list[str]) -> None:
    outcomes = defaultdict(Counter)
    for kind, citation in trials:
        verdict = first_citation(citation).verdict
        outcomes[kind][verdict.outcome] += 1
        if verdict.outcome not in FLAGS:
            lines.append(f"missed\t{kind}\t{citation}\t{verdict.detail}")
    row(title, "trials", "flagged", "as faults")
    for kind, counts in [*sorted(outcomes.items()), ("all", sum(outcomes.values(), Counter()))]:
        total = counts.total()
        row(kind, total, (counts["fault"] + counts["warning"]) / total, counts["fault"] / total)


def show_untouched(opinions: list[OpinionRow], library: Library | None, lines: list[str]) -> None:
    outcomes = Counter()
    answered = defaultdict(list)
    for opinion in opinions:
        report = check(opinion.text, library)
        if report.citations:
            group = "Supreme Court" if opinion.court == "U.S." else "lower courts"
            answered[group].append(report.citation_totals.checked / len(report.citations))
        for citation in report.citations:
            if citation.kind == "case":
                verdict = citation.verdict
                outcomes["later history" if verdict.status == "later history" else verdict.outcome] += 1
                if verdict.outcome in FLAGS and verdict.status != "later history":
                    lines.append(f"{verdict.status}\t{' '.join(citation.text.split())}\t{verdict.detail}")
        for quotation in report.quotations:
            if quotation.verdict.status == "on another page":
                lines.append(f"on another page\t{quotation.text}\t{quotation.verdict.detail}")
    row(f"case citations in {len(opinions)} untouched opinions", "count", "share")
    for outcome, count in outcomes.most_common():
        row(outcome, count, f"{count / outcomes.total():.4f}")
    for group, shares in answered.items():
        row(f"citations answered in the median opinion, {group}", len(shares), median(shares))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="dev")
    arguments.add_argument("--trials", type=int, default=300, help="of each kind of error")
    arguments.add_argument("--opinions", type=int, default=100, help="how many untouched opinions to check")
    arguments.add_argument("--with-library", action="store_true", help="check those with --library, which must exist")
    arguments.add_argument("--alarms", type=Path, help="a file for the alarms on untouched text, and the misses")
    options = arguments.parse_args()
    us = options.data / "us"
    chooser = random.Random(options.split)
    lines = []

    decisions = list(read_rows(us / "supreme-cases.jsonl.xz", ListedDecision))
    show_flagged("invented", list(invented(decisions, options.trials, chooser)), lines)

    opinions = list(read_rows(us / f"opinions-{options.split}.jsonl.xz", OpinionRow))
    cited = {written(found.groupdict("")): found.groupdict("") for o in opinions for found in CITATION.finditer(o.text)}
    sample = chooser.sample(sorted(cited), min(len(cited), 2 * options.trials))
    known = [cited[citation] for citation in sample if first_citation(citation).verdict.outcome == "ok"]
    trials = []
    for parts in known[: options.trials]:
        reporter = "Supreme Court" if "U" in parts["reporter"] else "circuits"
        trials += [(f"{reporter}: {kind}", written(parts | wrong)) for kind, wrong in planted(parts, chooser)]
    show_flagged("planted in known cases", trials, lines)

    overruled = [f"{case.name}, {case.citation}" for case in read_rows(us / "overruled.jsonl", Overruling)]
    warned = [citation for citation in map(first_citation, overruled) if citation.history]
    row("overruled cases warned of", len(overruled), sum(citation.verdict.outcome in FLAGS for citation in warned))

    library = Library(options.library) if options.with_library else None
    show_untouched(chooser.sample(opinions, options.opinions), library, lines)
    if options.alarms:
        options.alarms.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
