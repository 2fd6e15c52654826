"""What an explanation is about."""

from dataclasses import dataclass

import numpy as np

from pincite.common.memo import Memo
from pincite.errors import InputError
from pincite.law.draft import Draft
from pincite.law.finding import provision_id
from pincite.suggesting.suggester import Suggester
from pincite.suggesting.word_parts import WordParts
from pincite.text.terms import WORD, Floats
from pincite.text.words import without_words


@dataclass(frozen=True, repr=False)
class Subject:
    """A draft and a provision, as something that can be asked again with words deleted."""

    suggester: Suggester
    draft: Draft
    provision: str
    parts: WordParts
    memo: Memo

    @classmethod
    def of(cls, suggester: Suggester, text: str, provision: str, memo: Memo) -> "Subject":
        """Raises `InputError` if the provision is not among the candidates for the text."""
        draft = Draft.read(text)
        provision = provision_id(provision)
        parts = suggester.ranker.word_parts(draft, provision, memo)
        if parts is None:
            raise InputError("That provision is not among the candidates for this text, so no word drove it.")
        return cls(suggester, draft, provision, parts, memo)

    def predict(self, masks: np.ndarray) -> Floats:
        """Return the provision's confidence for each mask of the words to keep."""
        texts = (without_words(self.draft.text, self.parts.spans, keep) for keep in masks)
        return np.array([self._confidence(text) if WORD.search(text) else 0 for text in texts], dtype=np.float32)

    def _confidence(self, text: str) -> float:
        # Paragraphs that lost no word are not encoded again, and what is made for this text is not kept.
        return self.suggester.ranker.confidence(Draft.read(text), self.provision, self.memo.copy())
