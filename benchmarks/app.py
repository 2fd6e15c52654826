"""How quickly the app draws, answers and takes keystrokes, in a real pseudo-terminal. Needs Linux or macOS."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from statistics import median

from common import labelled, library, parser, row
from pincite_tui.app.workbench import PAUSE_SECONDS
from pincite_tui.settings import Settings

KEYS = "ĀĒĪŌŪĂĔĬŎŬĄĘĮŲĆĈĊČĎĐ"


class Terminal:
    def __init__(self, arguments: list[str]) -> None:
        self._end, other = pty.openpty()
        fcntl.ioctl(other, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 160, 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "pincite_tui", *arguments], stdin=other, stdout=other, stderr=other
        )

    def send(self, text: str) -> float:
        data = text.encode()
        while data:
            readable, writable, _ = select.select([self._end], [self._end], [])
            if writable:
                written = os.write(self._end, data[:1024])
                data = data[written:]
            if readable and data:
                os.read(self._end, 1 << 16)
        return time.perf_counter()

    def paste(self, text: str) -> float:
        return self.send(f"\x01\x1b[200~{text}\x1b[201~")

    def wait(self, words: str, seconds: float = 120) -> float:
        seen, deadline = b"", time.perf_counter() + seconds
        while (
            words.encode() not in seen and select.select([self._end], [], [], max(deadline - time.perf_counter(), 0))[0]
        ):
            seen = seen[-100:] + os.read(self._end, 1 << 16)
        return time.perf_counter()

    def rest(self, seconds: float) -> None:
        self.wait("\0never", seconds)


def main() -> None:
    options = parser(__doc__).parse_args()
    if Settings.read() is None:
        sys.exit("Open the app once first, so that it has no welcome screen to show.")
    texts = [item.text.split() for item in labelled(options.data / "us/passages-dev.jsonl")]
    passages = [" ".join(words[:200]) for words in texts if len(words) >= 200]
    terminal = Terminal(["--law", "us", "--library", str(library(options))])
    try:
        row("first frame", f"{terminal.wait('County deputies') - terminal.started:.2f} s")
        terminal.wait("█")
        waits = []
        for passage in passages[::3][:10]:
            terminal.rest(1)
            pasted = terminal.paste(passage)
            waits.append(terminal.wait("░") - pasted - PAUSE_SECONDS)
        row("results after the pause, 200 words", f"median {median(waits):.2f} s, longest {max(waits):.2f} s")
        terminal.paste("\r\r".join(" ".join(words) for words in texts)[:200_000])
        terminal.wait("Analyzing")
        waits = []
        for number, key in enumerate(KEYS):
            terminal.rest(PAUSE_SECONDS + 0.04 * (number + 1))  # each key meets the analysis at a later stage
            pressed = terminal.send(key)
            waits.append(terminal.wait(key) - pressed)
        row(
            "a keystroke while 200 KB is analyzed",
            f"median {1000 * median(waits):.0f} ms, longest {1000 * max(waits):.0f} ms",
        )
    finally:
        terminal.process.kill()


if __name__ == "__main__":
    main()
