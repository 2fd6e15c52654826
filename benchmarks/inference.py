"""ONNX inference beside torch and sentence-transformers, on one encoder, the same passages and the same threads."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.models import Pooling, Transformer

from common import labelled, library, parser, row, timed
from pincite import Pincite
from pincite.packs.torch_models import adapted_model, published_folder

ROUNDS = 3
STARTS = 7


def in_turns(jobs: dict[str, Callable[[], float]]) -> dict[str, float]:
    """Each job's median over the rounds. They take turns, so that a slow spell of the machine falls on all."""
    seconds = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            time.sleep(0.5)  # torch's threads spin on for a while after their work
            seconds[name].append(job())
    return {name: median(own) for name, own in seconds.items()}


def encoders(pincite: Pincite, texts: list[str], singles: int) -> None:
    pack, encoder = pincite.pack, pincite.pack.encoder
    base = published_folder(pack.manifest.base)
    reader = Transformer(str(base), max_seq_length=pack.manifest.base.window)
    # The adapter is merged in, and torch keeps its own fused attention.
    model = reader.auto_model.eval()
    model.load_state_dict(adapted_model(base, "ranker", pack.folder).state_dict())
    sentences = SentenceTransformer(modules=[reader, Pooling(pack.manifest.base.width)], device="cpu")

    @torch.inference_mode()
    def with_torch(text: str) -> torch.Tensor:
        return model(torch.tensor(encoder.windows.of(text))).last_hidden_state.mean(1)

    one_at_a_time = {
        "torch": with_torch,
        "sentence-transformers": sentences.encode,
        "Pincite's encoder": encoder.encode,
        "Pincite's whole analyze": pincite.analyze,
    }
    seconds = in_turns(
        {
            name: lambda call=call: median(timed(lambda text=text: call(text)) for text in texts[:singles])
            for name, call in one_at_a_time.items()
        }
    )
    row("one passage", "ms", "times torch's speed")
    for name, own in seconds.items():
        row(name, f"{1000 * own:.1f}", f"{seconds['torch'] / own:.2f}")

    in_bulk = {
        "sentence-transformers, batches of 32": lambda: sentences.encode(texts, batch_size=32),
        "sentence-transformers, batches of 8": lambda: sentences.encode(texts, batch_size=8),
        "Pincite's encoder, one after another": lambda: list(map(encoder.encode, texts)),
        "Pincite's encoder, through map": lambda: list(pincite.map(encoder.encode, texts)),
        "Pincite's whole suggest": lambda: pincite.suggest(texts),
    }
    seconds = in_turns({name: lambda call=call: timed(call) for name, call in in_bulk.items()})
    row(f"{len(texts)} passages", "passages a second", "times sentence-transformers' in batches of 32")
    for name, own in seconds.items():
        row(name, f"{len(texts) / own:.1f}", f"{next(iter(seconds.values())) / own:.2f}")


def cold(name: str, text: str, *arguments: object) -> None:
    command = [sys.executable, *map(str, arguments)]
    run = lambda: subprocess.run(command, input=text.encode(), capture_output=True, check=True)  # noqa: E731
    row(name, f"{median(timed(run) for _ in range(STARTS)):.2f} s")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--threads", type=int, default=os.cpu_count())
    arguments.add_argument("--passages", type=int, default=192)
    arguments.add_argument("--parts", nargs="+", default=["encoders", "cold"])
    options = arguments.parse_args()
    torch.set_num_threads(options.threads)
    pincite = Pincite.load(options.pack, library=False, device="cpu", threads=options.threads)
    # sentence-transformers drops what is past its window, so all get passages that fit in one.
    texts = [item.text for item in labelled(options.data / "us/passages-dev.jsonl")]
    texts = [text for text in texts[::3] if len(pincite.pack.encoder.windows.of(text)) == 1][: options.passages]
    row("mean tokens", round(sum(len(pincite.pack.encoder.windows.of(text)[0]) for text in texts) / len(texts)))
    if "encoders" in options.parts:
        encoders(pincite, texts, options.passages // 4)
    if "cold" in options.parts:
        analyze = ("-m", "pincite_tui", "analyze", "--pack", pincite.pack.folder)
        cold("Python alone", "", "-c", "pass")
        cold("import pincite", "", "-c", "import pincite")
        cold("pincite analyze", texts[0], *analyze, "--no-library")
        cold("pincite analyze, with the library", texts[0], *analyze, "--library", library(options))


if __name__ == "__main__":
    main()
