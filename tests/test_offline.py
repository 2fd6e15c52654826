"""An exported pack on another machine: one with no network and no extras, or one with a GPU."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from corpora import POOL_RULE, TOPICS
from pincite import PackError, Pincite
from pincite.errors import EXTRAS
from pincite_export import export_pack
from providers import CUDA, pretend_cuda
from samples import COLLECTION

ELSEWHERE = """
import json, sys

def refuse(event, _):
    if event.startswith("socket.") and event != "socket.__new__":
        print(event)
        raise OSError("the network was asked for")

sys.addaudithook(refuse)
missing, text = json.loads(sys.argv[1]), sys.argv[2]
sys.modules.update(dict.fromkeys(missing))
from pincite import Pincite

p = Pincite.load("pack", library="library.sqlite")
top = p.analyze(text).suggestions[0].provision.id
results = p.analyze(text), p.explain(text, top, "aligned"), p.reason(text), p.check("brief.txt")
print(json.dumps([result.to_dict() for result in results]))
"""


@pytest.fixture
def gpu(monkeypatch):
    return pretend_cuda(monkeypatch)


def test_a_copied_pack_and_library_give_the_same_results_with_no_network(with_library, library_file, tmp_path):
    export_pack("us", tmp_path / "exported")
    (tmp_path / "exported").rename(tmp_path / "pack")
    shutil.copyfile(library_file, tmp_path / "library.sqlite")
    (tmp_path / "brief.txt").write_text(f"{COLLECTION} 15 U.S.C. § 1692e(99).", "utf-8")
    empty = {name: str(tmp_path / "empty") for name in ("PINCITE_HOME", "HF_HOME")}
    missing = json.dumps(sorted({module for modules in EXTRAS.values() for module in modules}))
    command = [sys.executable, "-c", ELSEWHERE, missing, COLLECTION]
    *there, check = json.loads(subprocess.check_output(command, cwd=tmp_path, env=os.environ | empty))
    analysis = with_library.analyze(COLLECTION)
    aligned = with_library.explain(COLLECTION, analysis.suggestions[0].provision.id, "aligned")
    assert there == [result.to_dict() for result in (analysis, aligned, with_library.reason(COLLECTION))]
    assert check["paragraphs"] == with_library.check(tmp_path / "brief.txt").to_dict()["paragraphs"]
    assert not (tmp_path / "empty").exists()


def test_a_gpu_gets_the_fp32_graph_without_being_asked(tiny_pack, gpu):
    pincite = Pincite.load(tiny_pack)
    pincite.reason("The pool is open.", POOL_RULE)  # the reader is int8, and so stays on the CPU
    assert (pincite.pack.encoder.provider, gpu.graphs) == (CUDA, ["encoder-fp32.onnx"])
    on_cpu = Pincite.load(tiny_pack, device="cpu")
    for text in TOPICS.values():
        expected = on_cpu.analyze(text).suggestions[0].confidence
        assert pincite.analyze(text).suggestions[0].confidence == pytest.approx(expected, abs=0.03)
    assert on_cpu.pack.encoder.provider == "CPUExecutionProvider"


def test_cuda_that_is_offered_but_does_not_load_is_reported(tiny_pack, gpu, cli, monkeypatch):
    gpu.loads = False
    assert Pincite.load(tiny_pack).pack.encoder.provider == "CPUExecutionProvider"
    with pytest.raises(PackError, match="no usable GPU"):
        Pincite.load(tiny_pack, device="cuda")
    monkeypatch.setattr("pincite_tui.cli.doctor.cuda_is_offered", lambda: True)
    monkeypatch.setattr("pincite_tui.cli.doctor.installed_runtimes", lambda: ["onnxruntime", "onnxruntime-gpu"])
    result = cli("doctor", "--pack", tiny_pack)
    assert (result.code, "so the CPU is used" in result.out, "overwrite each other" in result.out) == (1, True, True)
