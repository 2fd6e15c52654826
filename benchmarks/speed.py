"""Time and peak memory of analysis, imports and checks, each in a process of its own. Needs Linux."""

import re
import tempfile
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

import pypdfium2

from common import labelled, library, parser, row, timed
from pincite import Pincite, import_files
from pincite.datasets.judgments import read_judgments

PASSAGES = 100
WORDS = 200


def analyze(options: Namespace, stored: Path | bool) -> str:
    texts = [item.text.split() for item in labelled(options.data / "us/passages-dev.jsonl")]
    texts = [" ".join(words[:WORDS]) for words in texts if len(words) >= WORDS][: PASSAGES + 1]
    pincite = Pincite.load(options.pack, library=stored)
    times = [1000 * timed(lambda text=text: pincite.analyze(text)) for text in texts][1:]
    return f"median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms"


def convention(options: Namespace, count: int) -> str:
    cases = read_judgments(options.data / "echr/cases-dev.jsonl.xz", "dev")
    facts = [re.sub(r"^\d+\.\s*", "", " ".join(fact.split())) for case in cases for fact in case.facts]
    pincite = Pincite.load("echr", library=False)
    texts = ["\n\n".join(facts[start : start + count]) for start in range(0, 300, count)]
    return f"median {median(timed(lambda text=text: pincite.analyze(text)) for text in texts):.2f} s"


def import_file(file: Path, into: Path) -> str:
    return f"{timed(lambda: import_files([file], into)):.0f} s"


def check(options: Namespace, file: Path) -> str:
    return f"{timed(lambda: Pincite.load(options.pack, library=options.library).check(file)):.1f} s, loading included"


def with_memory(job: Callable[..., str], *arguments: object) -> tuple[str, str]:
    result = job(*arguments)
    kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return result, f"{int(kilobytes) / 1000:.0f} MB"


def measure(name: str, job: Callable[..., str], *arguments: object) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        row(name, *pool.submit(with_memory, job, *arguments).result())


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--jobs", nargs="+", default=["analyze", "convention", "import", "check"])
    options = arguments.parse_args()
    Pincite.load(options.pack, library=library(options))  # so that no measurement includes setting up
    with tempfile.TemporaryDirectory() as scratch:
        if "analyze" in options.jobs:
            measure(f"analyze {WORDS} words, pack alone", analyze, options, False)
            measure(f"analyze {WORDS} words, with the library", analyze, options, options.library)
        for count in (30, 300) if "convention" in options.jobs else ():
            measure(f"analyze {count} paragraphs under the Convention", convention, options, count)
        for name in ("provisions", "opinions-train") if "import" in options.jobs else ():
            measure(f"import {name}", import_file, options.data / f"us/{name}.jsonl.xz", Path(scratch, "library"))
        if "check" in options.jobs:
            sample, longer = options.data / "samples/pdf/cafc-05-1238.pdf", pypdfium2.PdfDocument.new()
            for _ in range(10):
                longer.import_pages(pypdfium2.PdfDocument(sample))
            longer.save(Path(scratch, "longer.pdf"))
            measure("check 56 pages", check, options, sample)
            measure("check the same ten times over", check, options, Path(scratch, "longer.pdf"))


if __name__ == "__main__":
    main()
