"""Keep what an encoder's frozen layers made of each text, so that a CPU computes it once."""

import hashlib
import sqlite3
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor, nn

# Several processes may write at once.
_WAIT_SECONDS = 600


class StateCache:
    def __init__(self, folder: Path, model: nn.Module, width: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._width, file = width, folder / f"{_fingerprint(model)}.sqlite"
        with FileLock(file.with_suffix(".lock")):  # SQLite does not wait for its turn to change the journal
            self._db = sqlite3.connect(file, timeout=_WAIT_SECONDS)
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._db.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, state BLOB)")

    def recall(self, keys: list[bytes], compute: Callable[[list[int]], list[Tensor]]) -> list[Tensor]:
        """`compute` is given the places of the keys that are missing."""
        rows = [self._db.execute("SELECT state FROM states WHERE key = ?", (key,)).fetchone() for key in keys]
        stored = {key: row[0] for key, row in zip(keys, rows, strict=True) if row}
        if missing := [index for index, key in enumerate(keys) if key not in stored]:
            states = zip(missing, compute(missing), strict=True)
            fresh = {keys[index]: state.half().cpu().numpy().tobytes() for index, state in states}
            with self._db:
                self._db.executemany("INSERT OR IGNORE INTO states VALUES (?, ?)", fresh.items())
            stored |= fresh
        return [torch.frombuffer(bytearray(stored[key]), dtype=torch.half).view(-1, self._width) for key in keys]


def state_key(prefix: bytes, *arrays: np.ndarray) -> bytes:
    return hashlib.blake2b(prefix + b"".join(array.tobytes() for array in arrays), digest_size=16).digest()


def _fingerprint(model: nn.Module) -> str:
    digest = hashlib.blake2b(digest_size=8)
    for name, weight in model.state_dict().items():
        if "pooler" not in name:  # a checkpoint without a pooler gets a random one at each load
            digest.update(weight.float().numpy().tobytes())
    return digest.hexdigest()
