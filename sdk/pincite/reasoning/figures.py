"""From the figures or dates that a condition could mean, to a finding."""

from dataclasses import dataclass

from pincite.reasoning.facts import Sentence
from pincite.reasoning.findings import Finding
from pincite.reasoning.wording import capitalized

# The least odds at which a sentence is taken to be about what the condition measures.
SAME_THING = 0.5
# Another date or figure is as likely to be the one meant when its bearing is this close.
TOO_CLOSE = 1.0
MOST_FIGURES = 6


@dataclass(frozen=True, repr=False)
class Measured:
    holds: bool | None
    sentences: tuple[Sentence, ...]
    working: str


def concluded(measured: list[Measured], asked: str) -> Finding:
    if not measured:
        return Finding("not addressed", detail="The facts give no figure or dates for this.")
    used, outcomes = measured[0].sentences, {item.holds for item in measured}
    if len(outcomes) > 1 or None in outcomes:
        workings = "; or ".join(dict.fromkeys(item.working for item in measured[:3]))
        return Finding("not addressed", used, f"It is not plain which applies, or it is too close to say: {workings}.")
    holds = bool(measured[0].holds)
    detail = f"{measured[0].working}, which {'meets' if holds else 'does not meet'} “{asked}”."
    if any(sentence.standing != "stated" for sentence in used):
        return Finding("not addressed", used, f"Only alleged: {detail}", 0.25 + holds / 2, contested=holds)
    return Finding("met" if holds else "not met", used, capitalized(detail), float(holds))
