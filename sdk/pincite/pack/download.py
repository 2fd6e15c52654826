"""Get a base model's files. This is the only code in inference that uses the network."""

import hashlib
import http.client
import tempfile
import urllib.request
from pathlib import Path

from huggingface_hub import constants, hf_hub_url, try_to_load_from_cache

from pincite.errors import PackError
from pincite.pack.manifest import BaseEncoder, sha256
from pincite.progress import Progress

_TIMEOUT_SECONDS = 60
_ADVICE = (
    "Pincite needs the network once, to set itself up. For a machine with no network, "
    "make a self-contained pack elsewhere with: pincite export us --out FOLDER"
)


def base_file(base: BaseEncoder, name: str, folder: Path, progress: Progress) -> Path:
    """The file, checked against the pack's hash. If it is nowhere on this machine, it is downloaded into `folder`."""
    wanted = base.files.get(name)
    if base.revision is None:
        path = Path(base.name, name)
        _require_recorded(base, name, path)
        return path
    kept = folder / hashlib.sha256(f"{wanted}".encode()).hexdigest()[:16]
    for place in (kept, try_to_load_from_cache(base.name, name, revision=base.revision)):
        if isinstance(place, str | Path) and Path(place).is_file() and sha256(Path(place)) == wanted:
            return Path(place)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        path = Path(scratch, name)
        _download(base, name, path, progress)
        _require_recorded(base, name, path)
        return path.replace(kept)


def _require_recorded(base: BaseEncoder, name: str, path: Path) -> None:
    if not path.is_file() or sha256(path) != base.files.get(name):
        raise PackError(f"{name} of {base.name} is missing, cut off or not the file that the pack was made with.")


def _download(base: BaseEncoder, name: str, path: Path, progress: Progress) -> None:
    # Streamed here rather than by hf_hub_download, which draws its own bar and cannot report to the app.
    if constants.HF_HUB_OFFLINE:
        raise PackError(f"Cannot download {base.name}: HF_HUB_OFFLINE is set. {_ADVICE}")
    url = hf_hub_url(base.name, name, revision=base.revision)
    with path.open("wb") as file:
        try:
            with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                size = int(response.headers.get("Content-Length", 0))
                while block := response.read(1 << 18):
                    file.write(block)
                    progress(f"Downloading the base model ({name})", file.tell(), max(size, file.tell()))
        except (OSError, http.client.HTTPException) as error:
            raise PackError(f"Cannot download {base.name} ({getattr(error, 'reason', error)}). {_ADVICE}") from error
