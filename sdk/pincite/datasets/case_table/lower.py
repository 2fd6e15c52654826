"""The other federal courts' decisions, which are known only from the opinions that cite them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from statistics import median_low

from pincite.datasets.case_table.ballots import Ballots
from pincite.datasets.case_table.naming import bluebook_name
from pincite.datasets.case_table.scanning import Scanned
from pincite.datasets.case_table.voting import FEWEST_VOTES, cited_case
from pincite.law.cases.facts import SUPREME_COURT, KnownCase
from pincite.law.cases.names import names_match
from pincite.law.cases.table import VolumeYears
from pincite.law.cases.volumes import Place, federal_series, place_of

_FEWEST_CASES_TO_DATE_A_VOLUME = 3
_MOST_YEARS_OUTSIDE_ITS_SERIES = 2
_MOST_YEARS_FROM_ITS_NEIGHBOURS = 2
_NEIGHBOURING_VOLUMES = 5
# A mistake that several courts share has at most this share of the votes that the right citation has.
_SHARE_OF_A_SLIP = 0.25


def lower_cases(ballots: dict[Place, Ballots], opinions: list[Scanned], years: VolumeYears) -> list[KnownCase]:
    """Return the cases whose citations agree with each other. One alone must give a court, and suit its volume."""
    dated = {(reporter, volume): year for reporter in years for volume, year in years[reporter]}
    cases = []
    for place, votes in sorted(ballots.items()):
        series = federal_series().get(place.reporter)
        if series and series.is_supreme:
            continue
        case = cited_case(place, votes, fewest=1)
        if case is None or case.year is None or case.court == SUPREME_COURT or not _fits_its_series(place, case.year):
            continue
        years_off = abs(case.year - dated.get((place.reporter, place.volume), case.year))
        if case.cited_by >= FEWEST_VOTES or (case.court and years_off <= _MOST_YEARS_FROM_ITS_NEIGHBOURS):
            cases.append(case)
    return _with_dockets(_with_page_limits(_without_slips(cases)), opinions)


def volume_years(ballots: dict[Place, Ballots], listed: Iterable[KnownCase]) -> VolumeYears:
    """Return the middle year of each volume of which several cases are known."""
    years: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    dated = {place: votes.years.most_common(1)[0][0] for place, votes in ballots.items() if votes.years}
    for case in listed:
        dated |= {place: case.year for place in map(place_of, case.citations) if place and case.year}
    for place, year in dated.items():
        if place.reporter in federal_series() and _fits_its_series(place, year):
            years[place.reporter][place.volume].append(year)
    return {reporter: _middle_years(years[reporter]) for reporter in sorted(years)}


def _middle_years(years: dict[int, list[int]]) -> list[tuple[int, int]]:
    well_known = [volume for volume in sorted(years) if len(years[volume]) >= _FEWEST_CASES_TO_DATE_A_VOLUME]
    middles = [median_low(years[volume]) for volume in well_known]
    kept = []
    for place, volume in enumerate(well_known):
        # The same number of neighbours on each side, so that the ends of a series are not pulled inwards.
        reach = min(_NEIGHBOURING_VOLUMES, place, len(middles) - 1 - place)
        usual = median_low(middles[place - reach : place + reach + 1])
        if abs(middles[place] - usual) <= _MOST_YEARS_FROM_ITS_NEIGHBOURS:
            kept.append((volume, middles[place]))
    return kept


def _fits_its_series(place: Place, year: int) -> bool:
    series = federal_series().get(place.reporter)
    if series is None:
        return True
    is_too_late = not series.is_open and year > series.last_year + _MOST_YEARS_OUTSIDE_ITS_SERIES
    return year >= series.first_year - _MOST_YEARS_OUTSIDE_ITS_SERIES and not is_too_late


def _without_slips(cases: list[KnownCase]) -> list[KnownCase]:
    """Courts copy each other's slips. One keeps the name, the year and either the volume or the page."""
    most_cited: Counter[tuple[object, ...]] = Counter()
    for case in cases:
        for likeness in _likenesses(case):
            most_cited[likeness] = max(most_cited[likeness], case.cited_by)
    kept = []
    for case in cases:
        rival_votes = max(most_cited[likeness] for likeness in _likenesses(case))
        is_outvoted = case.cited_by < FEWEST_VOTES <= rival_votes or case.cited_by <= _SHARE_OF_A_SLIP * rival_votes
        if not is_outvoted:
            kept.append(case)
    return kept


def _likenesses(case: KnownCase) -> list[tuple[object, ...]]:
    volume = case.citation.partition(" ")[0]
    return [(case.name, case.year, volume), (case.name, case.year, case.first_page)]


def _with_page_limits(cases: list[KnownCase]) -> list[KnownCase]:
    """A case ends by the page on which the next that is known begins. `cases` are in order within each volume."""
    by_volume = defaultdict(list)
    for case in cases:
        by_volume[case.citation.rpartition(" ")[0]].append(case)
    limited = []
    for in_volume in by_volume.values():
        starts = [case.first_page or 0 for case in in_volume if case.cited_by >= FEWEST_VOTES]
        for case in in_volume:
            later = [start for start in starts if start >= (case.last_page or 0) and start != case.first_page]
            limited.append(replace(case, page_limit=min(later, default=None)))
    return limited


def _with_dockets(cases: list[KnownCase], opinions: list[Scanned]) -> list[KnownCase]:
    """A published opinion that the corpus has only under its docket number may be cited from a reporter by others."""
    unreported: dict[tuple[str | None, int | None], dict[str, str]] = defaultdict(dict)
    for opinion in opinions:
        docket = opinion.citation or ""
        if docket.startswith("No. ") and not opinion.unpublished:
            unreported[opinion.court, opinion.year][docket.removeprefix("No. ")] = bluebook_name(opinion.name)
    dockets: dict[str, list[str]] = {}
    for case in cases:
        of_its_year = unreported.get((case.court, case.year), {})
        dockets[case.key] = [docket for docket, name in of_its_year.items() if _is_same_name(name, case.name)]
    # The same parties may be before a court twice in a year, so the pairing must be the only one in each direction.
    claims = Counter((case.court, docket) for case in cases for docket in dockets[case.key])
    paired = []
    for case in cases:
        found = dockets[case.key]
        is_only_pairing = len(found) == 1 and claims[case.court, found[0]] == 1
        is_sound = case.cited_by >= FEWEST_VOTES and "App'x" not in case.citation
        paired.append(replace(case, docket=found[0]) if is_only_pairing and is_sound else case)
    return paired


def _is_same_name(first: str, second: str) -> bool:
    # The first letter settles most pairs, and costs nothing.
    return first[:1] == second[:1] and names_match(first, second)
