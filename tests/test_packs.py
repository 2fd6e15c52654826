import json
import shutil

import onnxruntime
import pytest
from huggingface_hub import constants

from pincite import PackError, Pincite
from pincite.pack import download
from pincite.places import ASSETS
from samples import HEADLINE


@pytest.fixture
def pack(tmp_path):
    return shutil.copytree(ASSETS / "packs/us", tmp_path / "pack")


@pytest.fixture
def first_use(tmp_path, monkeypatch, server):
    """An empty home, with the loopback server in the hub's place."""
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(download, "hf_hub_url", lambda _, name, revision: f"{server.url}/{name}")
    return tmp_path / "home"


@pytest.mark.parametrize("name", ["manifest.json", "arrays.npz", "adapter.safetensors", "graph.onnx"])
def test_a_damaged_file_is_named(pack, name):
    (pack / name).write_bytes((pack / name).read_bytes()[:-9])
    with pytest.raises(PackError, match=f"damaged: {name}"):
        Pincite.load(pack)


def test_a_later_format_is_refused(pack):
    (pack / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(PackError, match="format 99"):
        Pincite.load(pack)


def test_no_network_on_first_use_is_said_plainly(first_use, cli, server):
    server.shutdown()
    server.server_close()
    result = cli("analyze", stdin=HEADLINE.encode())
    assert (result.code, "needs the network once" in result.err) == (2, True)
    assert not [file for file in first_use.rglob("*") if file.is_file()]


def test_a_download_that_is_not_the_recorded_file_is_never_used(first_use, server):
    server.files["/tokenizer.json"] = b"{}" * 1000
    steps = []
    with pytest.raises(PackError, match="not the file that the pack was made with"):
        Pincite.load(progress=lambda step, done, total: steps.append((done, total)))
    assert steps == [(2000, 2000)]
    assert not [file for file in first_use.rglob("*") if file.is_file()]


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="CUDA is there")
def test_cuda_that_does_not_load_is_said_plainly(alone):
    with pytest.raises(PackError, match=r"CUDA was asked for.*onnxruntime-gpu"):
        Pincite.load(device="cuda")


def test_the_starter_pack_matches_torch_and_the_assets_stay_small(alone):
    assert alone.pack.encoder.parity(alone.pack.contents.probes) > 0.97
    assert sum(file.stat().st_size for file in ASSETS.rglob("*") if file.is_file()) < 40_000_000
