"""Peak memory of `pincite train citations` on the training opinions, and on ten times as many. Needs Linux.

Each copy of an opinion is a new case with one long word in twenty respelt, so that the vocabulary grows as well.
A one-layer encoder with random weights stands in for a real one, whose own memory does not depend on the corpus.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from transformers import AutoTokenizer, BertConfig, BertModel

from common import labelled, parser, row
from pincite.common.json_lines import read_rows
from pincite.law.cases.records import OpinionRow
from pincite.packs.manifest import Manifest
from pincite.training.settings import STARTER_ENCODER

DEV_PASSAGES = 40
QUICK = ("epochs=1", "rank=4", "batch_size=256", "patterns=[]")


def write_copies(opinions: Path, copies: int, out: Path) -> None:
    chooser = random.Random(0)
    with out.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            ending = chr(ord("a") + copy % 26)
            for own in read_rows(opinions, OpinionRow):
                respelt = lambda word, ending=ending: word[0] + ending * (chooser.random() < 0.05)  # noqa: E731
                text = re.sub(r"\b[a-z]{8,}\b", respelt, own.text) if copy else own.text
                changes = {"id": f"{own.id}/{copy}", "case_id": f"{own.case_id}/{copy}", "text": text}
                print(own.model_copy(update=changes).model_dump_json(), file=file)


def write_encoder(folder: Path) -> None:
    torch.manual_seed(0)
    BertModel(
        BertConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=1, intermediate_size=16)
    ).save_pretrained(folder)
    AutoTokenizer.from_pretrained(STARTER_ENCODER).save_pretrained(folder)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    options = arguments.parse_args()
    us = options.data / "us"
    row("copies", "corpus MB", "passages", "passages tuned on", "peak MB", "processor minutes")
    for copies in options.copies:
        with tempfile.TemporaryDirectory() as scratch:
            corpus, encoder, dev, run = (
                Path(scratch, name) for name in ("corpus.jsonl", "encoder", "dev.jsonl", "run")
            )
            write_copies(us / "opinions-train.jsonl.xz", copies, corpus)
            write_encoder(encoder)
            rows = labelled(us / "passages-dev.jsonl")[::30][:DEV_PASSAGES]
            dev.write_text("\n".join(own.model_dump_json() for own in rows), "utf-8")
            files = [corpus, "--provisions", us / "provisions.jsonl.xz", "--dev", dev, "--out", run]
            small = ["--encoder", encoder, *(part for setting in QUICK for part in ("--set", setting))]
            command = [sys.executable, "-m", "pincite_tui", "train", "citations", *files, *small]
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | {"PINCITE_HOME": scratch})
            _, _, used = os.wait4(child.pid, 0)
            counts = Manifest.read(run).training
            row(
                copies,
                corpus.stat().st_size // 10**6,
                counts["passages"],
                counts["encoded_passages"],
                used.ru_maxrss // 1000,
                round((used.ru_utime + used.ru_stime) / 60),
            )


if __name__ == "__main__":
    main()
