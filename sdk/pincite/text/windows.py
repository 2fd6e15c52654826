"""Split text into the token windows that an encoder can read, leaving nothing out."""

from math import ceil
from pathlib import Path

from tokenizers import Tokenizer


class Windows:
    def __init__(self, tokenizer: Tokenizer, size: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        framed = tokenizer.encode("a")
        first = framed.special_tokens_mask.index(0)
        last = len(framed.ids) - framed.special_tokens_mask[::-1].index(0)
        self._opening: list[int] = framed.ids[:first]
        self._closing: list[int] = framed.ids[last:]
        self._room = size - len(self._opening) - len(self._closing)
        self._tokenizer = tokenizer

    @classmethod
    def from_file(cls, path: Path, size: int) -> "Windows":
        return cls(Tokenizer.from_file(str(path)), size)

    def of(self, text: str) -> list[list[int]]:
        """Windows of about equal length, so that the last is not a scrap without context."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        count = max(ceil(len(ids) / self._room), 1)
        cuts = [len(ids) * index // count for index in range(count + 1)]
        return [self._opening + ids[cuts[i] : cuts[i + 1]] + self._closing for i in range(count)]
