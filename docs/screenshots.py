"""Make the README's screenshots from Pincite's own examples, with no library: python docs/screenshots.py"""

import asyncio
import re
from pathlib import Path
from unittest.mock import patch

from pincite import Pincite
from pincite_tui.app import PinciteApp, actions, jobs
from pincite_tui.app.examples import examples
from pincite_tui.settings import Settings

SHOTS = {"suggestions": ("Debt collection", "alt+2"), "irac": ("Detention after a protest", "f4")}


async def main() -> None:
    for name, (title, key) in SHOTS.items():
        example = next(example for example in examples() if example.title == title)
        app = PinciteApp(lambda law, _: Pincite.load(law, library=False), law=example.law)
        async with app.run_test(size=(130, 40)) as pilot:
            actions.show_example(app.workbench, example)
            app.workbench.editor.move_cursor((0, 0))
            await pilot.press(key)
            while jobs.running(app) or not app.session.findings:
                await pilot.pause(0.2)
            await pilot.pause(0.5)
            # Without its web fonts, so that opening it asks no server for anything.
            picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
        (Path(__file__).with_name("images") / f"{name}.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    with patch.object(Settings, "read", return_value=Settings()):
        asyncio.run(main())
