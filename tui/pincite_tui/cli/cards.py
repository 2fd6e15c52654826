"""`pincite cards`"""

from typing import Annotated

from typer import Argument

from pincite import InputError
from pincite.law.bluebook import provision_name
from pincite.reasoning.cards import all_cards
from pincite_tui import views
from pincite_tui.cli.terminal import show


def cards(words: Annotated[str, Argument(help="List only the cards with these words, such as 1983.")] = "") -> None:
    """List the rule cards, by provision and title."""
    lines = [f"{provision_name(card.provision or '', card.subsection)}: {card.title}" for card in all_cards()]
    matching = [line for line in lines if words.casefold() in line.casefold()]
    if not matching:
        raise InputError("No card has those words in its provision or its title.")
    show(*map(views.plain, matching))
