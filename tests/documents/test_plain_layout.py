import pytest

from pincite.documents import parse_document

WRAPPED = "The fee statute is plain, and it has been applied by every court that\nhas considered the question"
FIRST = "the court, in its discretion, may allow the losing party, other than"
SECOND = "the United States, a generous fee as part of the costs"
QUOTED = f"{FIRST} {SECOND}"
CITATION = "42 U.S.C. § 1988(b)."
PROSE = "The plaintiff says that the deputies entered her home without any warrant at all that night."


def set_off(text):
    document = parse_document(text.encode(), "brief.txt")
    return [" ".join(document.text[p.start : p.end].split()) for p in document.paragraphs if p.set_off]


@pytest.mark.parametrize("indent", ["\t", "\t\t", "    ", " " * 10, " \t", "\xa0" * 5])
@pytest.mark.parametrize(
    "layout",
    [
        "{lead}.\n\n{i}{first}\n{i}{second}\n\n{cite}",
        "{lead}.\r\n\r\n{i}{first}\r\n{i}{second}\r\n\r\n{cite}",
        "{lead}:\n{i}{first}\n{i}{second}\n{cite}",
        "{lead} and says that\n\n{i}{first}\n{i}{second}\n\n{cite}",
        "It is plain.\n\n{i}{first} {second}\n\n{cite}",
        "It provides that\n\n{i}{first} {second}\n\n{cite}",
        "{lead}:\n\n{i}{first}\n\f{i}{second}\n\n{cite}",
    ],
)
def test_a_block_by_tab_or_spaces_on_one_line_or_several(layout, indent):
    assert set_off(layout.format(lead=WRAPPED, first=FIRST, second=SECOND, cite=CITATION, i=indent)) == [QUOTED]


def test_a_block_among_paragraphs_whose_first_lines_are_indented():
    text = f"\t{PROSE}\n\n\t{PROSE}\n\n\t\t{PROSE}\n\nId. at 5.\n\n\t{PROSE}\n"
    assert set_off(text) == [PROSE]


@pytest.mark.parametrize(
    "text",
    [
        f"ARGUMENT\n\n\t{PROSE}\n\n\t{PROSE}\n\n{CITATION}",
        f"Dear Ms. Roe:\n\n\t{PROSE}\n\nSincerely,\nJo Poe",
        f"{PROSE}\n\n\t{PROSE}\n\n{PROSE}",
        f"{PROSE}\n\n{PROSE}\n\n{' ' * 20}v.\n\n{PROSE}",
        f"     {WRAPPED}.\n\n     She was never charged with it.\n\n     {WRAPPED}.",
        f"    {WRAPPED}.".replace("\n", "\n    ") + f"\n\n    {PROSE}",
        f"{WRAPPED}.\n\n1.  {FIRST}\n    {FIRST}\n    {SECOND}.",
        f"{WRAPPED}:\n\n    - {FIRST};\n\n    - {SECOND}.",
        f"{WRAPPED}.\n\n\t\tRespectfully submitted,\n\n\t\t/s/ Jane Roe\n\t\tcounsel for the plaintiff\n",
        f"{WRAPPED}. I served:\n\n\tJohn Poe, Esq.\n\tOffice of the Attorney\n\t12 Main Street\n\tMarsh, OH 44101",
        f"{WRAPPED}.\n\n{' ' * 44}sworn to before me on this day\n{' ' * 44}by the person named above",
    ],
)
def test_first_lines_lists_signatures_and_addresses_are_not_set_off(text):
    assert set_off(text) == []


@pytest.mark.parametrize("stray", [b"\xe9", b"\x92", b"\xff", b"\x81"])
@pytest.mark.parametrize("text", ["Under § 1983, “any” person’s fee—José’s.", "See § 1983.", "She didn’t go."])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_one_bad_byte_garbles_nothing_else(text, stray, name):
    assert parse_document(text.encode() + b"\n\nCaf" + stray, name).text.startswith(text)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_sound_text_is_left_as_it_is(encoding):
    text = "“CAFÉ” v. SÃO PAULO, §§ 1–2, ¶ 3; ½ of £5; Peña’s «naïve» claim…"
    assert parse_document(text.encode(encoding), "a.txt").text == text
