"""An invented corpus, and a tiny encoder that knows its words."""

import random

from pincite.training import train
from samples import opinion, provision, write_rows
from stand_ins import ENTAILMENT_LABELS, tiny_bert

TOPICS = {
    "7 U.S.C. § 9001": "bees hive honey queen swarm wax",
    "16 U.S.C. § 9002": "trout river net angler hook bait",
    "49 U.S.C. § 9003": "truck axle brake highway cargo driver",
    "20 U.S.C. § 9004": "pupil teacher lesson chalk desk exam",
}
REPEALED = "20 U.S.C. § 9004"
FILLER = "court party appeal record order claim judge motion"
POOL_RULE = "A guest may swim if the pool is open."
POOL_SILENT = "Ada is staying at the inn by the lake."


def sentence(chooser, words):
    return " ".join(chooser.choices(f"{words} {FILLER}".split(), k=9)).capitalize() + "."


def write_corpus(folder):
    chooser = random.Random(0)
    tiny_bert(folder / "encoder", " ".join([FILLER, *TOPICS.values()]))
    opinions = []
    for number, (section, words) in enumerate(list(TOPICS.items()) * 25, start=1):
        text = " ".join([sentence(chooser, words), f"See {section}.", *(sentence(chooser, words) for _ in range(16))])
        opinions.append(opinion(f"900 F.3d {number}", f"Party{number} v. Agency", text))
    write_rows(folder / "opinions.jsonl", opinions)
    statuses = {section: "repealed" if section == REPEALED else "in force" for section in TOPICS}
    write_rows(folder / "code.jsonl", [provision(s, words[:9], words, statuses[s]) for s, words in TOPICS.items()])
    patterns = [{"text": sentence(chooser, TOPICS[s]), "labels": [s] * (s != REPEALED)} for s in list(TOPICS) * 8]
    write_rows(folder / "patterns.jsonl", patterns)
    return folder


def train_pool_reader(folder):
    base = tiny_bert(folder / "base", "the pool is open shut blue", ENTAILMENT_LABELS, initializer_range=0.2)
    row = {
        "condition": "The pool is open.",
        "met": ["The pool is open."],
        "not_met": ["The pool is shut."],
        "silent": ["The pool is blue.", POOL_SILENT],
    }
    conditions = write_rows(folder / "rows.jsonl", [row] * 4)
    settings = {"model": base, "epochs": 80, "learning_rate": 1e-2, "echoes": False, "model_written": []}
    train("reader", folder / "run", conditions=conditions, **settings)
    return folder / "run"


def sources(corpus):
    files = {"opinions": "opinions.jsonl", "provisions": "code.jsonl", "patterns": "patterns.jsonl"}
    return {name: corpus / file for name, file in files.items()}
