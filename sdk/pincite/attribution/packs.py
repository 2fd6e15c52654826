"""Gradient and attention methods for a pack, on a torch copy of its encoder."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pincite.attribution.gradients import Tokens, by_gradient, inner_states
from pincite.attribution.methods import Attributor
from pincite.attribution.subject import Subject
from pincite.common.progress import Progress
from pincite.errors import PackError
from pincite.packs.manifest import Manifest
from pincite.packs.torch_models import adapted_model, published_folder
from pincite.text.terms import Floats
from pincite.text.words import word_spans


def attribute_pack(subject: Subject, method: str, samples: int, seed: int, progress: Progress) -> Floats:
    count = len(subject.parts.spans)
    return Attributor(count, subject.predict, partial(_from_inside, subject), samples, seed, progress).scores(method)


@lru_cache(maxsize=1)
def _encoder(folder: Path) -> Any:
    manifest = Manifest.read(folder)
    base = published_folder(manifest.base) if manifest.form == "starter" else None
    if base is None:
        raise PackError("This view needs a starter pack: a self-contained one holds no weights that torch can read.")
    return adapted_model(base, "ranker", folder).requires_grad_(False)


def _from_inside(subject: Subject, method: str) -> Floats:
    """Word evidence is linear, and so is its own attribution. The encoder's share is found by the method."""
    pack, parts = subject.suggester.pack, subject.parts
    model, projection = _encoder(pack.folder), torch.tensor(pack.contents.projection)
    places = {span: place for place, span in enumerate(parts.spans)}
    scores = np.zeros_like(parts.by_wording) if method == "attention" else parts.by_wording.copy()
    for passage, direction in parts.directions:
        tokens = Tokens(pack.encoder.windows.of(passage.text), pack.encoder.windows.spans(passage.text))
        attention, vectors = inner_states(model, tokens)
        values = attention[:, 0]
        if method != "attention":
            sums = [
                torch.tensor(own.sum(0)) for own in np.split(vectors, np.cumsum(list(map(len, tokens.windows)))[:-1])
            ]
            readouts = [_cosine(sum(sums) - own, len(vectors), projection, torch.tensor(direction)) for own in sums]
            values = by_gradient(method, model, tokens, readouts)
        words = word_spans(passage.text)
        scores[[places[passage.original(*span)] for span in words]] += tokens.by_word(values, words)
    return scores


def _cosine(other_windows: Tensor, count: int, projection: Tensor, direction: Tensor) -> Callable[[Any], Tensor]:
    def readout(output: Any) -> Tensor:
        mean = (output.last_hidden_state.sum(1) + other_windows) / count
        return torch.nn.functional.normalize(mean @ projection[:, :-1].T + projection[:, -1]) @ direction

    return readout
