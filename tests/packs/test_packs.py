import json
import shutil
import socket

import onnxruntime
import pytest
from huggingface_hub import constants

from pincite import PackError, Pincite
from pincite.common.paths import ASSETS, cache_path
from pincite.common.progress import silent
from pincite.packs import download
from pincite.packs.manifest import Manifest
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


@pytest.mark.parametrize(
    ("name", "old", "new"), [("manifest.json", b'"window": 256', b'"window": 64'), ("graph.onnx", b"Erf", b"Exp")]
)
def test_a_changed_file_is_refused_by_its_hash(pack, name, old, new):
    (pack / name).write_bytes((pack / name).read_bytes().replace(old, new))
    with pytest.raises(PackError, match=f"{name} does not match its recorded hash"):
        Pincite.load(pack)


def test_a_later_format_is_refused(pack):
    (pack / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(PackError, match=r"format 99.*upgrade Pincite"):
        Pincite.load(pack)


def test_no_network_on_first_use_is_said_plainly(first_use, cli, server):
    server.shutdown()
    server.server_close()
    result = cli("analyze", stdin=HEADLINE.encode())
    assert (result.code, "needs the network once" in result.err) == (2, True)
    assert not [file for file in first_use.rglob("*") if file.is_file()]


def test_a_download_that_is_not_the_recorded_file_is_never_used(first_use, server):
    for name in Manifest.read(ASSETS / "packs/us").base.files:
        server.files[f"/{name}"] = b"{}" * 1000
    steps = []
    with pytest.raises(PackError, match="not the file that the pack was made with"):
        Pincite.load(progress=lambda step, done, total: steps.append((done, total)))
    assert steps == [(2000, 2000)]
    assert not [file for file in first_use.rglob("*") if file.is_file()]


def test_the_other_law_needs_no_network_after_the_first_use(own_home, tmp_path, monkeypatch, server):
    base = Manifest.read(ASSETS / "packs/echr").base
    for name in base.files:
        server.files[f"/{name}"] = download.base_file(base, name, cache_path() / "bases", silent).read_bytes()
    shutil.rmtree(cache_path() / "bases", ignore_errors=True)
    for graph in cache_path().glob("encoders/*/encoder-int8.onnx"):
        if graph.stat().st_size < 100_000_000:  # the reader stays
            shutil.rmtree(graph.parent)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(download, "hf_hub_url", lambda _, name, revision: f"{server.url}/{name}")
    Pincite.load("us")
    monkeypatch.setattr(socket, "socket", None)
    assert (Pincite.load("echr").law, len(server.requests)) == ("echr", 2)


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="CUDA is there")
def test_cuda_that_does_not_load_is_said_plainly(alone):
    with pytest.raises(PackError, match=r"CUDA was asked for.*onnxruntime-gpu"):
        Pincite.load(device="cuda")


def test_the_starter_pack_matches_torch_and_the_assets_stay_small(alone):
    assert alone.pack.encoder.parity(alone.pack.contents.probes) > 0.97
    assert sum(file.stat().st_size for file in ASSETS.rglob("*") if file.is_file()) < 60_000_000
