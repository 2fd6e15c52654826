"""Read reasoning problems: Pincite's JSON Lines, SARA, LegalBench, ContractNLI and COLIEE's format."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from lxml import etree
from pydantic import Field, ValidationError

from pincite.common.archives import XML_OPTIONS, xml_errors, xml_root
from pincite.common.decoding import decode
from pincite.common.json_lines import Required, Row, describe, read_rows
from pincite.errors import InputError

Label = Literal["supported", "contradicted", "undetermined"]
"""The verdict that a problem should get."""

MAX_FILE_BYTES = 200_000_000
LEGALBENCH_RULE = "rule_description_prompt.txt"

_VERDICTS: dict[str, Label] = {
    **dict.fromkeys(("entailment", "yes", "y", "true"), "supported"),
    **dict.fromkeys(("contradiction", "no", "n", "false"), "contradicted"),
    "notmentioned": "undetermined",
}


class Problem(Row):
    """A question for `Pincite.reason`, with its right answer."""

    facts: str = ""
    rule: str | None = None
    provision: str | None = None
    claim: str = ""
    verdict: Label
    evidence: tuple[tuple[int, int], ...] = ()
    """Spans that people marked, in the facts or, where there are none, in the rule."""


class _Annotation(Row):
    choice: Literal["Entailment", "Contradiction", "NotMentioned"]
    spans: tuple[int, ...]


class _Annotations(Row):
    annotations: dict[str, _Annotation]


class _Agreement(Row):
    text: Required
    spans: tuple[tuple[int, int], ...]
    annotation_sets: Annotated[tuple[_Annotations, ...], Field(min_length=1)]


class _Hypothesis(Row):
    hypothesis: Required


class _ContractNli(Row):
    documents: tuple[_Agreement, ...]
    labels: dict[str, _Hypothesis]


def read_problems(path: Path) -> list[Problem]:
    """Read a file in any of the formats. A LegalBench task's folder stands for its test file."""
    if path.is_dir():
        path = path / "test.tsv"
    readers = {".tsv": _table, ".json": _contracts, ".xml": _coliee}
    reader = readers.get(path.suffix.lower())
    try:
        if reader and path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
        problems = list(reader(path) if reader else read_rows(path, Problem))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    if not problems:
        raise InputError(f"{path} holds no labelled problem.")
    return problems


def _table(path: Path) -> Iterator[Problem]:
    for number, row in enumerate(_tsv_rows(path), start=2):
        label = row.get("label", row.get("answer", "")).strip().lower()
        is_blank = not any(value.strip() for value in row.values())
        if is_blank or label.startswith("$"):  # SARA also asks for sums, which is another task
            continue
        has_known_columns = "text" in row or row.keys() >= {"statute", "description", "question"}
        if label not in _VERDICTS or not has_known_columns:
            raise InputError(
                f"{path}, row {number}: not a labelled row of SARA or LegalBench, with tabs between fields."
            )
        if "statute" in row:
            rule = re.sub(r" *<br> *", "\n", row["statute"]).strip()
            yield Problem(facts=row["description"], rule=rule, claim=row["question"], verdict=_VERDICTS[label])
        else:
            rule = _legalbench_rule(path.with_name(LEGALBENCH_RULE))
            yield Problem(facts=row["text"], rule=rule, verdict=_VERDICTS[label])


def _tsv_rows(path: Path) -> list[dict[str, str]]:
    """Each row, by its columns' names in lower case."""
    text = decode(path.read_bytes(), str(path))
    table = csv.DictReader(io.StringIO(text, newline=""), delimiter="\t", restval="")
    rows = []
    try:
        for row in table:
            rows.append({name.strip().lower(): value for name, value in row.items() if name})
    except csv.Error as error:
        raise InputError(f"{path}, line {table.line_num}: {error}.") from None
    return rows


def _legalbench_rule(prompt_file: Path) -> str:
    """The prompt goes on to tell a language model what to do, which is no part of the rule."""
    prompt = decode(prompt_file.read_bytes(), str(prompt_file))
    rule, *_ = re.split(r"Q:|\bDetermine ", prompt)
    return rule.strip()


def _contracts(path: Path) -> Iterator[Problem]:
    try:
        data = _ContractNli.model_validate_json(path.read_bytes().decode("utf-8-sig"))
        for agreement in data.documents:
            for key, marked in agreement.annotation_sets[0].annotations.items():
                yield Problem(
                    rule=agreement.text,
                    claim=data.labels[key].hypothesis,
                    verdict=_VERDICTS[marked.choice.lower()],
                    evidence=tuple(agreement.spans[index] for index in marked.spans),
                )
    except ValidationError as error:
        raise InputError(f"{path} is not in ContractNLI's format: {describe(error)}.") from None
    except (KeyError, IndexError, UnicodeError):
        raise InputError(f"{path} is not UTF-8, or names a hypothesis or a span that it does not have.") from None


def _coliee(path: Path) -> Iterator[Problem]:
    with path.open("rb") as file, xml_errors(str(path)):
        xml_root(file, str(path))
        pairs = list(etree.parse(file, etree.XMLParser(**XML_OPTIONS)).iter("{*}pair"))
    for pair in pairs:
        articles = pair.findtext("{*}t1", "").strip()
        hypothesis = pair.findtext("{*}t2", "").strip()
        label = (pair.get("label") or "").strip().lower()
        if label not in _VERDICTS or not articles or not hypothesis:
            raise InputError(f"{path}, line {pair.sourceline}: a pair needs a label of Y or N, a t1 and a t2.")
        yield Problem(rule=articles, claim=hypothesis, verdict=_VERDICTS[label])
