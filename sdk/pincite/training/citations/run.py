"""`pincite train citations`: from opinions and provisions to a run that `pincite export` makes a pack of."""

from contextlib import closing
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from statistics import fmean

from safetensors.numpy import save_file

from pincite.common.atomic import new_folder
from pincite.common.progress import Progress, silent
from pincite.datasets.records import LabelledText
from pincite.library import Library
from pincite.packs.contents import Contents, grouped
from pincite.packs.features import FORMAT_1_FEATURES
from pincite.packs.index import SectionIndex
from pincite.packs.manifest import ADAPTER, Manifest
from pincite.suggesting.provisions.evidence import Evidence, EvidenceGatherer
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

FEATURES = FORMAT_1_FEATURES
"""What a new pack's scorer is fitted on."""

_LAW_TEXTS_KEPT = 4096


def train_citations(sources: Sources, out: Path, settings: Settings, progress: Progress = silent) -> dict[str, float]:
    """Train into the new folder `out`, and return the dev scores. Only the main process gets any."""
    with open_run(out, sources.files, settings, progress) as run:
        encoder = TunableEncoder(settings, run.processes.device)
        corpus = _cut_once(sources, settings, run)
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


def _cut_once(sources: Sources, settings: Settings, run: Run) -> CutCorpus:
    """The main process cuts the corpus, unless an earlier try did."""
    assert run.work_dir
    corpus = CutCorpus(run.work_dir / "corpus")
    if run.processes.is_main_process and not corpus.folder.exists():
        with new_folder(corpus.folder) as draft:
            cut_corpus(sources, settings, CutCorpus(draft), run.progress)
    run.processes.wait_for_everyone()
    return corpus


def _fit_pack(
    builder: IndexBuilder, encoder: TunableEncoder, examples: Examples, corpus: CutCorpus, seed: int, progress: Progress
) -> tuple[Contents, dict[str, float]]:
    index = builder.build(examples)
    dev = examples.dev + examples.dev_patterns
    scorer, hit_at_1 = fit_scorer(_evidence(dev, encoder, index, None, progress), dev, seed)
    with Library(corpus.library) as library:
        library_scorer, library_hit_at_1 = fit_scorer(_evidence(dev, encoder, index, library, progress), dev, seed)
    commonest = index.ids[index.case_counts.argmax()]
    scores = {
        "dev_hit_at_1": hit_at_1,
        "dev_hit_at_1_with_library": library_hit_at_1,
        "dev_hit_at_1_of_the_commonest_section": fmean(commonest in row.labels for row in dev if row.labels),
    }
    # The held-out patterns have done their work, and now join the rest.
    index = builder.build(examples.with_all_patterns())
    parameters = grouped(scorer=scorer.parameters, library_scorer=library_scorer.parameters)
    return Contents(index, parameters, encoder.projection_matrix(), encoder.probes()), scores


def _evidence(
    rows: list[LabelledText], encoder: TunableEncoder, index: SectionIndex, library: Library | None, progress: Progress
) -> list[Evidence]:
    encode = lru_cache(maxsize=_LAW_TEXTS_KEPT)(lambda text: encoder.encode([text])[0])
    gatherer = EvidenceGatherer(index, FEATURES, LAW, library, encode)
    step = "Fitting the scorer for a library" if library else "Fitting the scorer"
    evidence = []
    for row, vector in zip(rows, encoder.encode([row.text for row in rows]), strict=True):
        found = gatherer.gather(Query.of(row.text, vector, index), search=True)
        evidence.append(replace(found, passages=[]))  # the scorer reads none, and they would fill the memory
        progress(step, len(evidence), len(rows))
    return evidence


def _manifest(
    encoder: TunableEncoder, examples: Examples, run: Run, history: list[Checkpoint], scores: dict[str, float]
) -> Manifest:
    tuning_scores = {
        "dev_macro_f1": max(checkpoint.macro_f1 for checkpoint in history),
        "dev_macro_f1_before": history[0].macro_f1,
    }
    facts = {
        "sections": len(examples.sections),
        "passages": examples.passages,
        "encoded_passages": len(examples.precedents) + len(examples.streamed),
        "fact_patterns": len(examples.patterns) + len(examples.dev_patterns),
        "dev_passages": len(examples.dev),
        "checkpoints": [asdict(checkpoint) for checkpoint in history],
    }
    return Manifest(
        form="run",
        law=LAW,
        code_as_of=max((row.as_of for row in examples.sections if row.as_of), default=None),
        base=encoder.base,
        features=FEATURES,
        training=run.record | facts,
        scores={name: round(value, 4) for name, value in (tuning_scores | scores).items()},
    )
