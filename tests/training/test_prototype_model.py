import numpy as np
import pytest
import torch
from torch.nn.functional import normalize

from pincite.training.citations.model import PrototypeModel, macro_f1, similarity
from pincite.training.citations.prototypes import UNMATCHED, cluster
from pincite.training.settings import Settings

AXES = torch.eye(8)
OWN_PRECEDENT, OWN_TWIN, OWN_PROVISION, OTHER_PRECEDENT = AXES[0], normalize(AXES[0] + AXES[1], dim=0), AXES[2], AXES[3]
TARGETS = torch.tensor([[True, False]])


@pytest.fixture(params=[Settings(), Settings(top_labels=2)], ids=["shared head", "dense head"])
def model(request):
    built = PrototypeModel(2, 2, 8, request.param)
    vectors = torch.stack([OWN_PRECEDENT, OWN_TWIN, OWN_PROVISION, OTHER_PRECEDENT, AXES[4]])
    built.place(vectors, torch.tensor([0, 0, 0, 1, 1]), torch.tensor([0, 1, 2, 0, 2]), torch.arange(5))
    return built


def passage():
    return torch.tensor([[0.5, -0.2, 0.3, 0.4, 0.1, 0.6, 0.0, 0.0]], requires_grad=True)


@pytest.mark.parametrize(
    ("term", "prototype", "direction"),
    [
        ("cluster", OWN_PRECEDENT, 1),
        ("provision", OWN_PROVISION, 1),
        ("separation", OTHER_PRECEDENT, -1),
        ("classification", OWN_PRECEDENT, 1),
        ("classification", OTHER_PRECEDENT, -1),
    ],
)
def test_each_term_is_not_zero_and_moves_the_passage_the_right_way(model, term, prototype, direction):
    vector = passage()
    value = model.loss_terms(normalize(vector), TARGETS)[term]
    value.backward()
    moved = normalize(vector - 0.01 * normalize(vector.grad))
    assert abs(value.item()) > 0.01
    assert direction * ((moved - normalize(vector)) @ prototype).item() > 0


def test_diversity_parts_a_labels_prototypes(model):
    value = model.loss_terms(normalize(passage()), TARGETS)["diversity"]
    value.backward()
    moved = normalize((model.prototypes - 0.1 * model.prototypes.grad)[0, :2], dim=-1)
    assert value.item() == pytest.approx(0.5**0.5 - 0.3, abs=1e-4)
    assert moved[0] @ moved[1] < OWN_PRECEDENT @ OWN_TWIN


def test_the_dense_head_starts_as_in_the_paper_and_sparsity_shrinks_only_its_off_label_weights():
    model = PrototypeModel(2, 1, 8, Settings(top_labels=2))
    assert model.head.tolist() == [[1, 1, -0.5, -0.5], [-0.5, -0.5, 1, 1]]
    model.off_label_weight().backward()
    assert model.head.grad.sign().tolist() == [[0, 0, -1, -1], [-1, -1, 0, 0]]


def test_the_loss_weighs_every_term(model):
    vector = normalize(passage())
    terms = {name: value.item() for name, value in model.loss_terms(vector, TARGETS).items()}
    weights = {
        "classification": 1,
        "cluster": 0.1,
        "separation": 0.05,
        "diversity": 0.05,
        "provision": 0.1,
        "sparsity": 0.05,
    }
    assert model.loss(vector, TARGETS).item() == pytest.approx(sum(weights[name] * terms[name] for name in terms))


def test_a_passage_cannot_match_its_own_case(model):
    free = model.inputs(OWN_PRECEDENT[None])[0, 0, 0]
    own_case = model.inputs(OWN_PRECEDENT[None], torch.tensor([0]))[0, 0, 0]
    assert (free.item(), own_case.item() > 4) == (0, True)


def test_similarity_and_macro_f1():
    assert similarity(torch.tensor(1.0)).item() == pytest.approx(np.log(2 / 1.0001))
    predicted, targets = torch.tensor([[1, 0, 1], [1, 0, 0]]).bool(), torch.tensor([[1, 0, 0], [0, 1, 0]]).bool()
    assert macro_f1(predicted, targets) == pytest.approx((2 / 3 + 0) / 2)


def test_centres_move_onto_real_passages_only_when_one_is_near():
    random = np.random.default_rng(0)
    vectors = np.repeat(np.eye(8, dtype=np.float32)[:2], 10, axis=0) + random.normal(0, 0.05, (20, 8)).astype(
        np.float32
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    found = cluster(vectors, [[0]] * 20, 2, 0.5, random)
    assert sorted(found.sources // 10) == [0, 1]
    assert np.array_equal(found.vectors, vectors[found.sources])
    assert list(cluster(np.eye(8, dtype=np.float32), [[0]] * 8, 1, 0.5, random).sources) == [UNMATCHED]
