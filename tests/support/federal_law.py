"""Invented words, in the formats in which the Constitution, the Federal Rules and regulations are published."""

from samples import uslm


def court_rule(number, heading, body="", status=""):
    marked = f' status="{status}"' if status else ""
    return (
        f'<courtRule{marked}><num value="{number}">Rule {number}.</num><heading> {heading}</heading>{body}</courtRule>'
    )


def level(tag, label, body):
    return f'<{tag}><num value="{label}">({label})</num>{body}</{tag}>'


def rule_set(heading, *rules):
    return f"<courtRules><heading>{heading}</heading>{''.join(rules)}</courtRules>"


_MOTIONS = level(
    "subsection",
    "b",
    "<heading> How to Object.</heading><chapeau> A beekeeper may object by motion to:</chapeau>"
    + level("paragraph", "1", "<content> <i>Stray Swarms.</i> a swarm that has settled in the courtroom; or</content>")
    + level("paragraph", "2", "<content> a hive that the clerk has never once inspected.</content>"),
)
_TIME = level("subsection", "a", "<content> An answer is due before the clover has finished flowering.</content>")
_NOTES = f"<notes><note>{court_rule(13, 'Quoted in a note')}</note></notes>"

CIVIL_RULES = uslm(
    "28a",
    "2026-01-02",
    rule_set(
        "FEDERAL RULES OF CIVIL PROCEDURE",
        court_rule(12, "Objections", _TIME + _MOTIONS + _NOTES),
        court_rule(84, "[Abrogated]"),
        f"<level><heading>SUPPLEMENTAL RULES FOR HIVES</heading>{court_rule(1, 'Hives', _TIME)}</level>",
        court_rule("A", "Ships", _TIME),
    )
    + rule_set("FEDERAL RULES OF EVIDENCE", court_rule(702, "Experts", "<content>A drone may testify.</content>")),
)
CRIMINAL_RULES = uslm(
    "18a",
    "2026-01-02",
    rule_set(
        "FEDERAL RULES OF CRIMINAL PROCEDURE", court_rule("5.1", "Hearing", _TIME), court_rule(19, "", "", "reserved")
    ),
)
BANKRUPTCY_RULES = uslm("11a", "2026-01-02", rule_set("BANKRUPTCY RULES", court_rule(7001, "Scope", _TIME)))

CONSTITUTION = """<document xmlns="http://xml.house.gov/schemas/uslm/1.0">
<meta xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Constitution of the United States</dc:title></meta>
<content><article><num value="I">ARTICLE I.</num><section><num value="8">Section 8.</num>
<chapeau>The Hive shall have Power</chapeau>
<clause><num value="1">1 </num><text>To chuse a Queen for the common Defence, <inline>* * *</inline></text>
<note><p>A remark of the editor.</p></note>
<text><inline>* * *</inline> and [Each House may] feed her [in the first Winter];</text></clause>
<clause><num value="2">2 </num><text>To gather Nectar from the several Meadows.</text></clause></section></article>
<level name="amendments">
<level name="amendment"><num value="V">AMENDMENT V.<ref>2</ref></num><text>No drone shall be made to fly, unless in
fair weather; nor shall any drone be stung twice, nor be deprived of honey without a hearing.</text></level>
<level name="amendment"><num value="XIV">AMENDMENT XIV.</num>
<section><num value="1">Section 1.</num><text>All bees hatched in a hive are its citizens.</text></section>
<section><num value="5">Section 5.</num><text>The Hive may enforce this article with wax.</text></section></level>
</level></content></document>"""

REGULATIONS = """<DLPSTEXTCLASS><HEADER><IDNO TYPE="title">
7</IDNO></HEADER><TEXT><AMDDATE>Jan. 2, 2025(fm)
</AMDDATE><AMDDATE>Mar. 4, 2025</AMDDATE>
<DIV5 N="5" TYPE="PART"><HEAD>PART 5—HONEY</HEAD>
<DIV8 N="§ 5.1" TYPE="SECTION"><HEAD>§ 5.1   Grading.</HEAD>
<P>(a) <I>Jars.</I> (1) A packer must label each jar with its meadow.</P>
<P>(i) The label names:</P><P>(A) The flower, which is:</P><P>(<I>1</I>) Clover; or</P>
<P>(2) A packer may not water the honey.</P>
<EXTRACT><P>(b) A sample form.</P></EXTRACT>
<P>(3) Lids are optional.</P><CITA>[1 FR 2]</CITA></DIV8>
<DIV8 N="§ 5.2" TYPE="SECTION"><HEAD>§ 5.2   [Reserved]</HEAD></DIV8>
<DIV8 N="§§ 5.4-5.9" TYPE="SECTION"><HEAD>§§ 5.4-5.9   [Reserved]</HEAD></DIV8>
<DIV9 N="Appendix A" TYPE="APPENDIX"><HEAD>Appendix A</HEAD><P>Colours.</P></DIV9></DIV5></TEXT></DLPSTEXTCLASS>"""


def write_federal_law(folder):
    """Write each of them into a new folder."""
    folder.mkdir()
    files = [CIVIL_RULES, CRIMINAL_RULES, BANKRUPTCY_RULES, CONSTITUTION, REGULATIONS]
    for number, text in enumerate(files):
        (folder / f"{number}.xml").write_text(text, "utf-8")
    return folder
