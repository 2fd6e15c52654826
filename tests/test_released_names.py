"""The names, arguments and fields that the manual of version 0.1.0 showed are still there."""

import inspect
from pkgutil import resolve_name
from typing import get_args, get_type_hints

import pytest

import pincite

TOP_LEVEL = """Analysis Citation Explanation InputError Library LibraryError Memo MissingExtraError ModelError PackError
Paragraph Pincite PinciteError Precedent Provision Reasoning Report Research ScoreParts Suggestion Word find_citations
import_files write_report"""

CALLS = {
    "pincite:Pincite.load": "pack library device threads progress",
    "pincite:Pincite.analyze": "text top hide_procedural hide memo",
    "pincite:Pincite.suggest": "texts top",
    "pincite:Pincite.map": "job items",
    "pincite:Pincite.explain": "text provision view alignment seed progress",
    "pincite:Pincite.reason": "facts rule claim provision allegations_true model approach",
    "pincite:Pincite.check": "path",
    "pincite:Research": "text analysis",
    "pincite:write_report": "report path",
    "pincite:find_citations": "text",
    "pincite:import_files": "files library",
    "pincite:Library": "path",
    "pincite:Library.status": "",
    "pincite:Library.provision": "",
    "pincite:Library.subdivisions": "",
    "pincite:Library.decision": "",
    "pincite:Library.__enter__": "",
    "pincite.attribution:TextClassifier.explain": "",
    "pincite.attribution.features:Featurizer": "",
    "pincite.attribution.meta:fit_meta_model": "",
    "pincite.evaluation:evaluate_file": "",
    "pincite.language:ServerModel": "",
    "pincite.language.local:LocalModel": "",
    "pincite.library.fetching:fetch": "parts titles mirror keep library",
    "pincite.library.lookup:look_up": "",
    "pincite.library.lookup:search": "",
    "pincite.training:train": "config",
    "pincite_export:export_pack": "",
}

# A dot leads from a result to the items of one of its fields.
FIELDS = {
    "Analysis": "abstained suggestions paragraphs citations law other_law notes to_dict",
    "Suggestion": "provision confidence already_cited procedural subsection excerpts precedents words paragraphs score "
    "parts start end bluebook",
    "Paragraph": "start end score selected provisions",
    "Explanation": "highlights note base faithfulness to_dict",
    "Word": "text start end score",
    "Reasoning": "verdict issue rule application conclusion needed provision excerpts notes opinion to_dict",
    "Reasoning.application": "text status evidence detail is_exception logic parts cite judge_made",
    "Reasoning.application.evidence": "text start end source",
    "Provision": "id name heading text as_of url edition",
    "Precedent": "name citation court year kind unpublished url similarity key_terms passage pin bluebook labels",
    "Citation": "provision subsection start end form",
    "Report": "faults citation_totals quotation_totals unread notes versions authorities paragraphs citations "
    "quotations text to_dict",
    "Report.paragraphs": "number page place start end citations quotations omissions",
    "Report.paragraphs.citations": "text start end verdict kind authority",
    "Report.paragraphs.citations.verdict": "status outcome detail",
    "Report.paragraphs.quotations": "text start end verdict source source_text differences",
}


def test_the_top_level_names():
    for name in TOP_LEVEL.split():
        assert name in pincite.__all__
        assert getattr(pincite, name).__name__ == name


@pytest.mark.parametrize("path", CALLS)
def test_each_call_is_in_its_real_home_and_takes_the_same_arguments(path):
    module, _, _ = path.partition(":")
    call = resolve_name(path)
    assert f"{call.__module__}.".startswith(f"{module}.")
    assert set(CALLS[path].split()) <= set(inspect.signature(call).parameters)


@pytest.mark.parametrize("path", FIELDS)
def test_each_result_has_the_same_fields(path):
    name, *steps = path.split(".")
    result = getattr(pincite, name)
    for step in steps:
        hint = get_type_hints(result)[step]
        result = get_args(hint)[0] if get_args(hint) else hint
    assert set(FIELDS[path].split()) <= {*dir(result), *get_type_hints(result)}
