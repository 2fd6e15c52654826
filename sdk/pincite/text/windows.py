"""Split text into the token windows that an encoder can read, leaving nothing out."""

from math import ceil

from tokenizers import Tokenizer


class Windows:
    """Cuts texts into windows of at most `size` tokens, each between the tokenizer's special tokens."""

    def __init__(self, tokenizer: Tokenizer, size: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # Encoding one letter shows which special tokens stand before and after a text.
        framed = tokenizer.encode("a")
        first = framed.special_tokens_mask.index(0)
        last = len(framed.ids) - framed.special_tokens_mask[::-1].index(0)
        self._opening: list[int] = framed.ids[:first]
        self._closing: list[int] = framed.ids[last:]
        self._room = size - len(self._opening) - len(self._closing)
        self._tokenizer = tokenizer

    def of(self, text: str) -> list[list[int]]:
        """Windows of about equal length, so that the last is not a scrap without context."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [self._opening + ids[part] + self._closing for part in self._parts(len(ids))]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each token of each window stands in the text. A special token stands nowhere."""
        offsets = self._tokenizer.encode(text, add_special_tokens=False).offsets
        opening = [(0, 0)] * len(self._opening)
        closing = [(0, 0)] * len(self._closing)
        return [span for part in self._parts(len(offsets)) for span in opening + offsets[part] + closing]

    def _parts(self, tokens: int) -> list[slice]:
        count = max(ceil(tokens / self._room), 1)
        return [slice(tokens * index // count, tokens * (index + 1) // count) for index in range(count)]
