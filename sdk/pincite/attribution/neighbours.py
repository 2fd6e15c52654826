"""The features that a word takes from the words round it."""

import numpy as np

_REACH = 2


def neighbour_rows(features: np.ndarray) -> list[np.ndarray]:
    """For each word, the rows of the two words before it and the two after, with zeros past the text's ends."""
    padded = np.pad(features, ((_REACH, _REACH), (0, 0)))
    starts = [start for start in range(2 * _REACH + 1) if start != _REACH]
    return [padded[start : start + len(features)] for start in starts]
