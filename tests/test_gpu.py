"""The paths that only a GPU takes, with tiny models. Each test is skipped where there is none."""

import pytest
import torch

from corpora import POOL_RULE, TOPICS, sources
from pincite import Pincite
from pincite.attribution import TextClassifier
from pincite.language.local import LocalModel
from pincite.packs.manifest import Manifest
from pincite.packs.runtime import cuda_loads
from pincite.training import train
from providers import CUDA
from stand_ins import tiny_bert, tiny_language_model

pytestmark = pytest.mark.gpu
needs_torch_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no GPU")


@pytest.mark.skipif(not cuda_loads(), reason="ONNX Runtime finds no GPU")
def test_a_pack_gives_the_same_answers_on_cuda(tiny_pack):
    on_gpu = Pincite.load(tiny_pack, device="cuda")
    assert on_gpu.pack.encoder.provider == CUDA
    assert on_gpu.analyze(TOPICS["7 U.S.C. § 9001"]).suggestions[0].provision.id == "7 U.S.C. § 9001"
    assert on_gpu.reason("The pool is open.", POOL_RULE).verdict == "supported"


@needs_torch_cuda
def test_the_citation_model_trains_on_cuda(corpus, tmp_path):
    scores = train("citations", tmp_path / "run", **sources(corpus), encoder=corpus / "encoder", device="cuda")
    assert Manifest.read(tmp_path / "run").training["device"] == "cuda"
    assert scores["dev_macro_f1"] > 0.7


@needs_torch_cuda
def test_a_local_language_model_answers_on_cuda(tmp_path):
    model = LocalModel(str(tiny_language_model(tmp_path / "model", "the pool is open", causal=True)), "cuda")
    assert model.model.device.type == "cuda"
    assert set(model.complete("the pool", 4).text.replace(".", " ").split()) <= {"the", "pool", "is", "open"}


@needs_torch_cuda
def test_a_classifier_is_explained_on_cuda(tmp_path):
    folder = tiny_bert(tmp_path / "model", "the soup was cold", ("bad", "good"), initializer_range=0.3)
    words = TextClassifier(str(folder), "cuda").explain("the soup was cold")
    assert [word.score != 0 for word in words] == [True] * 4
