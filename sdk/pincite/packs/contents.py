"""Store and load what was trained. Arrays are plain NumPy and the rest is JSON: nothing is pickled."""

import json
import lzma
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pincite.law.cases.records import Case
from pincite.law.records import without_footnote_links
from pincite.packs.index import Prototypes, SectionIndex, TermTable, unit
from pincite.packs.manifest import ARRAYS, CATALOGUE, damaged
from pincite.text.terms import Floats, Vocabulary

_VECTOR_LEVELS = 63


@dataclass(frozen=True)
class Contents:
    index: SectionIndex
    parameters: Mapping[str, Floats]
    """The small trained models, each under its own prefix, such as "scorer."."""
    projection: Floats
    """From a mean of token vectors to the prototypes' space; the last column is the bias."""
    probes: Floats
    """What torch made of PROBE_TEXTS, for checking the ONNX encoder on each machine."""

    def group(self, prefix: str) -> dict[str, Floats]:
        return {
            name.removeprefix(f"{prefix}."): v for name, v in self.parameters.items() if name.startswith(f"{prefix}.")
        }

    def write(self, folder: Path) -> None:
        index, terms = self.index, self.index.terms
        section_type = np.min_scalar_type(len(index.ids))
        arrays: dict[str, Any] = {
            "projection": self.projection,
            "probes": self.probes,
            "case_counts": index.case_counts,
            "provisions": _bytes(index.provisions),
            "precedents": _bytes(index.precedents.vectors),
            "precedent_starts": index.precedents.starts,
            "precedent_cases": index.precedent_cases,
            "fingerprints": index.fingerprints,
            "examples": _bytes(index.examples.vectors),
            "example_starts": index.examples.starts,
            "outside": _bytes(index.outside),
            "federal_direction": index.federal_direction,
            "term_weights": np.round(terms.vocabulary.weights * 255).astype(np.uint8),
            "term_counts": np.diff(terms.starts).astype(section_type),
            # Differences are small, and so they compress; unsigned sums wrap back to the numbers.
            "term_id_steps": np.diff(terms.vocabulary.ids, prepend=np.uint32(0)),
            "term_section_steps": np.diff(terms.sections, prepend=0).astype(section_type),
            "term_codes": terms.codes.T.copy(),
            "term_scales": terms.scales,
        }
        arrays |= self.parameters
        np.savez_compressed(folder / ARRAYS, **arrays)
        catalogue = {
            "code": sorted(index.code),
            "ids": index.ids,
            "headings": index.headings,
            "key_terms": index.key_terms,
            "cases": [case.model_dump(exclude_defaults=True) for case in index.cases],
        }
        (folder / CATALOGUE).write_bytes(lzma.compress(json.dumps(catalogue).encode()))

    @classmethod
    def read(cls, folder: Path) -> "Contents":
        try:
            with np.load(folder / ARRAYS, allow_pickle=False) as file:
                return cls._of(dict(file), json.loads(lzma.decompress((folder / CATALOGUE).read_bytes())))
        except (OSError, ValueError, KeyError, TypeError, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise damaged(folder, "its arrays or its catalogue cannot be read") from error

    @classmethod
    def _of(cls, arrays: dict[str, Any], catalogue: dict[str, Any]) -> "Contents":
        def summed(name: str) -> Any:
            return np.cumsum(arrays[name], dtype=arrays[name].dtype)

        terms = TermTable(
            Vocabulary(summed("term_id_steps"), arrays["term_weights"].astype(np.float32) / 255),
            np.append(0, np.cumsum(arrays["term_counts"], dtype=np.int64)),
            summed("term_section_steps").astype(np.int32),
            arrays["term_codes"].T.copy(),
            arrays["term_scales"],
        )
        index = SectionIndex(
            code=frozenset(catalogue["code"]),
            ids=catalogue["ids"],
            headings=[without_footnote_links(heading) for heading in catalogue["headings"]],
            case_counts=arrays["case_counts"],
            provisions=unit(arrays["provisions"]),
            precedents=Prototypes(unit(arrays["precedents"]), arrays["precedent_starts"]),
            precedent_cases=arrays["precedent_cases"],
            fingerprints=arrays["fingerprints"],
            key_terms=catalogue["key_terms"],
            cases=[Case(**case) for case in catalogue["cases"]],
            examples=Prototypes(unit(arrays["examples"]), arrays["example_starts"]),
            outside=unit(arrays["outside"]),
            federal_direction=arrays["federal_direction"],
            terms=terms,
        )
        parameters = {name: value for name, value in arrays.items() if "." in name}
        return cls(index, parameters, arrays["projection"], arrays["probes"])


def grouped(**groups: Mapping[str, Floats]) -> dict[str, Floats]:
    return {f"{prefix}.{name}": value for prefix, group in groups.items() for name, value in group.items()}


def _bytes(vectors: Floats) -> np.ndarray:
    """A unit vector needs no scale: it is made unit again on loading."""
    largest = np.maximum(np.abs(vectors).max(1, keepdims=True), 1e-12)
    return np.asarray(np.round(vectors / largest * _VECTOR_LEVELS), dtype=np.int8)
