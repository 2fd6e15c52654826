import os
import threading

import pytest
from textual import events
from textual._xterm_parser import XTermParser

from driving import StandInReader, enter, eventually, opened, settled, until
from files import run, write_docx
from pincite.documents import read_document
from pincite_tui.app.actions import file as file_menu
from pincite_tui.app.matter import Matter
from pincite_tui.app.panes import CiteCheckPane

pytestmark = pytest.mark.usefixtures("own_home")

DRAFT = "A collector threatened my client with jail over a medical bill."


@pytest.fixture
def brief(tmp_path):
    block = run("any true, honest, or misleading representation or means in connection with the collection of any debt")
    body = (
        f'<w:p>{run("The statute is plain.")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
        f'<w:p><w:pPr><w:ind w:left="1440" w:right="1440"/></w:pPr>{block}</w:p>'
        f"<w:p>{run('15 U.S.C. § 1692e.')}</w:p>"
    )
    note = f'<w:footnote w:id="2"><w:p>{run("See 15 U.S.C. § 1692e(99).")}</w:p></w:footnote>'
    return write_docx(tmp_path / "brief.docx", body, note)


async def open_file(pilot, path):
    await pilot.press("ctrl+o")
    await enter(pilot, path)
    await until(pilot, f"{path.name}  F10")
    await settled(pilot)


async def checked(pilot):
    await pilot.press("f5")
    await settled(pilot)
    return findings(pilot.app.query_one(CiteCheckPane).current_report())


def findings(report):
    return report.faults, [(p.place, len(p.citations), len(p.quotations)) for p in report.paragraphs]


async def test_structure_survives_an_edit_and_a_save(with_library, brief, tmp_path):
    expected = findings(with_library.check(read_document(brief)))
    assert expected[0] == 2
    async with opened(with_library) as pilot:
        await open_file(pilot, brief)
        await pilot.press("space")
        assert pilot.app.workbench.editor.text.startswith(" The")
        assert await checked(pilot) == expected
        await pilot.press("ctrl+s")
        await enter(pilot, "client")
        await until(pilot, "Saved in")
    async with opened(with_library) as pilot:
        await open_file(pilot, tmp_path / "client.pincite")
        await pilot.press("space")
        assert await checked(pilot) == expected


def change(path):
    status = path.stat()
    Matter(text=DRAFT.replace("jail", "gaol")).save(path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def link(path):
    path.symlink_to(path.rename(path.with_name("target")))


@pytest.mark.parametrize(
    ("meddle", "reason"),
    [(change, "changed on disk"), (link, "is a link"), (lambda path: path.chmod(0o444), "read-only")],
)
async def test_saving_asks_before_it_could_lose_something(alone, tmp_path, meddle, reason):
    path = tmp_path / "client.pincite"
    Matter(text=DRAFT).save(path)
    async with opened(alone) as pilot:
        await open_file(pilot, path)
        meddle(path)
        theirs = path.read_bytes()
        await pilot.press("x", "ctrl+s")
        await until(pilot, reason)
        await pilot.press("escape")
        assert (path.read_bytes(), pilot.app.session.is_unsaved) == (theirs, True)
        await pilot.press("ctrl+s")
        await pilot.click("#button-1")
        await until(pilot, "Saved in")
        assert Matter.open(path).text == f"x{DRAFT}"
        assert path.is_symlink() == (meddle is link)
        await pilot.press("y", "ctrl+s")
        assert pilot.app.session.is_unsaved == (reason == "read-only")


async def test_export_never_replaces_the_open_brief(alone, brief):
    before = brief.read_bytes()
    brief.with_name("alias.docx").symlink_to(brief)
    async with opened(alone) as pilot:
        await open_file(pilot, brief)
        for name in ("brief", "alias.docx"):
            await pilot.press("ctrl+e")
            await enter(pilot, name)
            await until(pilot, "is the file that you have open")
            await pilot.press("escape")
    assert brief.read_bytes() == before


async def test_quitting_waits_for_a_report(alone, brief, monkeypatch):
    StandInReader.install(monkeypatch)
    go_on = threading.Event()
    check_draft = file_menu.check_draft
    monkeypatch.setattr(file_menu, "check_draft", lambda *arguments: go_on.wait(60) and check_draft(*arguments))
    async with opened(alone) as pilot:
        await open_file(pilot, brief)
        await pilot.press("ctrl+e")
        await enter(pilot, "report.md")
        await pilot.press("ctrl+q")
        await until(pilot, "Wait for the report?")
        await pilot.press("enter")
        assert pilot.app.return_code is None
        go_on.set()
        await eventually(lambda: pilot.app.return_code is not None)
        assert pilot.app.return_code == 0
    assert "1692e" in brief.with_name("report.md").read_text("utf-8")


async def send(pilot, sequence):
    parser = XTermParser()
    for event in [*parser.feed(sequence), *parser.feed("")]:
        if event.key:
            pilot.app.post_message(event)
    await pilot.pause()


async def test_alt_keys_from_an_old_terminal_type_nothing(alone):
    async with opened(alone, DRAFT) as pilot:
        for key, tab in [("1", "provision"), ("2", "cases"), ("3", "why"), ("6", "map"), ("4", "map"), ("x", "map")]:
            pilot.app.workbench.editor.focus().select_all()
            await pilot.pause()
            await send(pilot, f"\x1b{key}")
            assert (pilot.app.workbench.editor.text, pilot.app.workbench.tabs.active) == (DRAFT, f"{tab}-tab")
        await send(pilot, "§")
        assert pilot.app.workbench.editor.text == "§"


@pytest.mark.parametrize("keys", [["f6"], ["f5", "f9"]])
async def test_a_paste_after_new_goes_into_the_draft(alone, keys):
    async with opened(alone) as pilot:
        await pilot.press(*keys, "ctrl+n")
        pilot.app.post_message(events.Paste(DRAFT))
        await until(pilot, "A collector threatened")
        assert pilot.app.workbench.editor.text == DRAFT
