"""The reader on whole stories: each element's status, each card's test story, and the time that a card takes."""

import argparse
import json
import os
import resource
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path

import tomli_w

from common import row
from pincite import Pincite

CARD_STORIES = Path(__file__).parents[1] / "tests/reasoning/card_stories"
TIMED_STORY = Path(__file__).parents[1] / "tests/reasoning/stories/demand-letter.txt"
PROVISION = "7 U.S.C. § 99901"


def statuses(pincite: Pincite, story: dict) -> list[str]:
    """The story's elements are given as a user's own card."""
    elements = [{"text": element["text"]} for element in story["elements"]]
    card = {"provision": PROVISION, "title": "Story", "claim": "The claim holds.", "element": elements}
    Path(os.environ["PINCITE_HOME"], "cards/story.toml").write_text(tomli_w.dumps({"card": [card]}), "utf-8")
    return [element.status for element in pincite.reason(story["text"], provision=PROVISION).application]


def elements(pincite: Pincite, file: Path, verbose: bool) -> None:
    pairs = []
    for story in map(json.loads, file.read_text("utf-8").splitlines()):
        for element, found in zip(story["elements"], statuses(pincite, story), strict=True):
            pairs.append((element["status"], found))
            if verbose and found != element["status"]:
                print(f"  {element['status']}, not {found}: {element['text']} [{story['text'][:30]}]")
    asserted = [(right, found) for right, found in pairs if found != "not addressed"]
    always_met = sum(right == "met" for right, _ in pairs) / len(pairs)
    share_right = sum(right == found for right, found in pairs) / len(pairs)
    row(file.name, len(pairs), always_met, share_right, len(asserted), sum(right != found for right, found in asserted))


def cards(pincite: Pincite, step: int, verbose: bool) -> None:
    files = sorted(CARD_STORIES.glob("*.toml"))
    stories = [story for file in files for story in tomllib.loads(file.read_text("utf-8"))["story"]][::step]
    outcomes: Counter[str] = Counter()
    for story in stories:
        verdict = pincite.reason(story["facts"], card=story["card"]).verdict
        outcome = "right" if verdict == story["verdict"] else "left open" if verdict == "undetermined" else "wrong"
        outcomes[outcome] += 1
        outcomes["answered"] += verdict != "undetermined"
        if verbose and outcome != "right":
            print(f"  {story['verdict']}, not {verdict}: {story['card']}", flush=True)
    row("card stories", len(stories), dict(outcomes))


def speed(pincite: Pincite) -> None:
    facts = TIMED_STORY.read_text("utf-8")
    for provision in ("29 USC 623", "42 USC 2000e-3", "42 USC 12112(b)(5)", "29 USC 2615"):
        arrivals: list[float] = []
        start = time.perf_counter()
        result = pincite.reason(facts, provision=provision, on_element=lambda _: arrivals.append(time.perf_counter()))  # noqa: B023
        count = sum(not element.is_exception for element in result.application)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        row(provision, f"{count} elements", arrivals[0] - start, time.perf_counter() - start, f"{peak} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", help="stories, each with its elements and their statuses")
    parser.add_argument("--cards", type=int, metavar="N", help="read every Nth card story")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--pack", default="us")
    parser.add_argument("--verbose", action="store_true", help="list the misses")
    options = parser.parse_args()
    pincite = Pincite.load(options.pack, library=False)
    pincite.reason("It rained.", "The match is off if it rained.")  # loads the reader from the user's own cache
    with tempfile.TemporaryDirectory() as home:
        os.environ["PINCITE_HOME"] = home
        Path(home, "cards").mkdir()
        if options.speed:
            row("provision", "card", "seconds to the first element", "seconds in all", "peak memory")
            speed(pincite)
        if options.files:
            row("set", "elements", 'always "met"', "right", "asserted", "of those, wrong")
        for file in options.files:
            elements(pincite, file, options.verbose)
        if options.cards:
            cards(pincite, options.cards, options.verbose)


if __name__ == "__main__":
    main()
