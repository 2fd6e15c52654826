"""An exported pack on another machine: one with no network and no extras, or one with a GPU."""

import json
import os
import shutil
import subprocess
import sys

import onnxruntime
import pytest

from pincite import PackError, Pincite
from pincite.errors import EXTRAS
from pincite.packs import runtime
from pincite_export import export_pack
from samples import COLLECTION, HEADLINE

CUDA = "CUDAExecutionProvider"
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


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported") / "pack"
    export_pack("us", folder)
    return folder


@pytest.fixture
def gpu(monkeypatch):
    """A stand-in for onnxruntime-gpu, which computes on the CPU. It records the graphs that went to CUDA."""

    class Session(onnxruntime.InferenceSession):
        loads, graphs = True, []

        def __init__(self, model, options, providers, **rest):
            self.claimed = providers if self.loads else ["CPUExecutionProvider"]
            self.graphs += [model.name] if self.claimed == [CUDA] and not isinstance(model, bytes) else []
            super().__init__(model, options, providers=["CPUExecutionProvider"], **rest)

        def get_providers(self):
            return self.claimed

    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(runtime, "cuda_is_offered", lambda: True)
    monkeypatch.setattr(runtime, "installed_runtimes", lambda: ["onnxruntime-gpu"])
    return Session


def test_a_copied_pack_and_library_give_the_same_results_with_no_network(
    exported, with_library, library_file, tmp_path
):
    shutil.copytree(exported, tmp_path / "pack", copy_function=os.link)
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


def test_a_gpu_gets_the_fp32_graph_without_being_asked(exported, gpu, alone):
    pincite = Pincite.load(exported)
    pincite.reason(HEADLINE)  # the entailment model is int8, and so stays on the CPU
    assert (pincite.pack.encoder.provider, gpu.graphs) == (CUDA, ["encoder-fp32.onnx"])
    assert pincite.analyze(HEADLINE).suggestions[0].confidence == pytest.approx(
        alone.analyze(HEADLINE).suggestions[0].confidence, abs=0.03
    )
    assert Pincite.load(exported, device="cpu").pack.encoder.provider == "CPUExecutionProvider"


def test_cuda_that_is_offered_but_does_not_load_is_reported(exported, gpu, cli, monkeypatch):
    gpu.loads = False
    assert Pincite.load(exported).pack.encoder.provider == "CPUExecutionProvider"
    with pytest.raises(PackError, match="no usable GPU"):
        Pincite.load(exported, device="cuda")
    monkeypatch.setattr("pincite_tui.cli.doctor.cuda_is_offered", lambda: True)
    monkeypatch.setattr("pincite_tui.cli.doctor.installed_runtimes", lambda: ["onnxruntime", "onnxruntime-gpu"])
    result = cli("doctor", "--pack", exported)
    assert (result.code, "so the CPU is used" in result.out, "overwrite each other" in result.out) == (1, True, True)
