"""`pincite doctor`"""

import platform
from collections.abc import Callable
from importlib.metadata import version

from typer import Exit

from pincite import Library, Pincite, PinciteError
from pincite.errors import EXTRAS, missing_modules
from pincite.pack.encoder import installed_runtimes
from pincite.places import cache_path
from pincite_tui import views
from pincite_tui.commands import options
from pincite_tui.terminal import progress_bar, show


def doctor(
    law: options.LawOption = options.Law.us,
    pack: options.PackOption = None,
    library: options.LibraryOption = None,
    device: options.DeviceOption = options.Device.auto,
) -> None:
    """Check this installation. Exits 1 if something is wrong."""

    def runtime() -> str:
        runtimes = installed_runtimes()
        if len(runtimes) > 1:
            raise PinciteError(f"{' and '.join(runtimes)} overwrite each other. Uninstall both, then install one.")
        return ", ".join(f"{name} {version(name)}" for name in runtimes)

    def model() -> str:
        with progress_bar() as progress:
            loaded = Pincite.load(pack or law.value, library=False, device=device.value, progress=progress).pack
        parity = loaded.encoder.parity(loaded.contents.probes)
        return f"{loaded.name} on {loaded.encoder.provider}; cosine with torch {parity:.4f}"

    def text() -> str:
        opened = Library(library) if library else Library.default()
        if opened is None:
            return "none"
        opened.verify()
        return str(opened.path)

    facts = {"Pincite": version("pincite"), "Python": platform.python_version(), "Cache": str(cache_path())}
    checks: dict[str, Callable[[], str]] = {"Runtime": runtime, "Pack": model, "Library": text}
    faults = 0
    for name, check in checks.items():
        try:
            facts[name] = check()
        except PinciteError as error:
            facts[name] = f"PROBLEM: {error}"
            faults += 1
    for extra in EXTRAS:
        facts[f"Extra '{extra}'"] = "not installed" if missing_modules(extra) else "installed"
    show(views.facts(facts))
    raise Exit(1 if faults else 0)
