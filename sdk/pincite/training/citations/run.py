"""`pincite train citations`: from opinions and provisions to a run that `pincite export` makes a pack of."""

from contextlib import closing
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path

from safetensors.numpy import save_file

from pincite.common.atomic import new_folder
from pincite.common.progress import Progress, silent
from pincite.datasets.records import LabelledText
from pincite.library import Library
from pincite.packs.contents import Contents, grouped
from pincite.packs.index import SectionIndex
from pincite.packs.manifest import ADAPTER, Manifest
from pincite.suggesting.provisions.evidence import Evidence, gather_evidence
from pincite.suggesting.query import Query
from pincite.training.citations.cutting import LAW, CutCorpus, Sources, cut_corpus
from pincite.training.citations.examples import Examples, gather
from pincite.training.citations.indexing import IndexBuilder
from pincite.training.citations.scoring import fit_scorer
from pincite.training.citations.store import PassageStore
from pincite.training.citations.tuning import Checkpoint, Tuning
from pincite.training.encoder import TunableEncoder
from pincite.training.run import Run, open_run
from pincite.training.settings import Settings


def train_citations(sources: Sources, out: Path, settings: Settings, progress: Progress = silent) -> dict[str, float]:
    with open_run(out, sources.files, settings, progress) as run:
        assert run.work_dir
        encoder, corpus = TunableEncoder(settings, run.processes.device), CutCorpus(run.work_dir / "corpus")
        if run.processes.is_main_process and not corpus.folder.exists():
            with new_folder(corpus.folder) as draft:
                cut_corpus(sources, settings, CutCorpus(draft), run.progress)
        run.processes.wait_for_everyone()
        with closing(PassageStore(corpus.train)) as train, closing(PassageStore(corpus.dev)) as dev:
            examples = gather(sources, train, dev, settings)
            history = Tuning(encoder, examples, settings, run).tune()
            builder = IndexBuilder(encoder, examples, settings, run)
            if not run.processes.is_main_process:
                return {}
            contents, scores = _fit_pack(builder, encoder, examples, corpus, settings.seed, run.progress)
        manifest = _manifest(encoder, examples, run, history, scores)
        with new_folder(out) as draft:
            contents.write(draft)
            save_file(encoder.adapter(), draft / ADAPTER)
            manifest.write(draft)
    return manifest.scores


def _fit_pack(
    builder: IndexBuilder, encoder: TunableEncoder, examples: Examples, corpus: CutCorpus, seed: int, progress: Progress
) -> tuple[Contents, dict[str, float]]:
    index, dev = builder.build(examples), examples.dev + examples.dev_patterns
    scorer, alone = fit_scorer(_evidence(dev, encoder, index, None, progress), dev, seed)
    with Library(corpus.library) as library:
        library_scorer, helped = fit_scorer(_evidence(dev, encoder, index, library, progress), dev, seed)
    commonest = index.ids[index.case_counts.argmax()]
    federal = [row for row in dev if row.labels]
    scores = {
        "dev_hit_at_1": alone,
        "dev_hit_at_1_with_library": helped,
        "dev_hit_at_1_of_the_commonest_section": sum(commonest in row.labels for row in federal) / len(federal),
    }
    # The held-out patterns have done their work, and now join the rest.
    index = builder.build(examples.with_all_patterns())
    parameters = grouped(scorer=scorer.parameters, library_scorer=library_scorer.parameters)
    return Contents(index, parameters, encoder.projection_matrix(), encoder.probes()), scores


def _evidence(
    rows: list[LabelledText], encoder: TunableEncoder, index: SectionIndex, library: Library | None, progress: Progress
) -> list[Evidence]:
    encode = lru_cache(maxsize=4096)(lambda text: encoder.encode([text])[0])
    evidence = []
    for row, vector in zip(rows, encoder.encode([row.text for row in rows]), strict=True):
        found = gather_evidence(Query.of(row.text, vector, index), index, LAW, library, encode)
        evidence.append(replace(found, passages=[]))  # the scorer reads none, and they would fill the memory
        progress("Fitting the scorer" + (" for a library" if library else ""), len(evidence), len(rows))
    return evidence


def _manifest(
    encoder: TunableEncoder, examples: Examples, run: Run, history: list[Checkpoint], scores: dict[str, float]
) -> Manifest:
    tuning = {"dev_macro_f1": max(own.macro_f1 for own in history), "dev_macro_f1_before": history[0].macro_f1}
    return Manifest(
        form="run",
        law=LAW,
        code_as_of=max((row.as_of for row in examples.sections if row.as_of), default=None),
        base=encoder.base,
        training=run.record
        | {
            "sections": len(examples.sections),
            "passages": examples.passages,
            "encoded_passages": len(examples.precedents) + len(examples.streamed),
            "fact_patterns": len(examples.patterns) + len(examples.dev_patterns),
            "dev_passages": len(examples.dev),
            "checkpoints": [asdict(checkpoint) for checkpoint in history],
        },
        scores={name: round(value, 4) for name, value in (tuning | scores).items()},
    )
