"""Signs that a text is about the law of the United States."""

from pincite.law.body import Sign

STATES = (
    "Alabama", "Alaska", "Arizona", "Arkansas", "California", "Colorado", "Connecticut", "Delaware", "Florida",
    "Georgia", "Hawaii", "Idaho", "Illinois", "Indiana", "Iowa", "Kansas", "Kentucky", "Louisiana", "Maine",
    "Maryland", "Massachusetts", "Michigan", "Minnesota", "Mississippi", "Missouri", "Montana", "Nebraska", "Nevada",
    "New Hampshire", "New Jersey", "New Mexico", "New York", "North Carolina", "North Dakota", "Ohio", "Oklahoma",
    "Oregon", "Pennsylvania", "Rhode Island", "South Carolina", "South Dakota", "Tennessee", "Texas", "Utah",
    "Vermont", "Virginia", "Washington", "West Virginia", "Wisconsin", "Wyoming",
)  # fmt: skip

SIGNS = (
    Sign(3, r"\bU\.? ?S\.? ?C\b|\d F\.(?: ?Supp\.)? ?[23]d\b|\d U\. ?S\.,? (?:at )?\d|\bCir\.|\bC\.?F\.?R\b"),
    Sign(3, r"\b(?:First|Fourth|Fifth|Sixth|Eighth|Fourteenth) Amendment|\bTitle (?:VII|IX)\b|\bCircuit\b"),
    Sign(3, r"\b(?:EEOC|FLSA|FMLA|FDCPA|ERISA|ADEA|IRS|OSHA|USCIS|NLRB|PTO|Medicare|Medicaid|Chapter (?:7|11|13))\b"),
    Sign(2, r"\bCongress\b(?! of)"),
    Sign(2, r"\b[Ff]ederal (?:law|statute|district|agency|claim)"),
    Sign(2, rf"\b(?:{'|'.join(state for state in STATES if state != 'Georgia')})\b"),
    Sign(2, r"(?i:\b(?:sheriff|county deput|grand jury|felony|summary judgment|certiorari|district attorney))"),
    Sign(1, r"\bUnited States\b|\bU\.S\."),
    Sign(1, r"\$\d"),
    Sign(1, r"\bdistrict court\b|\b[Pp]etitioner|\b[Pp]laintiff"),
)
