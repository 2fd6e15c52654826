"""Word a failure for the user without repeating their draft."""

import traceback

from pincite import PinciteError

COULD_NOT_RUN = 2
"""The exit code of any error."""


def describe_fault(error: BaseException) -> str:
    """One line that is safe to show. Only Pincite's own errors and the system's give their message."""
    if isinstance(error, PinciteError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    # Another library's message may quote the draft, so only the kind and the place are given.
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "pincite" in frame.filename] or frames
    place = f" in {ours[-1].name}, line {ours[-1].lineno}" if ours else ""
    return f"Pincite met a fault of its own ({type(error).__name__}{place}). Please report it."
