"""What version 0.1.0 stored still opens whole. The expected figures are those that it gave."""

import shutil
import tarfile
from pathlib import Path

import pytest

from pincite import InputError, Pincite
from pincite.attribution.marks import Marked, save_marks
from pincite.common.json_lines import read_rows
from pincite.common.paths import cards_path
from pincite.reasoning.cards import all_cards
from pincite.training.recipes import read_recipe

RELEASED = Path(__file__).with_name("released")
BEES = "7 U.S.C. § 9001"
RULE = "A guest may swim if the pool is open."


def unpack(name, folder):
    with tarfile.open(RELEASED / f"{name}1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / name


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def pincite(tmp_path, empty_home):
    return Pincite.load(unpack("pack", tmp_path))


def test_a_pack_of_format_1_still_analyzes(pincite):
    top = pincite.analyze("bees hive honey queen swarm wax").suggestions[0]
    assert pincite.pack.manifest.format == 1
    assert top.provision.id == BEES
    assert top.confidence == pytest.approx(0.9899, abs=0.002)


def test_a_pack_of_format_1_reasons_with_the_model_inside_it(pincite, empty_home):
    verdicts = [pincite.reason(f"The pool is {state}.", RULE).verdict for state in ("open", "shut")]
    assert verdicts == ["supported", "contradicted"]
    assert pincite.pack.reader_folder == pincite.pack.folder / "reasoner"
    assert not empty_home.exists()


@pytest.mark.parametrize("name", ["age.toml", "Age.TOML"])
def test_cards_of_format_1_are_read_whatever_the_case_of_the_files_name(pincite, name):
    cards_path().mkdir(parents=True)
    shutil.copyfile(RELEASED / "cards1.toml", cards_path() / name)
    swimming, netting = [card for card in all_cards() if card.summary_by == "user"]
    assert (swimming.subsection, swimming.notes) == ("(a)", ("An invented rule.",))
    assert swimming.elements[0].such_as == ("The gate is unlocked.",)
    assert [part.text for part in netting.elements[0].parts] == ["The angler used a net.", "The angler used a trap."]
    assert netting.elements[1].judge_made
    assert len(netting.exceptions) == 1
    assert pincite.reason("The pool is open.", provision=BEES).verdict == "supported"


def test_marks_of_format_1_are_read_and_kept_when_more_are_saved(tmp_path):
    file = Path(shutil.copy(RELEASED / "marks1.jsonl", tmp_path))
    save_marks(Marked(provision=BEES, text="⟦The⟧ bees swarmed."), file)
    rows = list(read_rows(file, Marked))
    assert len(rows) == 9
    assert {row.text[start:end].lower() for row in rows for start, end in row.marks} == {"the"}


def test_an_aligner_of_format_1_gives_the_same_scores(alone, own_home):
    unpack("aligner", own_home)
    explanation = alone.explain("A debt collector threatened the client with jail.", "15 U.S.C. § 1692e", "aligned")
    expected = [0.0078, 0.0037, 0.0065, 0.0068, 0.9896, 0.0033, 0.0047, 0.0043]
    assert [word.score for word in explanation] == pytest.approx(expected, abs=0.01)
    assert "your own marks" in explanation.note


def test_a_recipe_of_format_1_keeps_its_headings():
    sources, settings = read_recipe("reader", RELEASED / "recipe1.toml", {})
    assert [file.name for file in sources.conditions] == ["conditions.jsonl"]
    assert (settings.epochs, settings.echoes) == (80, False)
    sources, settings = read_recipe("language-model", RELEASED / "recipe1.toml", {})
    assert [file.name for file in sources.problems] == ["problems.jsonl"]
    assert (settings.epochs, settings.target) == (7, "pseudo-explanations")


@pytest.mark.parametrize(("old", "new"), [("format = 1", "format = 2"), ("[reasoner]", "[reader]")])
def test_an_old_heading_is_refused_in_format_2_or_beside_its_new_name(tmp_path, old, new):
    (tmp_path / "recipe.toml").write_text((RELEASED / "recipe1.toml").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=r"no model \[entailment\].*reader, language-model"):
        read_recipe("reader", tmp_path / "recipe.toml", {})
