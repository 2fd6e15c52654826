"""What the benchmarks share. Each takes the data folder, and most a library of the Code and the training opinions."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from pincite import import_files
from pincite.common.json_lines import read_rows
from pincite.datasets.records import LabelledText


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("data", type=Path, help="the data folder, which holds us/ and samples/")
    made.add_argument("--library", type=Path, default=Path("runs/benchmark.sqlite"), help="made if it is missing")
    made.add_argument("--pack", default="us")
    return made


def library(options: argparse.Namespace) -> Path:
    if not options.library.exists():
        us = options.data / "us"
        import_files([us / "provisions.jsonl.xz", us / "opinions-train.jsonl.xz"], options.library)
    return Path(options.library)


def labelled(path: Path) -> list[LabelledText]:
    return list(read_rows(path, LabelledText))


def timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
