"""Drive the app with Pilot."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from pincite_tui.app import PinciteApp
from pincite_tui.settings import Settings


def screen(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, words):
    try:
        async with asyncio.timeout(60):
            while pilot.app.is_running and words not in screen(pilot.app):
                await pilot.pause(0.03)
    except TimeoutError:
        raise AssertionError(f"{words!r} never showed:\n{screen(pilot.app)}") from None


async def settled(pilot):
    async with asyncio.timeout(60):
        await pilot.pause()
        while pilot.app.jobs.running or not pilot.app.desk.findings:
            await pilot.pause(0.03)
        await pilot.pause()


async def paste(pilot, text):
    pilot.app.editor.focus()
    await pilot.press("ctrl+a")
    pilot.app.post_message(events.Paste(text))
    await pilot.pause()


async def enter(pilot, text):
    """Into the focused box, in place of what it holds."""
    await pilot.pause()
    pilot.app.focused.value = str(text)
    await pilot.press("enter")


def lit(app, kind):
    lines = app.editor.document.lines
    return [
        lines[row][start:end]
        for row, spans in sorted(app.editor._lit.items())
        for start, end, own in spans
        if own == kind
    ]


@asynccontextmanager
async def opened(pincite, text=None, size=(160, 50), **packs):
    """The app of a user who has been here before, with `text` pasted and analyzed."""
    if Settings.read() is None:
        Settings().write()
    app = PinciteApp(lambda name, _: packs.get(name, pincite))
    async with app.run_test(size=size, notifications=True) as pilot:
        if text is not None:
            await paste(pilot, text)
        await settled(pilot)
        yield pilot
