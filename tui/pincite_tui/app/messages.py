"""What workers post. They never touch a widget. No message has a repr: Textual logs them."""

from dataclasses import dataclass

from textual.message import Message

from pincite import Analysis, Pincite


@dataclass(repr=False)
class Progressed(Message):
    step: str
    done: int
    total: int


@dataclass(repr=False)
class Loaded(Message):
    pincite: Pincite


@dataclass(repr=False)
class LoadFailed(Message):
    reason: str


@dataclass(repr=False)
class Analyzed(Message):
    request: int
    analysis: Analysis


@dataclass(repr=False)
class AnalysisFailed(Message):
    request: int
    reason: str
