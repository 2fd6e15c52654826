"""`pincite doctor`"""

import platform
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from typer import Exit

from pincite import Library, Pincite, PinciteError
from pincite.common.paths import cache_path
from pincite.errors import EXTRAS, missing_modules
from pincite.library.transactions import is_readable_by_others
from pincite.packs.cache import is_set_up
from pincite.packs.loading import pack_folder, starter_packs
from pincite.packs.manifest import Manifest
from pincite.packs.reader_files import reader_folder
from pincite.packs.runtime import Runtime, cuda_advice, cuda_is_offered, installed_runtimes
from pincite_tui import views
from pincite_tui.cli import options
from pincite_tui.cli.terminal import show


def doctor(
    pack: options.PackOption = None,
    library: options.LibraryOption = None,
    device: options.DeviceOption = options.Device.auto,
) -> None:
    """Check this installation, without using the network. Exits 1 if something is wrong."""
    packs = {pack.name: pack} if pack else starter_packs()
    checks: dict[str, Callable[[], str]] = {
        "Runtime": _runtime,
        "Provider": partial(_provider, device),
    }
    for name, folder in packs.items():
        checks[f"Pack {name}"] = partial(_pack, folder, device)
    checks["Library"] = partial(_library, library)
    facts = {"Pincite": version("pincite"), "Python": platform.python_version(), "Cache": str(cache_path())}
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


def _runtime() -> str:
    runtimes = installed_runtimes()
    if len(runtimes) > 1:
        raise PinciteError(
            f"{' and '.join(runtimes)} overwrite each other. Remove both: pip uninstall {' '.join(runtimes)}. "
            'Then install one: pip install onnxruntime, or for a GPU pip install "onnxruntime-gpu[cuda,cudnn]".'
        )
    return ", ".join(f"{name} {version(name)}" for name in runtimes)


def _provider(device: options.Device) -> str:
    runtime = Runtime.choose(device.value, None)
    if device is options.Device.auto and cuda_is_offered() and not runtime.cuda:
        raise PinciteError(f"CUDA did not load, so the CPU is used: {cuda_advice()}.")
    return runtime.live_provider()


def _pack(pack: Path, device: options.Device) -> str:
    folder = pack_folder(pack)
    runtime = Runtime.choose(device.value, None)
    manifest = Manifest.read(folder)
    reader = reader_folder(folder, manifest)
    lacks_reader = reader.is_dir() and not is_set_up(Manifest.read(reader, "reader"), runtime)
    summary = f"{manifest.form}, format {manifest.format}, law as of {manifest.code_as_of or 'an unknown date'}"
    if not is_set_up(manifest, runtime):
        return f"{summary}; it will set itself up at its first use"
    loaded = Pincite.load(folder, library=False, device=device.value).pack
    parity = loaded.encoder.parity(loaded.contents.probes)
    summary += f"; runs on {loaded.encoder.provider}; cosine with torch {parity:.4f}"
    if lacks_reader:
        summary += "; IRAC needs the network until you run: pincite setup"
    return summary


def _library(path: Path | None) -> str:
    opened = Library(path) if path else Library.default()
    if opened is None:
        return "none"
    with opened:
        opened.verify()
        held = opened.status()
    sections = sum(title.sections for title in held.titles.values())
    summary = f"{opened.path}: {sections:,} sections as of {held.code_as_of or 'no date'}, {held.opinions:,} opinions"
    if held.own_files and is_readable_by_others(opened.path):
        summary += f"; other users can read the {held.own_files:,} files of your own in it (chmod 600 ends that)"
    return summary
