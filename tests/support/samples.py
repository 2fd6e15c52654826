"""A small library of invented law. The sections' numbers are real; their words and all the cases are not."""

import json

AS_OF = "2025-06-01"


def provision(id_, heading, text, status="in force", as_of=AS_OF):
    return {"id": id_, "heading": heading, "text": text, "status": status, "as_of": as_of, "url": None}


def opinion(citation, name, text, kind="majority", number=1, court="4th Cir.", year=2011, **more):
    fields = {"id": f"{citation}#{number}", "case_id": citation, "name": name, "citation": citation, "court": court}
    return fields | {"year": year, "kind": kind, "url": "https://cases.example/1", "text": text} | more


COLLECTORS = """A debt collector must not mislead a consumer while collecting a debt. Each of these acts misleads:
(1) Claiming to speak for a government office.
(2) Misstating—
(A) the size or the age of the debt; or
(B) the fees that the collector may lawfully add.
(3) [Repealed. Pub. L. 1-1]
(4) Telling the consumer that an unpaid debt will lead to arrest or jail.
(5) Threatening a lawsuit that the collector has no plan or no right to bring."""

PROVISIONS = [
    provision("15 U.S.C. § 1692e", "Misleading collectors", COLLECTORS),
    provision(
        "15 U.S.C. § 1692a",
        "Meanings",
        "(a) Collector\nA collector is one who collects for another, but not (1) a sheriff, or (2) a trustee.\n"
        "(b) Debt\nA debt is money owed under paragraph (7) of a household contract.",
    ),
    provision(
        "42 U.S.C. § 1983",
        "Suits against state officers",
        "An officer who uses the power of a State to take away a person's federal rights, whether by an unlawful "
        "search, an arrest without cause or otherwise, is answerable to that person in a non-jury or jury action.",
    ),
    provision("42 U.S.C. § 1973", "Transferred", "", "transferred"),
    provision("42 U.S.C. § 1994a", "Repealed. Pub. L. 2-2", "", "repealed"),
    provision(
        "7 U.S.C. § 99901",
        "Beekeeping quarantine",
        "(a) No beekeeper may carry a hive infested with varroa mites across a State line.\n"
        "(b) An apiary inspector may burn an infested hive and its honeycomb.",
    ),
]

MAJORITY = """The deputies entered the home of Ms. Quillfeather at night and without a warrant. She sued them under \
42 U.S.C. § 1983. The district court dismissed her claim.

*102 A front door is not a suggestion, and an officer who opens it without leave must show a real emergency. \
Harlow v. Tenby, 900 F.3d 17, 21 (4th Cir. 2003). The deputies showed none, and their hunch cannot take its place.

*103 Filming an officer from one's own porch gives no cause for an arrest. We reverse."""
DISSENT = """I would affirm. Smoke from a chimney in July is emergency enough for any sensible deputy. \
Nothing in 42 U.S.C. § 1983 asks more of them."""

OPINIONS = [
    opinion("901 F.3d 101", "Quillfeather v. Marsh County", MAJORITY),
    opinion("901 F.3d 101", "Quillfeather v. Marsh County", DISSENT, "dissent", 2),
    opinion(
        "902 F.3d 55",
        "Abernathy v. Hive Movers, Inc.",
        "The beekeeper trucked hives infested with varroa mites across the State line. The apiary inspector burned "
        "them under 7 U.S.C. § 99901(b). The beekeeper sued for the honeycomb [sic] and lost [/] on appeal.",
        unpublished=True,
    ),
]

HEADLINE = (
    "County deputies searched my client's home without a warrant and arrested her for filming them, "
    "and she wants to sue them and the county for damages for violating her civil rights"
)
COLLECTION = (
    "A debt collector told my client that he would be arrested and jailed if he did not pay the debt by Friday."
)
BEES = "A beekeeper carried a hive infested with varroa mites across a State line, and the apiary inspector burned it."
RECIPE = "Whisk two eggs with the sugar, fold in the flour and melted butter, and bake for twenty minutes until golden."


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return path


def uslm(title, created, sections):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<uscDoc xmlns="http://xml.house.gov/schemas/uslm/1.0" xmlns:dcterms="http://purl.org/dc/terms/"
 identifier="/us/usc/t{title}"><meta><docPublicationName>Online@119-5</docPublicationName>
<dcterms:created>{created}T09:00:00</dcterms:created></meta>
<main><title><chapter>{sections}</chapter></title></main></uscDoc>"""


def uslm_section(title, number, heading, body):
    return (
        f'<section identifier="/us/usc/t{title}/s{number}"><num value="{number}">§ {number}.</num>'
        f"<heading> {heading}</heading>{body}</section>"
    )


def caselaw_case(id_, name, citation, *opinions, parallel=()):
    cites = [{"type": "parallel", "cite": cite} for cite in parallel] + [{"type": "official", "cite": citation}]
    return {
        "id": id_,
        "name_abbreviation": name,
        "decision_date": "2011-03-04",
        "file_name": f"{int(citation.split()[-1]):04d}-01",
        "citations": cites,
        "court": {"name": "Court of Appeals", "name_abbreviation": "4th Cir."},
        "casebody": {"opinions": [{"type": kind, "author": None, "text": text} for kind, text in opinions]},
    }


CASE = """1. The applicant was born in 1979 and lives in a coastal town.

2. He trained as a carpenter and opened a workshop with his brother.

3. On 4 May 2012 police officers beat him with truncheons in his cell, breaking two ribs. A doctor recorded the injuries, but the prosecutor refused to investigate.

4. The workshop moved to larger premises the following year.

5. His brother married in the same summer.

6. The family keeps a small boat in the harbour.

7. He was kept in pre-trial detention for three years, and the court extended it each time without giving reasons or considering bail.

8. The harbour was dredged in 2016.

9. He now builds kitchens."""  # noqa: E501

ARTICLES = [
    provision("3", "No torture", "Nobody may be tortured or degraded.", as_of="2017"),
    provision("5", "Liberty", "1. Everyone is free.\n3. A detainee is brought promptly before a judge.", as_of="2017"),
    provision("8", "Private life", "1. A home and its letters are private.", as_of="2017"),
]


def judgment(number, title, facts, articles, silver=()):
    fields = {"case_no": number, "title": title, "judgment_year": 2019, "facts": facts}
    return fields | {"allegedly_violated_articles": articles, "silver_rationales": list(silver)}


def hudoc_judgment():
    return [
        "CASE OF VELDT v. ATLANTIS",
        "(Application no. 99901/17)",
        "3 June 2021",
        "PROCEDURE",
        "1.  The case began.",
        "THE FACTS",
        "I.  THE CIRCUMSTANCES OF THE CASE",
        "A.  The arrest",
        "2.  The applicant keeps bees.",
        "3.  Officers read her letters under this order:",
        "“1.  All post is to be opened.”",
        "1.  First appeal",
        "4.  Her hives were seized.",
        "5.  She appealed in vain.",
        "II.  RELEVANT DOMESTIC LAW",
        "6.  The Code is short.",
        "THE LAW",
        "I.  ALLEGED VIOLATION OF ARTICLE 8 OF THE CONVENTION",
        "A.  The parties’ submissions",
        "7.  It was argued that she kept bees (see paragraph 2 above).",
        "B.  The Court’s assessment",
        "8.  The Court notes the order (see paragraph 3 above) and paragraph 2 of Article 8.",
        "II.  ALLEGED VIOLATION OF ARTICLE 1 OF PROTOCOL No. 1",
        "9.  The Court recalls paragraphs 4-5 above.",
        "III.  APPLICATION OF ARTICLE 41 OF THE CONVENTION",
        "10.  See paragraph 2 above.",
        "FOR THESE REASONS, THE COURT",
    ]
