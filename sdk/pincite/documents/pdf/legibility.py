"""Tell text from the gibberish that a font with a broken character map gives."""

import re
import unicodedata
from itertools import groupby, pairwise

from pincite.documents.document import without_calls
from pincite.documents.pdf.glyphs import UNKNOWN
from pincite.documents.pdf.page import Line

# The letters that commonly follow each letter: 98.5% of the pairs in court opinions, and a few more for
# Spanish, French and German. Text in a cipher has another pair about every second letter.
_FOLLOWERS = {
    "a": "bcdefghijklmnpqrstuvwxyz",
    "b": "aeijlorstuy",
    "c": "acehikloqrstuy",
    "d": "adegilmorsuvy",
    "e": "abcdefghijklmnopqrstuvwxyz",
    "f": "aefilortuy",
    "g": "aeghilnorsu",
    "h": "aeilmnortuy",
    "i": "abcdefgjklmnopqrstvxz",
    "j": "aeiou",
    "k": "aeilnosu",
    "l": "adefgilmostuvy",
    "m": "abceimopsu",
    "n": "acdefghijklmnorstuvyz",
    "o": "abcdefghijklmnoprstuvwy",
    "p": "aehiloprstu",
    "q": "u",
    "r": "abcdefgiklmnoprstuvy",
    "s": "acdefhiklmopstuwy",
    "t": "acehilmorstuwyz",
    "u": "abcdefgilmnoprstvy",
    "v": "aeio",
    "w": "aehinors",
    "x": "aceipt",
    "y": "aeimops",
    "z": "aeiou",
}
_LETTERS = re.compile(r"[A-Za-z]{2,}")
_FIGURE = re.compile(r"[(\[]?[-+−±<>#*$€£]{0,2}\(?\d[\d,.:/–-]*[%)\],.;:*]*")
_CODE = re.compile(r"[(#]?(?=.*\d\d)[A-Za-z0-9]+(?:[-–:/.#_()]+[A-Za-z0-9]+)*[).,;]*")
_ADDRESS = re.compile(r"://|www\.|\w@\w+\.\w")
_RULE = re.compile(r"(.)\1{2,}")
_ODD_SYMBOL = re.compile(r"[!#$%&*+<=>?@\\^`{|}~\"]")
_PUNCTUATION = "\"'“”‘’()[].,;:!?*"

_FEWEST_CHARACTERS = 20
_FEWEST_LINES = 2


def gibberish_lines(lines: list[Line]) -> set[Line]:
    """The lines that cannot be read: all of the page, or a stretch that is set in a broken font."""
    texts = {line: without_calls(line.text) for line in lines}
    total = {line: len(text.replace(" ", "")) for line, text in texts.items()}
    garbled = {line: sum(len(word) for word in text.split() if _is_garbled(word)) for line, text in texts.items()}
    page_garbled = sum(garbled.values())
    if page_garbled >= _FEWEST_CHARACTERS and 2 * page_garbled > sum(total.values()):
        return set(lines)
    found = set()
    for is_garbled, group in groupby(lines, key=lambda line: 2 * garbled[line] > total[line]):
        stretch = list(group)
        # One odd line is more likely a formula, a key or a row of abbreviations.
        if is_garbled and sum(garbled[line] >= _FEWEST_CHARACTERS for line in stretch) >= _FEWEST_LINES:
            found.update(stretch)
    return found


def _is_garbled(word: str) -> bool:
    if 3 * word.count(UNKNOWN) >= len(word):
        return True
    word = _RULE.sub(r"\1", word)
    if len(word) == 1 or _FIGURE.fullmatch(word) or _CODE.fullmatch(word) or _ADDRESS.search(word):
        return False
    core = word.strip(_PUNCTUATION)
    if _ODD_SYMBOL.search(core):
        return True
    if not core.isascii():
        if _is_mostly_accents_and_signs(core):
            return True
        core = unicodedata.normalize("NFKD", core).encode("ascii", "ignore").decode()
    pairs = [pair for letters in _LETTERS.findall(core) for pair in pairwise(letters)]
    odd_pairs = sum(_is_odd_pair(*pair) for pair in pairs)
    return odd_pairs > 0 and 3 * odd_pairs >= len(pairs)


def _is_odd_pair(first: str, second: str) -> bool:
    return (first.islower() and second.isupper()) or second.lower() not in _FOLLOWERS[first.lower()]


def _is_mostly_accents_and_signs(word: str) -> bool:
    """Glyph numbers that are taken for letters fall among these. Other alphabets, such as Greek, come after."""
    count = sum("\xa1" <= character < "\u0370" and character not in "§¶" for character in word)
    return len(word) > 2 and 3 * count >= 2 * len(word)
