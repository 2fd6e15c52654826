"""Signs that a text is about a case for Strasbourg."""

from pincite.law.body import Sign

_MEMBER_STATES = (
    "Albania|Andorra|Armenia|Austria|Azerbaijan|Belgi|Bosnia|Bulgaria|Croatia|Cypr|Czech|Denmark|Danish|Estonia|Finland|"
    "Finnish|France|French|German|Greece|Greek|Hungar|Iceland|Ireland|Irish|Ital|Latvia|Liechtenstein|Lithuania|"
    "Luxembourg|Malt[ae]|Moldova|Monaco|Montenegr|Netherlands|Dutch|Macedonia|Norw|Poland|Polish|Portug|Romania|Russia|"
    "San Marino|Serbia|Slovak|Slovenia|Spain|Spanish|Swed|Switzerland|Swiss|Turk|Türk|Ukrain|United Kingdom"
)

SIGNS = (
    Sign(4, r"\bECHR\b|\bECtHR\b|European (?:Court|Convention|Commission) o[fn] Human Rights|\bStrasbourg\b"),
    Sign(2, r"\b[Tt]he applicants? (?:was|were) born\b"),
    Sign(2, r"\b(?:Regional|Constitutional|Administrative|Assize|Crown|Town) Court\b|Court of Cassation"),
    Sign(2, r"\bdomestic (?:courts?|remed|authorit)|\b[Pp]ublic [Pp]rosecutor|\binvestigating judge"),
    Sign(1, rf"\b(?:{_MEMBER_STATES})"),
    Sign(1, r"\b[Tt]he applicants?\b"),
    Sign(1, r"\b\d\d? (?:Jan|Febr?|Mar|Apr|May|June|July|Aug|Sept|Oct|Nov|Dec)[a-z]* \d{4}"),
    Sign(1, r"\bEUR\b|€|\beuros\b|£"),
)
