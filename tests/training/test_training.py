"""Train and export end to end, on an invented corpus and a tiny stand-in encoder."""

import json
import shutil
import socket

import pytest
from safetensors.numpy import load_file, save_file

from corpora import REPEALED, TOPICS, sources
from pincite import InputError, PackError, Pincite
from pincite.datasets.passages import CutOpinion
from pincite.law.cases.records import OpinionRow
from pincite.packs.manifest import Manifest
from pincite.training import train
from pincite_export import export_pack
from samples import opinion

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def run(corpus):
    train("citations", corpus / "run", **sources(corpus), encoder=corpus / "encoder", epochs=3, rank=4)
    return corpus / "run"


def test_passages_have_two_sentences_each_side_and_no_label():
    text = (
        "One is here. Two is here. Three is here. It arises under 29 U.S.C. § 207(a). Five. Six follows § 207. Seven."
    )
    first, second = CutOpinion(OpinionRow(**opinion("1 F.3d 1", "A v. B", text))).passages()
    assert text[first.start : first.end] == text[text.index("Two") : text.index(" Seven")]
    assert (first.labels, second.labels) == (("29 U.S.C. § 207",),) * 2
    assert not any(character.isdigit() for character in first.text + second.text)


def test_a_passage_after_a_dissents_opening_line_is_a_dissent():
    text = (
        "We affirm under 29 U.S.C. § 207. "
        + "It is so. " * 9
        + "\n\nOTT, Circuit Judge, dissenting.\n\nI read 29 U.S.C. § 213 otherwise."
    )
    passages = CutOpinion(OpinionRow(**opinion("1 F.3d 1", "A v. B", text, "unsplit"))).passages()
    assert [passage.kind for passage in passages] == ["unsplit", "dissent"]


def test_training_tunes_the_top_layers_and_keeps_the_best_checkpoint(run):
    manifest = Manifest.read(run)
    checkpoints = manifest.training["checkpoints"]
    assert checkpoints[-1]["loss"] < checkpoints[1]["loss"]
    assert manifest.scores["dev_macro_f1"] == pytest.approx(max(c["macro_f1"] for c in checkpoints), abs=1e-4)
    adapter = load_file(run / "adapter.safetensors")
    assert {name.split(".")[2] for name in adapter} == {"1", "2"}
    assert all(factor.any() for factor in adapter.values())


def test_a_self_contained_pack_needs_no_base_model_or_network(run, corpus, tmp_path, monkeypatch, cli):
    result = cli("export", run, "--out", tmp_path / "pack", "--no-reader")
    assert (result.code, json.loads(result.out)["parity_int8"] > 0.95) == (0, True)
    monkeypatch.setattr(socket, "socket", None)
    (corpus / "encoder").rename(corpus / "away")
    try:
        pincite = Pincite.load(tmp_path / "pack")
    finally:
        (corpus / "away").rename(corpus / "encoder")
    for section, words in TOPICS.items():
        found = pincite.analyze(words).suggestions
        assert REPEALED not in [suggestion.provision.id for suggestion in found]
        assert section in (found[0].provision.id, REPEALED)
        assert found[0].precedents[0].name.startswith("Party")
    with pytest.raises(PackError, match="without a reader"):
        pincite.reason("The bees swarmed.", "A keeper is liable if the bees swarm.")


def test_a_starter_pack_holds_no_base_weights_and_mends_its_cache(run, corpus, tmp_path, home):
    before = set(home.rglob("encoder-int8.onnx"))
    export_pack(run, tmp_path / "pack", starter=True)
    weights = load_file(corpus / "encoder/model.safetensors")["embeddings.word_embeddings.weight"]
    assert weights[7].tobytes() not in (tmp_path / "pack/graph.onnx").read_bytes()
    first = Pincite.load(tmp_path / "pack", with_reader=False).analyze("bees and honey")
    [cached] = set(home.rglob("encoder-int8.onnx")) - before
    cached.write_bytes(b"damaged")
    assert Pincite.load(tmp_path / "pack").analyze("bees and honey") == first


def test_an_export_that_does_not_match_training_is_refused(run, tmp_path):
    changed = shutil.copytree(run, tmp_path / "run")
    manifest = Manifest.read(changed)
    adapter = {name: factor + 1 for name, factor in load_file(changed / "adapter.safetensors").items()}
    save_file(adapter, changed / "adapter.safetensors")
    manifest.write(changed)
    with pytest.raises(PackError, match="does not match torch"):
        export_pack(changed, tmp_path / "pack")
    assert [file.name for file in tmp_path.iterdir()] == ["run"]


def test_a_run_that_starts_from_a_pack_keeps_its_encoder(run, corpus, tmp_path):
    export_pack(run, tmp_path / "first", starter=True)
    settings = {"encoder": corpus / "encoder", "start": tmp_path / "first", "epochs": 0, "complete": ["code"]}
    scores = train("citations", tmp_path / "run", **sources(corpus), **settings)
    assert scores["dev_hit_at_1"] > 0.9
    assert (tmp_path / "run/adapter.safetensors").read_bytes() == (run / "adapter.safetensors").read_bytes()
    export_pack(tmp_path / "run", tmp_path / "second", starter=True)
    pincite = Pincite.load(tmp_path / "second", library=False)
    assert pincite.analyze("The bees and the queen left the hive.").suggestions[0].provision.id == "7 U.S.C. § 9001"
    known = pincite.pack.known_provisions()
    assert (known.ids, known.statuses, known.complete) == (set(TOPICS), {REPEALED: "repealed"}, ("code",))


def test_tuning_goes_on_from_an_earlier_run(run, corpus, tmp_path):
    settings = {"encoder": corpus / "encoder", "start": run, "epochs": 1, "rank": 4}
    scores = train("citations", tmp_path / "run", **sources(corpus), **settings)
    assert scores["dev_macro_f1_before"] == pytest.approx(Manifest.read(run).scores["dev_macro_f1"], abs=0.1)
    with pytest.raises(InputError, match="was trained with the encoder"):
        train("citations", tmp_path / "other", **sources(corpus), start=run)


def test_the_papers_dense_head_from_the_command_line(corpus, tmp_path, cli):
    options = ["--provisions", corpus / "code.jsonl", "--encoder", corpus / "encoder", "--top-labels", 2, "--epochs", 1]
    result = cli("train", "citations", corpus / "opinions.jsonl", *options, "--out", tmp_path / "run")
    assert (result.code, Manifest.read(tmp_path / "run").training["sections"]) == (0, 2)
    assert json.loads(result.out)["dev_macro_f1"] > 0.7


def test_a_run_is_not_a_pack_and_is_never_overwritten(run, corpus):
    with pytest.raises(PackError, match="pincite export"):
        Pincite.load(run)
    with pytest.raises(InputError, match="already exists"):
        train("citations", run, **sources(corpus))
