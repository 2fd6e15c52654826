"""The reader's graph, on a tiny DeBERTa-v3: it matches torch, and a ruined one is never exported or used."""

import json

import numpy as np
import onnx
import pytest
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import load_file
from transformers import AutoModelForSequenceClassification

from pincite import PackError
from pincite.common.progress import silent
from pincite.packs import assembly
from pincite.packs.deberta import deberta_graph, is_deberta_v3
from pincite.packs.reader import PROBE_PAIRS
from pincite.packs.reader_files import load_reader, reader_manifest
from pincite.packs.runtime import Runtime
from pincite.training import train
from pincite_export import export_pack, packs
from samples import write_rows
from stand_ins import tiny_deberta

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    words = " ".join(text for pair in PROBE_PAIRS for text in pair)
    return tiny_deberta(tmp_path_factory.mktemp("deberta") / "base", words.replace(".", " "))


@pytest.fixture(scope="module")
def run(base):
    rows = write_rows(base.with_name("rows.jsonl"), [{"condition": "She is able.", "met": ["She is able to work."]}])
    train("reader", base.with_name("run"), conditions=rows, model_written=[], model=base, epochs=0, echoes=False)
    return base.with_name("run")


@pytest.fixture(scope="module")
def starter(run):
    export_pack(run, run.with_name("starter"), starter=True)
    return run.with_name("starter")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path / "home"))
    return tmp_path / "home/cache"


@pytest.fixture
def plain_int8(tmp_path, monkeypatch):
    """Quantise in the usual way, with one scale for a whole text."""

    def plainly_quantised(config, weights, precision, progress):
        model = deberta_graph(config, weights, "fp32", progress)
        if precision == "fp32":
            return model
        quantize_dynamic(
            model,
            tmp_path / "plain.onnx",
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        return onnx.load(tmp_path / "plain.onnx")

    monkeypatch.setattr(assembly, "deberta_graph", plainly_quantised)


@pytest.fixture
def as_pincites(starter, monkeypatch):
    """The stand-in takes the place of the reader that comes with Pincite."""
    monkeypatch.setattr(packs, "STARTER_READER", starter)


@pytest.mark.parametrize("length", [2, 7, 40, 510])  # from the nearest positions to the farthest bucket
def test_the_fp32_graph_matches_torch(base, length):
    config = json.loads((base / "config.json").read_bytes())
    weights = load_file(base / "model.safetensors")
    graph = deberta_graph(config, lambda name: weights[name].copy(), "fp32", silent)
    ids = np.random.default_rng(0).integers(1, config["vocab_size"], (1, length))

    logits, attention = Runtime(threads=1).session(graph.SerializeToString()).run(None, {"input_ids": ids})
    with torch.no_grad():
        expected = AutoModelForSequenceClassification.from_pretrained(base)(torch.tensor(ids)).logits

    assert is_deberta_v3(config)
    assert logits == pytest.approx(expected.numpy(), abs=1e-3)
    assert attention.shape == (length, length)


def test_pincites_own_int8_graph_withstands_the_outliers(starter, cache):
    manifest = reader_manifest(starter)
    assert manifest.graph == "deberta-v3"
    assert manifest.scores["parity_int8"] > 0.7
    assert load_reader(starter, Runtime(), silent).read(["She is able to work."], "She is able.").attention


def test_a_graph_that_plain_int8_ruined_is_not_exported(run, plain_int8, tmp_path):
    with pytest.raises(PackError, match="The int8 export does not match torch"):
        export_pack(run, tmp_path / "pack")
    assert not (tmp_path / "pack").exists()


def test_a_graph_that_plain_int8_ruined_is_not_loaded(starter, cache, plain_int8):
    with pytest.raises(PackError, match="its verdicts could not be trusted"):
        load_reader(starter, Runtime(), silent)


def test_a_ruined_graph_in_the_cache_is_not_exported(tiny_run, as_pincites, cache, plain_int8, tmp_path):
    with pytest.raises(PackError, match=r"could not be trusted\. No pack was written"):
        export_pack(tiny_run, tmp_path / "pack")
    assert not (tmp_path / "pack").exists()


def test_export_takes_pincites_reader_from_the_cache_without_its_base_model(
    tiny_run, base, starter, as_pincites, cache, tmp_path
):
    load_reader(starter, Runtime(), silent)
    [cached] = cache.glob("encoders/*/encoder-int8.onnx")
    away = base.rename(base.with_name("away"))
    try:
        export_pack(tiny_run, tmp_path / "pack")
    finally:
        away.rename(base)
    assert (tmp_path / "pack/reader/encoder-int8.onnx").read_bytes() == cached.read_bytes()
    assert reader_manifest(tmp_path / "pack/reader").form == "self-contained"


@pytest.mark.parametrize("state", ["not set up", "damaged"])
def test_export_sets_pincites_reader_up_if_need_be(tiny_run, starter, as_pincites, cache, tmp_path, state):
    if state == "damaged":
        load_reader(starter, Runtime(), silent)
        [cached] = cache.glob("encoders/*/encoder-int8.onnx")
        cached.write_bytes(cached.read_bytes()[:-9])
    export_pack(tiny_run, tmp_path / "pack")
    [cached] = cache.glob("encoders/*/encoder-int8.onnx")
    assert (tmp_path / "pack/reader/encoder-int8.onnx").read_bytes() == cached.read_bytes()
    assert load_reader(tmp_path / "pack/reader", Runtime(), silent).window == 510
