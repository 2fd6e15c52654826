import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.documents import Document, parse_document
from pincite.documents.document import Block, call_to
from pincite.documents.editing import editable, edited
from pincite_tui.app.matter import Matter, Structure
from pincite_tui.app.opening import read_draft

LEAD = "The fee statute says that"
QUOTED = "the court, in its discretion, may allow the losing party a generous fee as part of the costs"
CALLER = "The deputies are liable under the statute, and the county is too."
NOTE = "See 42 U.S.C. § 1983."
BRIEF = Document.of(
    "brief.pdf",
    [
        Block(LEAD, 1),
        Block(QUOTED, 1, set_off=True),
        Block("Id.", 1),
        Block(CALLER.replace("statute,", "statute," + call_to("footnote 1")), 2),
        Block(NOTE, 2, "footnote 1"),
        Block("Id.", 2, "footnote 1"),
    ],
    "Page 3 is a scan.",
)


def shape(document):
    return [(p.page, p.footnote, p.set_off) for p in document.paragraphs]


def blocks(document):
    return [document.text[p.start : p.end] for p in document.paragraphs if p.set_off]


def before_the_call(document):
    (called_at,) = [p.called_at for p in document.paragraphs if p.called_at is not None]
    return document.text[:called_at]


@given(st.integers(0, len(BRIEF.text)), st.sampled_from([" ", "x", "not "]))
def test_typing_in_a_paragraph_changes_no_structure(place, typed):
    if BRIEF.text[place - 1 : place + 1] == "\n\n":
        place -= 1
    document = edited(BRIEF, BRIEF.text[:place] + typed + BRIEF.text[place:])
    assert shape(document) == shape(BRIEF)
    assert (document.name, document.unread) == (BRIEF.name, BRIEF.unread)
    assert before_the_call(document).replace(typed, "").endswith("statute,".replace(typed, ""))


@given(st.integers(0, len(BRIEF.text)), st.integers(0, 80), st.text("ab .\n\t", max_size=12))
def test_any_edit_can_be_saved(start, length, typed):
    text = BRIEF.text[:start] + typed + BRIEF.text[start + length :]
    document = edited(BRIEF, text)
    matter = Matter(text=text, structure=Structure.of(document))
    assert matter.structure.document(text) == document
    assert "".join(text.split()) == "".join("".join(text[p.start : p.end].split()) for p in document.paragraphs)


def test_a_block_that_is_moved_split_or_typed_over_is_still_a_block():
    moved = BRIEF.text.replace(f"{QUOTED}\n\n", "").replace(NOTE, f"{QUOTED}\n\n{NOTE}")
    assert blocks(edited(BRIEF, moved)) == [QUOTED]
    split = BRIEF.text.replace("party a generous", "party.\n\nA generous")
    assert len(blocks(edited(BRIEF, split))) == 2
    assert blocks(edited(BRIEF, BRIEF.text.replace(QUOTED, "Other words entirely."))) == ["Other words entirely."]


def test_new_paragraphs_are_read_as_plain_text():
    pasted = "It is also said, in a text that was copied from a page, that\nthe rule is old:\n\n\tno one is above it"
    document = edited(BRIEF, f"{pasted}\n\n{BRIEF.text}")
    assert shape(document) == [(None, None, False), (None, None, True), *shape(BRIEF)]
    assert before_the_call(document).endswith("under the statute,")


def test_a_call_stays_between_edits_on_both_sides():
    text = BRIEF.text.replace("The deputies", "Both deputies").replace("is too", "is not")
    assert before_the_call(edited(BRIEF, text)).endswith("under the statute,")


def test_another_draft_inherits_nothing():
    document = edited(BRIEF, "\n\n".join(f"Sentence {word} is new." for word in "abcdef"))
    assert (set(shape(document)), document.unread) == ({(None, None, False)}, None)


def test_a_text_file_keeps_its_pages_in_an_editor():
    document = editable(parse_document(b"One is here.\r\n\r\n\fTwo is here.", "brief.txt"))
    assert [p.page for p in edited(document, f" {document.text}").paragraphs] == [1, 2]


def test_a_matter_of_format_1_opens_whole(tmp_path):
    fields = {
        "law": "echr",
        "text": CALLER,
        "choices": {"8": "accepted"},
        "marks": {"8": [[4, 12]]},
        "claim": "A claim.",
        "rule": "A rule.",
        "allegations_true": True,
    }
    (tmp_path / "old.pincite").write_text(json.dumps({"format": 1} | fields))
    Matter.open(tmp_path / "old.pincite").save(tmp_path / "new.pincite")
    assert json.loads((tmp_path / "new.pincite").read_bytes()).items() >= ({"format": 2} | fields).items()


@pytest.mark.parametrize("text", ["Short.", f"Longer. {BRIEF.text}"])
def test_a_draft_that_another_program_changed_opens_without_its_structure(tmp_path, text):
    Matter(text=text, structure=Structure.of(BRIEF)).save(tmp_path / "m.pincite")
    draft = read_draft(tmp_path / "m.pincite", "us")
    assert (draft.matter.text, draft.document) == (text, None)
    assert "block quotations are lost" in draft.warning
