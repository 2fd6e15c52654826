import contextlib
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from files import run, write_docx, write_pdf
from pincite import InputError
from pincite.documents import parse_document

SENTENCE = "She relies on 42 U.S.C. § 1983 and on the deputies’ “plain” words."
QUOTED = "the court, in its discretion, may allow the losing party a generous fee as part of the costs"


def texts(document):
    return [document.text[p.start : p.end] for p in document.paragraphs]


def page(markup):
    return parse_document(markup.encode(), "brief.html")


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        ("utf-8", "utf-8"),
        ("windows-1252", "cp1252"),
        ("iso-8859-1", "cp1252"),
        ("macintosh", "mac-roman"),
        ("unicode", "utf-16"),
        ("windows-1252", "utf-8"),
        ("nonsense", "cp1252"),
    ],
)
@pytest.mark.parametrize("name", ["brief.HTM", "Standard input"])
def test_a_page_as_word_saves_it(declared, encoding, name):
    markup = (
        f'<html><head><meta http-equiv=Content-Type content="text/html; charset={declared}"><title>Draft</title>'
        "<!--[if gte mso 9]><xml><o:Author>Jo</o:Author></xml><![endif]--></head><body lang=EN-US>"
        "<p class=MsoNormal>She re<span class=SpellE>lies</span> on 42\r\nU.S.C. &sect;&nbsp;1983 and on the "
        "deputies’ “plain&#148; words.<o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p></body></html>"
    )
    assert texts(parse_document(markup.encode(encoding), name)) == [SENTENCE]


@pytest.mark.parametrize(
    "hidden",
    [
        "<script>cite('<p>weak</p>')</script>",
        "<span hidden>weak</span>",
        "<span style='DISPLAY: none'>weak</span>",
        "<span style='mso-hide:all'>weak</span>",
        "<span style='visibility:hidden'><i>weak</i></span>",
        "<style><!-- p .note {display:none !important} --></style><span class=note style='display:inline'>weak</span>",
        "<del>weak</del>",
        "<!-- weak -->",
        "<a class=msocomanchor href='#_msocom_1'>[JP1]</a>",
    ],
)
def test_what_a_browser_hides_is_not_read(hidden):
    assert texts(page(f"<p>It is {hidden}<ins>not</ins> barred.</p>")) == ["It is not barred."]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<blockquote><p>{}</p></blockquote>", True),
        ("<p style='margin:0in 1.0in 12.0pt'>{}</p>", True),
        ("<style>p.Extract {{margin-left:.5in}}</style><p class=Extract>{}</p>", True),
        ("<div style='padding-left:40px'><div>{}</div></div>", True),
        ("<blockquote type=cite>{}</blockquote>", False),
        ("<blockquote class=gmail_quote style='margin-left:40px'>{}</blockquote>", False),
        ("<ul><li>{}</li></ul>", False),
        ("<p style='text-indent:.5in'>{}</p>", False),
    ],
)
def test_block_quotations(markup, expected):
    document = page(f"<body style='margin:1in'><p>It is plain.</p>{markup.format(QUOTED)}<p>Id. at 5.</p>")
    assert [p.set_off for p in document.paragraphs] == [False, expected, False]


@pytest.mark.parametrize(
    ("call", "note"),
    [
        (
            "<a href='#_ftn1' name='_ftnref1'><span><![if !supportFootnotes]>[1]<![endif]></span></a>",
            "<div><hr><div id=ftn1><p><a href='#_ftnref1' name='_ftn1'>[1]</a> One.</p><p>Two.</p></div></div>",
        ),
        (
            "<a href='#fn1' id=fnref1><sup>1</sup></a>",
            "<ol><li id=fn1><p>One.</p><p>Two.<a href='#fnref1'>↩</a></p></li></ol>",
        ),
        (
            "<sup><a href='#ftnt1' id=ftnt_ref1>[1]</a></sup>",
            "<div><p><a href='#ftnt_ref1' id=ftnt1>[1]</a> One.</p><p>Two.</p></div>",
        ),
    ],
    ids=["Word", "pandoc", "Google Docs"],
)
def test_footnotes(call, note):
    document = page(f"<p>Under § 1983{call} and § 1988<sup>2</sup>, <a href='#end'>3</a> win.</p>{note}<p id=end>End.")
    assert texts(document) == ["Under § 1983 and § 1988, 3 win.", "End.", "One.", "Two."]
    assert [p.footnote for p in document.paragraphs] == [None, None, "footnote 1", "footnote 1"]
    assert document.paragraphs[2].called_at == len("Under § 1983")


def test_no_text_is_lost_to_loose_markup():
    markup = "<html><body>A<br>b<br><br>C<table><td>D<td>E</table><pre>F.\n\nG.</pre></body></html>H<html><p>I"
    assert texts(page(markup)) == ["A b", "C", "D", "E", "F.", "G.", "H", "I"]


@pytest.mark.parametrize("depth", [300, 5000])
def test_deep_nesting_is_refused_and_not_cut(depth):
    with pytest.raises(InputError, match="nested more than 256"):
        page("<p>Start.</p>" + "<div>" * depth + "End.")


def message(text=SENTENCE, **options):
    mail = EmailMessage()
    mail["From"] = "a@example.com"
    mail["Subject"] = "Her § 1983 claim"
    mail.set_content(text, **options)
    return mail


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
@pytest.mark.parametrize("subtype", ["plain", "html"])
@pytest.mark.parametrize("name", ["letter.eml", "Standard input"])
def test_an_email_in_any_encoding(transfer, charset, subtype, name):
    mail = message(cte=transfer, charset=charset, subtype=subtype)
    assert texts(parse_document(bytes(mail), name)) == ["Her § 1983 claim", SENTENCE]


def test_spaces_at_the_ends_of_lines_do_not_leave_base64_unread():
    data = bytes(message(cte="base64")).replace(b"\n", b" \r\n")
    assert texts(parse_document(data, "a.eml"))[1:] == [SENTENCE]


def test_a_typed_memo_is_no_email():
    assert "From: Jo Poe" in parse_document(b"From: Jo Poe\nTo: Jane Roe\n\nShe sued.", "memo.txt").text


def test_one_of_the_alternatives_is_read():
    mail = message("Open this in a browser.")
    mail.add_alternative(f"<p>It says:</p><blockquote>{QUOTED}</blockquote>", subtype="html")
    document = parse_document(bytes(mail), "a.eml")
    assert texts(document)[1:] == ["It says:", QUOTED]
    assert document.paragraphs[2].set_off


def test_a_stub_of_html_does_not_hide_the_plain_text():
    mail = message(f"It says: {QUOTED}")
    mail.add_alternative("<p>See below.</p>", subtype="html")
    assert texts(parse_document(bytes(mail), "a.eml"))[1:] == [f"It says: {QUOTED}"]


def test_reply_marks_and_flowed_lines_leave_a_citation_whole():
    mail = message("Agreed.\n\n>> See 42 U.S.C. \n>> § 19 \n>> 83.\n", params={"format": "flowed", "delsp": "yes"})
    assert texts(parse_document(bytes(mail), "a.eml"))[1:] == ["Agreed.", "See 42 U.S.C.§ 1983."]


def test_attachments_are_read_or_named(tmp_path):
    mail = message()
    files = {
        "brief.docx": write_docx(tmp_path / "a.docx", f"<w:p>{run('From Word.')}</w:p>").read_bytes(),
        "order.pdf": write_pdf(tmp_path / "a.pdf", [[(72, 500, "Typed words.")]]).read_bytes(),
        "old.doc": b"\xd0\xcf\x11\xe0...",
    }
    for name, data in files.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    mail.add_attachment(b"\xff\xd8", "image", "jpeg", filename="notice.jpg")
    mail.add_attachment(b"\x89PNG", "image", "png", filename="logo.png", cid="<logo>")
    mail.add_attachment(message("Forwarded."))
    document = parse_document(bytes(mail), "a.eml")
    assert texts(document)[1:] == [SENTENCE, "From Word.", "Typed words.", "Her § 1983 claim", "Forwarded."]
    assert [p.place for p in document.paragraphs[2:4]] == ["brief.docx, ¶ 3", "order.pdf, p. 1, ¶ 4"]
    assert "old.doc is an old Word file" in document.unread
    assert "notice.jpg is a picture" in document.unread
    assert "logo" not in document.unread


def test_a_cut_off_or_encrypted_message_says_so():
    mail = message()
    mail.add_attachment("More words. " * 20, filename="more.txt")
    assert "cut off" in parse_document(bytes(mail)[:-100], "a.eml").unread
    with pytest.raises(InputError, match="encrypted"):
        parse_document(b"Content-Type: application/pkcs7-mime\n\nMIAGCSqG", "a.eml")


def test_messages_inside_messages_have_a_limit():
    with pytest.raises(InputError, match="nested more than"):
        parse_document(b"Content-Type: message/rfc822\n\n" * 2000 + b"\nText.", "a.eml")


def test_only_a_header_that_is_read_has_a_limit():
    assert parse_document(b"To: " + b"a@example.com, " * 1000 + b"\n\nText.", "a.eml").text == "Text."
    with pytest.raises(InputError, match="header over the limit"):
        parse_document(b"Subject: " + b"long " * 2000 + b"\n\nText.", "a.eml")


def whole_message():
    mail = message()
    markup = "<style>p{margin:1in}</style><p style='font-family:A'>A<a href='#n'><sup>1</sup></a><p id=n>B"
    mail.add_alternative(markup, subtype="html", cte="7bit")
    mail.add_attachment("Notes.", filename="é.txt")
    for number, part in enumerate(part for part in mail.walk() if part.is_multipart()):
        part.set_boundary(f"part{number}")
    return bytes(mail)


@given(st.floats(0, 1), st.binary(max_size=8) | st.text("<>{}:;=\"'()@\n", max_size=4).map(str.encode))
def test_a_damaged_message_is_read_or_refused_and_nothing_else(share, junk):
    data = whole_message()
    place = int(share * len(data))
    with contextlib.suppress(InputError):
        assert all(texts(parse_document(data[:place] + junk + data[place + len(junk) :], "a.eml")))
