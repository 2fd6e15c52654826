"""`pincite train citations`: from opinions and provisions to a run that `pincite export` makes a pack of."""

import tempfile
from contextlib import closing
from dataclasses import asdict
from functools import cache
from pathlib import Path

import torch
from safetensors.numpy import save_file

from pincite.corpus.reading import read_rows
from pincite.corpus.records import LabelledText, OpinionRow, ProvisionRow
from pincite.folders import new_folder, require_vacant
from pincite.library import Library
from pincite.library.writing import writing
from pincite.pack.contents import Contents, grouped
from pincite.pack.manifest import ADAPTER, Manifest
from pincite.places import cache_path
from pincite.progress import Progress, silent
from pincite.ranking.evidence import Evidence, Query, gather_evidence
from pincite.ranking.index import SectionIndex
from pincite.training.encoder import TunableEncoder, training_device
from pincite.training.examples import Examples, Sources, gather
from pincite.training.indexing import IndexBuilder
from pincite.training.scoring import fit_scorer
from pincite.training.settings import Settings
from pincite.training.tuning import Checkpoint, tune


def train_citations(sources: Sources, out: Path, settings: Settings, progress: Progress = silent) -> Manifest:
    require_vacant(out)
    device = training_device(settings.device)
    torch.manual_seed(settings.seed)
    examples = gather(sources, settings, progress)
    encoder = TunableEncoder(settings, cache_path() / "training").to(device)
    history = tune(encoder, examples, settings, progress)

    builder = IndexBuilder(encoder, examples, settings, progress)
    index, dev = builder.build(examples), examples.dev + examples.dev_patterns
    scorer, alone = fit_scorer(_evidence(dev, encoder, index, None, progress), dev, settings.seed)
    with tempfile.TemporaryDirectory(dir=cache_path()) as scratch:
        path = Path(scratch, "library.sqlite")
        _build_library(path, sources, {row.case_id for row in dev}, progress)
        with closing(Library(path)) as library:
            library_scorer, helped = fit_scorer(_evidence(dev, encoder, index, library, progress), dev, settings.seed)

    # The held-out patterns have done their work, and now join the rest.
    index = builder.build(examples.with_all_patterns())
    scores = {
        "dev_macro_f1": max(checkpoint.macro_f1 for checkpoint in history),
        "dev_hit_at_1": alone,
        "dev_hit_at_1_with_library": helped,
    }
    manifest = _manifest(encoder, examples, settings, history, scores)
    with new_folder(out) as draft:
        parameters = grouped(scorer=scorer.parameters, library_scorer=library_scorer.parameters)
        Contents(index, parameters, encoder.projection_matrix(), encoder.probes()).write(draft)
        save_file(encoder.adapter(), draft / ADAPTER)
        manifest.write(draft)
    return manifest


def _build_library(path: Path, sources: Sources, held_out: set[str | None], progress: Progress) -> None:
    with writing(path) as writer:
        for provision in read_rows(sources.provisions, ProvisionRow, progress):
            writer.add(provision)
        for file in sources.opinions:
            for opinion in read_rows(file, OpinionRow, progress):
                if opinion.case_id not in held_out:
                    writer.add(opinion)


def _evidence(
    rows: list[LabelledText], encoder: TunableEncoder, index: SectionIndex, library: Library | None, progress: Progress
) -> list[Evidence]:
    encode = cache(lambda text: encoder.encode([text])[0])
    evidence = []
    for row, vector in zip(rows, encoder.encode([row.text for row in rows]), strict=True):
        evidence.append(gather_evidence(Query.of(row.text, vector, index), index, library, encode))
        progress("Fitting the scorer" + (" for a library" if library else ""), len(evidence), len(rows))
    return evidence


def _manifest(
    encoder: TunableEncoder, examples: Examples, settings: Settings, history: list[Checkpoint], scores: dict[str, float]
) -> Manifest:
    return Manifest(
        form="run",
        code_as_of=max((row.as_of for row in examples.sections if row.as_of), default=None),
        base=encoder.base,
        training={
            "settings": asdict(settings),
            "device": encoder.projection.weight.device.type,
            "sections": len(examples.sections),
            "passages": len(examples.cited),
            "encoded_passages": len(examples.encoded),
            "model_written_patterns": len(examples.patterns) + len(examples.dev_patterns),
            "checkpoints": [asdict(checkpoint) for checkpoint in history],
        },
        scores={name: round(value, 4) for name, value in scores.items()},
    )
