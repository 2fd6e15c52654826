"""The one list of commands. The menus, the shortcuts, the palette and the help are all made from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pincite_tui.app.workbench import PinciteApp

Action = Callable[["PinciteApp"], object]

MENUS = ("File", "Edit", "View", "Research", "Help")


@dataclass(frozen=True)
class Command:
    id: str
    menu: str
    label: str
    key: str
    run: Action
    bound: bool
    """False where the focused box has the shortcut already, as with copy and paste."""

    def shortcut(self, keys: Mapping[str, str]) -> str:
        return "+".join(part.capitalize() for part in keys.get(self.id, self.key).split(",")[0].split("+"))


COMMANDS: dict[str, Command] = {}


def command(menu: str, label: str, key: str = "", *, bound: bool = True) -> Callable[[Action], Action]:
    def register(run: Action) -> Action:
        COMMANDS[run.__name__] = Command(run.__name__, menu, label, key, run, bound)
        return run

    return register


def bound_commands() -> list[Command]:
    return [own for own in COMMANDS.values() if own.key and own.bound]
