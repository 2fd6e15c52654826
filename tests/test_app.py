import asyncio
import threading

import pytest
from textual import events
from textual.widgets import OptionList, TextArea

from pincite import PackError
from pincite_tui.app import PinciteApp
from pincite_tui.app.results import Ranking
from samples import BEES, COLLECTION, RECIPE


def screen(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, words):
    async with asyncio.timeout(30):
        while pilot.app.is_running and words not in screen(pilot.app):
            await pilot.pause(0.05)


async def paste(pilot, text):
    await pilot.press("ctrl+a")
    pilot.app.post_message(events.Paste(text))
    await pilot.pause()


async def test_the_first_screen_analyzes_an_example_at_80_by_24(alone):
    async with PinciteApp(lambda _: alone).run_test(size=(80, 24)) as pilot:
        await until(pilot, "Key terms")
        case = pilot.app.analysis.suggestions[0].precedents[0]
        assert all(
            words in screen(pilot.app)
            for words in ("County deputies", "1. 42 U.S.C. § 1983", case.name[:20], "Later history")
        )


async def test_a_paste_replaces_the_example_and_a_choice_shows_its_provision(with_library):
    async with PinciteApp(lambda _: with_library).run_test(size=(150, 45)) as pilot:
        await until(pilot, "§ 1983")
        pilot.app.post_message(events.Paste(COLLECTION))
        await until(pilot, "§ 1692e(4)")
        assert pilot.app.query_one(TextArea).text == COLLECTION
        place = [s.provision.id for s in pilot.app.analysis.suggestions].index("15 U.S.C. § 1692e")
        await pilot.press("tab", *["down"] * place)
        await pilot.click("#--content-tab-provision-tab")
        await until(pilot, "(4) Telling the consumer")
        assert "as of 2025-06-01" in screen(pilot.app)


async def test_markup_is_shown_as_typed_and_escape_codes_are_dropped(with_library):
    async with PinciteApp(lambda _: with_library).run_test(size=(240, 45)) as pilot:
        await paste(pilot, f"[t]he court [/] that [b \x1b[31m\x00{BEES}")
        await until(pilot, "[sic] and lost [/]")
        assert "[t]he court [/] that [b A beekeeper" in screen(pilot.app)


async def test_abstention_empty_text_and_hiding_procedure(alone):
    async with PinciteApp(lambda _: alone).run_test(size=(150, 45)) as pilot:
        await paste(pilot, RECIPE)
        await until(pilot, "Pincite does not know")
        assert "Key terms" not in screen(pilot.app)
        await paste(pilot, "We have jurisdiction over this appeal from a final decision of the district court.")
        await until(pilot, "[procedural]")
        await pilot.press("f3")
        await until(pilot, "procedural provisions hidden")
        assert "[procedural]" not in screen(pilot.app)
        await pilot.press("ctrl+a", "delete")
        await until(pilot, "│ Paste or type a passage.  ")
        await pilot.pause(0.6)
        assert pilot.app.query_one(OptionList).option_count == 0


class Held:
    """Holds back the first analysis until it is released."""

    def __init__(self, pincite):
        self.pincite, self.library, self.release, self.calls = pincite, None, threading.Event(), 0

    def analyze(self, text, **_):
        self.calls += 1
        if self.calls == 1:
            self.release.wait(60)
        return self.pincite.analyze(text)


async def test_typing_goes_on_during_analysis_and_a_stale_result_is_dropped(alone):
    held = Held(alone)
    async with PinciteApp(lambda _: held).run_test(size=(150, 45)) as pilot:
        await until(pilot, "Analyzing")
        await paste(pilot, COLLECTION)
        await until(pilot, "§ 1692")
        held.release.set()
        await pilot.pause(0.5)
        assert "§ 1692" in pilot.app.analysis.suggestions[0].provision.id


async def test_a_failed_load_is_a_message_and_can_be_retried(alone):
    outcomes = [PackError("Cannot download [the] model."), alone]

    def load(_):
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    async with PinciteApp(load).run_test(size=(150, 45)) as pilot:
        await until(pilot, "Cannot download [the] model.")
        await pilot.press("ctrl+r")
        await until(pilot, "§ 1983")


async def test_a_crash_does_not_print_the_draft(alone, monkeypatch, capsys):
    def crash(self, analysis):
        raise ValueError(self.app.query_one(TextArea).text)

    monkeypatch.setattr(Ranking, "show", crash)
    with pytest.raises(ValueError, match="deputies"):
        async with PinciteApp(lambda _: alone).run_test() as pilot:
            await pilot.app._exception_event.wait()
    printed = "".join(capsys.readouterr())
    assert ("ValueError" in printed, "deputies" in printed) == (True, False)
