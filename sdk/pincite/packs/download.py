"""Get a base model's files. This is the only code in inference that uses the network."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from huggingface_hub import constants, get_token, hf_hub_url, try_to_load_from_cache

from pincite.common.http import DownloadError, HttpClient
from pincite.common.paths import cache_path
from pincite.common.progress import Progress
from pincite.errors import PackError
from pincite.packs.manifest import BaseEncoder, sha256

_ADVICE = (
    "Pincite needs the network once, to set itself up, and the next try goes on where this one stopped. "
    "For a machine with no network, make a self-contained pack elsewhere with: pincite export us --out FOLDER"
)


def base_file(base: BaseEncoder, name: str, folder: Path, progress: Progress) -> Path:
    """Return one of the base model's files, checked against the pack's hash.

    A file that is nowhere on this machine is downloaded into `folder`. A download that is cut off waits in the
    cache, and the next call resumes it.
    """
    if base.revision is None:
        local = Path(base.name, name)
        if not _is_recorded(base, name, local):
            raise _not_recorded(base, name)
        return local
    kept = folder / hashlib.sha256(f"{base.files.get(name)}".encode()).hexdigest()[:16]
    if _is_recorded(base, name, kept):
        return kept
    in_hub_cache = try_to_load_from_cache(base.name, name, revision=base.revision)
    if isinstance(in_hub_cache, str) and _is_recorded(base, name, Path(in_hub_cache)):
        return Path(in_hub_cache)
    arriving = cache_path() / "downloads" / kept.name
    with _one_process_at_a_time(arriving):
        if _is_recorded(base, name, kept):  # another process got it meanwhile
            return kept
        _download(base, name, arriving, progress)
        if not _is_recorded(base, name, arriving):
            arriving.unlink()
            raise _not_recorded(base, name)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.move(arriving, kept)
    return kept


@contextmanager
def _one_process_at_a_time(path: Path) -> Iterator[None]:
    """Two processes that added to one unfinished file would garble it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = path.with_name(f"{path.name}.lock")
    try:
        with FileLock(lock):
            yield
    finally:
        with suppress(OSError):  # Windows refuses while another process waits for it
            lock.unlink()


def _is_recorded(base: BaseEncoder, name: str, path: Path) -> bool:
    return path.is_file() and sha256(path) == base.files.get(name)


def _not_recorded(base: BaseEncoder, name: str) -> PackError:
    return PackError(f"{name} of {base.name} is missing, cut off or not the file that the pack was made with.")


def _download(base: BaseEncoder, name: str, path: Path, progress: Progress) -> None:
    # Not hf_hub_download, which draws its own bar and cannot report to the app.
    if constants.HF_HUB_OFFLINE:
        raise PackError(f"Cannot download {base.name}: HF_HUB_OFFLINE is set. {_ADVICE}")
    url = hf_hub_url(base.name, name, revision=base.revision)
    token = None if constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()
    try:
        with HttpClient() as client:
            client.download(url, path, progress, step=f"Downloading the base model ({name})", token=token)
    except DownloadError as error:
        advice = _ADVICE
        if error.status == HTTPStatus.UNAUTHORIZED:
            advice = "Set HF_TOKEN to a valid token, or unset it if the model is public."
        raise PackError(f"Cannot download {base.name} from {urlsplit(url).hostname}: {error}. {advice}") from error
