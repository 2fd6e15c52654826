"""Train the reader and a language model, on tiny stand-ins."""

import json

import pytest

from corpora import POOL_RULE
from pincite import PackError, Pincite
from pincite.language.local import LocalModel
from pincite.packs.reader_files import reader_manifest
from pincite.training import train
from pincite_export import export_pack
from runs import Killed, kill_at, same_files
from samples import write_rows
from stand_ins import ENTAILMENT_LABELS, tiny_bert, tiny_language_model

SHUT = "The pool is shut."


@pytest.mark.parametrize(
    ("target", "causal"),
    [("labels", False), ("labels", True), ("pseudo-explanations", False), ("own-explanations", False)],
)
def test_fine_tuning_teaches_the_answer(tiny_pack, tmp_path, target, causal):
    words = f"true false , because shut {POOL_RULE[:-1]}"
    base = tiny_language_model(tmp_path / "base", words, causal)
    embedder = tiny_bert(tmp_path / "embedder", words)
    file = write_rows(tmp_path / "p.jsonl", [{"rule": POOL_RULE, "facts": SHUT, "verdict": "contradicted"}] * 8)
    settings = {"model": base, "target": target, "embedder": embedder, "epochs": 60, "learning_rate": 1e-2}
    losses = train("language-model", tmp_path / "tuned", problems=file, **settings)
    model = LocalModel(str(tmp_path / "tuned"))
    opinion = Pincite.load(tiny_pack).reason(SHUT, POOL_RULE, model=model, approach="zero-shot").opinion
    assert losses["loss_epoch_60"] < losses["loss_epoch_1"] / 3
    assert opinion.reply.startswith("false, because" if target == "pseudo-explanations" else "false")


def test_a_reader_trains_and_ships_inside_a_pack(tiny_run, reader_run, tmp_path, monkeypatch, cli):
    assert reader_manifest(reader_run).scores["dev_accuracy"] == 1
    assert cli("export", tiny_run, "--reader", reader_run, "--out", tmp_path / "pack").code == 0
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path / "empty"))
    pincite = Pincite.load(tmp_path / "pack")
    verdicts = [pincite.reason(facts, POOL_RULE).verdict for facts in ("The pool is open.", SHUT)]
    assert verdicts == ["supported", "contradicted"]
    assert not (tmp_path / "empty").exists()


def test_another_models_run_is_not_taken_for_a_reader(tiny_run, tmp_path):
    with pytest.raises(PackError, match="holds a citations model, not a reader"):
        export_pack(tiny_run, tmp_path / "pack", reader=tiny_run)
    assert not (tmp_path / "pack").exists()


def files_and_model(kind, folder):
    if kind == "language-model":
        rows = [{"rule": POOL_RULE, "facts": SHUT * times, "verdict": "contradicted"} for times in range(1, 5)]
        base = tiny_language_model(folder / "base", "the pool is shut false", False)
        return {"problems": write_rows(folder / "rows.jsonl", rows), "model": base, "batch_size": 2}
    rows = [{"condition": "The pool is open.", "met": ["The pool is open."], "not_met": [SHUT]}] * 4
    base = tiny_bert(folder / "base", "the pool is open shut", ENTAILMENT_LABELS)
    return {"conditions": write_rows(folder / "rows.jsonl", rows), "model": base, "model_written": []}


@pytest.mark.parametrize(("kind", "title"), [("reader", "reader"), ("language-model", "language model")])
def test_a_killed_run_resumes_to_the_same_result(tmp_path, kind, title):
    given = files_and_model(kind, tmp_path) | {"epochs": 4, "checkpoint_seconds": 0}
    train(kind, tmp_path / "whole", **given)
    with pytest.raises(Killed):
        train(kind, tmp_path / "broken", **given, progress=kill_at(2))
    train(kind, tmp_path / "broken", **given)
    assert same_files(tmp_path / "whole", tmp_path / "broken")
    card = (tmp_path / "whole/README.md").read_text("utf-8")
    assert card.startswith(f"# Pincite {title}\n")
    assert f"[{kind}]" in card


@pytest.mark.parametrize(("kind", "score"), [("reader", "dev_accuracy"), ("language-model", "loss_epoch_1")])
def test_each_has_its_command(tmp_path, cli, kind, score):
    base = files_and_model(kind, tmp_path)["model"]
    sets = ["--set", "model_written=[]"] if kind == "reader" else []
    result = cli("train", kind, tmp_path / "rows.jsonl", "--model", base, *sets, "--out", tmp_path / "run")
    assert score in json.loads(result.out), result.err


@pytest.mark.parametrize("command", ["entailment", "reasoner"])
def test_the_old_commands_train_nothing(tmp_path, cli, command):
    result = cli("train", command, "--out", tmp_path / "run")
    assert result.code == 2
    assert "No such command" in result.err
