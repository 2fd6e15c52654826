"""Read the labels that follow a provision's number in a citation, such as "(a)(2)"."""

import re

from pincite.law.subdivisions import label_of, path_of

Path = tuple[str, ...]

_LABEL = r"\d{1,3}[A-Za-z]?|[a-z]|[A-Z]|(?P<twice>[a-zA-Z])(?P=twice){1,2}|[ivxl]{2,6}|[IVXL]{2,6}"
_NOT_A_LABEL = r"(?:sic|note|same|West|Supp|[A-Z]{3,4}|\d{4})\)"  # a word, an act's initials or a year
# Any short label that touches the number is meant for a subdivision, even a misprinted one such as "(ab)".
_SUBDIVISION = re.compile(rf"\s?\((?P<label>{_LABEL}|(?<!\s\()(?!{_NOT_A_LABEL})[A-Za-z\d]{{2,4}})\)")
# A label that lost its closing bracket, "§ 1332(z.", or that a stop cuts off from its number, "§ 1332.(z)".
_MISTYPED_SUBDIVISION = re.compile(
    r"\((?P<label>\d{1,2}|[A-Za-z])(?: \)|(?![\w'’-]|[^()]{0,120}\)))|(?<=\d)\.\((?P<after_stop>[a-z])\)"
)
PROSE = re.compile(r"\s+(?!(?:and|or|et)\b)[A-Za-z]")
"""The sentence goes on, and the list does not."""
_LONGEST_LIST_ITEM = 400
_FIRST_ROMAN_DEPTH = 2


def read_labels(text: str, position: int) -> tuple[Path, int]:
    """Return the labels that start at `position`, if any, and where they end."""
    labels: list[str] = []
    while match := _SUBDIVISION.match(text, position) or _mistyped_subdivision(text, position):
        label = match["label"] or match["after_stop"]
        may_number_prose = match[0][0].isspace() and label.isdigit() and PROSE.match(text, match.end())
        if may_number_prose and _is_enumerator(text, match.start() + 1, label):
            break
        labels.append(label)
        position = match.end()
    return tuple(labels), position


def read_sibling(text: str, position: int, last: Path, *, in_list: bool = True) -> tuple[Path, int] | None:
    """Return the path that labels alone mean after the path `last`, and where they end.

    In "§ 523(a)(2), (4)", (4) replaces the deepest subdivision of its own kind.
    """
    path, end = read_labels(text, position)
    if not path:
        return None
    if in_list and len(path) == 1 and PROSE.match(text, end) and _is_enumerator(text, position, path[0]):
        return None
    for depth in reversed(range(len(last))):
        if _same_level(last[depth], path[0], depth):
            return last[:depth] + path, end
    return None


def read_subsection(text: str, position: int, last: str) -> tuple[str, int] | None:
    """Return the subsection that labels alone mean after the subsection `last`, as in "Id. at (z)", and their end."""
    path, end = read_labels(text, position)
    if not path:
        return None
    earlier = path_of(last)
    if sibling := read_sibling(text, position, earlier, in_list=False):
        return label_of(sibling[0]), end
    # Letters are the top level; any other new kind of label is below the last one.
    is_top_level = path[0].islower() and not _is_roman(path[0])
    return label_of(path if is_top_level else earlier + path), end


def usual_case(subsection: str) -> str:
    """Return a subsection that was set in capitals in the usual order: "(A)(1)(B)(II)" is "(a)(1)(B)(ii)"."""
    labels: list[str] = []
    for label in path_of(subsection):
        is_lower = not labels or labels[-1].isupper()
        labels.append(label.lower() if is_lower and label.isalpha() else label)
    return label_of(labels)


def _mistyped_subdivision(text: str, position: int) -> re.Match[str] | None:
    touches_number = text[position - 1].isalnum() or text[position - 1] == ")"
    return _MISTYPED_SUBDIVISION.match(text, position) if touches_number else None


def _same_level(old: str, new: str, depth: int) -> bool:
    if old[0].isdigit() or new[0].isdigit():
        return old[0].isdigit() and new[0].isdigit()
    if old.islower() != new.islower():
        return False
    if depth >= _FIRST_ROMAN_DEPTH and _is_roman(old):
        return _is_roman(new)
    return True


def _is_roman(label: str) -> bool:
    return not label.lower().strip("ivx")


def _is_enumerator(text: str, position: int, label: str) -> bool:
    """Whether "(2)" goes on with a list in the prose: "(1) a claim under § 1692e(5), and (2) a claim ..."."""
    if label == "1":
        return True
    if len(label) > 1:
        return False
    previous = re.escape(chr(ord(label) - 1))
    before = text[max(position - _LONGEST_LIST_ITEM, 0) : position]
    return re.search(rf"(?:^|\s)\({previous}\)\s", before) is not None
