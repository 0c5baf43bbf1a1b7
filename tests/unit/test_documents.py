"""Each kind of document gives the same rules, with locations, or a clear refusal."""

import io
import zlib

import docx
import pypdfium2
import pytest
from PIL import Image

from dbt_understudy import UnderstudyError
from dbt_understudy.policy.documents import ocr, read
from dbt_understudy.policy.documents import pdf as pdf_reader
from dbt_understudy.policy.extraction import parser
from dbt_understudy.policy.rulebook import load_rules
from support.policies import clauses_of, rules_of
from support.project import SHARED_DATA

LINES = [
    "Article 3",
    "Sharing",
    "1. The cooperative must not disclose yield records",
    "to a buyer or to any other third party.",
    "2. A buyer shall:",
    "(a) keep a log of each request; and",
    "(b) delete copies after a year.",
]
EXPECTED = [
    (
        "Article 3(1)",
        "prohibition",
        "The cooperative must not disclose yield records to a buyer or to any other third party.",
    ),
    ("Article 3(2)(a)", "obligation", "A buyer shall: keep a log of each request."),
    ("Article 3(2)(b)", "obligation", "A buyer shall: delete copies after a year."),
]
FIRST = EXPECTED[0][2]


def pdf(*pages, trailer=b""):
    """The smallest PDF with these lines on these pages."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        shown = b" ".join(b"(%b) '" % line.replace("(", r"\(").replace(")", r"\)").encode() for line in lines)
        stream = zlib.compress(b"BT /F 12 Tf 16 TL 60 760 Td %b ET" % shown)
        objects.append(b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(stream), stream))
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
        objects.append(page % len(objects))
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    objects[1] = b"<</Type/Pages/Kids[%b]/Count %d>>" % (kids, len(pages))
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(objects, start=1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R%b>>\n%%%%EOF" % trailer


def scan(lines):
    picture: Image.Image = pypdfium2.PdfDocument(pdf(lines))[0].render(scale=3).to_pil()
    picture.save(out := io.BytesIO(), "PDF", resolution=216)
    return out.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Article 3 Sharing")
    document.add_paragraph(FIRST, style="List Number")
    document.add_paragraph("A buyer shall:", style="List Number")
    for cell, text in zip(document.add_table(2, 1).column_cells(0), LINES[-2:], strict=True):
        cell.text = text
    document.save(out := io.BytesIO())
    return out.getvalue()


FORMS = {
    "wrapped.txt": lambda: "\n".join(LINES),
    "windows.TXT": lambda: "\ufeff" + "\r\n\r\n".join([*LINES[:2], f"1. {FIRST}", *LINES[4:]]),
    "a.md": lambda: "## Article 3: Sharing\n\n" + "\n".join(LINES[2:]),
    "a.html": lambda: (
        "<title>We may track you.</title><h2>Article&nbsp;3</h2>"
        f"<ol><li>{FIRST}</li><li>A buyer <b>shall</b>:"
        "<ol type=a><li>keep a log of each request; and<li>delete copies after a year.</ol></ol>"
        "<script>// must not</script>"
    ),
    "a.docx": word,
    "a.pdf": lambda: pdf(LINES),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_rules(name):
    found = clauses_of(FORMS[name](), name)
    assert [(c.location.removesuffix(", page 1"), c.type, c.sentence) for c in found] == EXPECTED
    assert [c.rule_id for c in found] == [c.rule_id for c in clauses_of("\n".join(LINES))]


def test_a_sentence_runs_on_past_a_running_header():
    pages = [
        ["Our policy", *lines, str(number)] for number, lines in enumerate([LINES[:3], LINES[3:5], LINES[5:]], start=1)
    ]
    found = clauses_of(pdf(*pages), "a.pdf")
    assert [(c.location, c.sentence) for c in found[::2]] == [
        ("Article 3(1), page 1", FIRST),
        ("Article 3(2)(b), page 3", EXPECTED[2][2]),
    ]


def test_one_rule_to_a_line_without_full_stops():
    text = "Yield records must not be disclosed\nSoil type may be published\n"
    for name in ("a.txt", "a.md"):
        assert [(r.clause.data, r.sensitivity) for r in rules_of(text, name)] == [
            ("Yield records", "high"),
            ("Soil type", "low"),
        ]


def test_a_scan_goes_through_ocr():
    assert FIRST in [clause.sentence for clause in clauses_of(scan(LINES), "scan.pdf")]


def test_without_ocr_unreadable_pages_are_refused_by_number(monkeypatch):
    monkeypatch.setattr(ocr, "find_tesseract", lambda: None)
    garbled = ["7KH GDWD PXVW QRW VKDUHG ZLWK WKLUG SDUWLHV ZLWKRXW FRQVHQW"] * 5
    with pytest.raises(UnderstudyError, match=r"a\.pdf: no readable text on page 2, and OCR is not installed"):
        clauses_of(pdf(LINES, garbled), "a.pdf")


LOCKED = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%b>/U<%b>>>" % (b"11" * 32, b"22" * 32)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "is empty"),
        ("a.html", b"<p> </p>", "is empty"),
        ("a.pdf", pdf([]), "is empty"),
        ("a.pdf", pdf(LINES, trailer=LOCKED), "is encrypted"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is encrypted"),
        ("a.docx", b"PK not a zip", "cannot be read as DOCX"),
        ("a.pdf", b"%PDF", "cannot be read as PDF"),
        ("a.txt", "Les données de rendement ne doivent pas être communiquées à des tiers.".encode(), "not in English"),
        (
            "a.txt",
            b"Ertragsdaten duerfen nicht an Dritte weitergegeben werden. Der Verein will das so.",
            "not in English",
        ),
        ("a.txt", "The café must not sell data.".encode("latin-1"), "not UTF-8"),
        ("a.md", b"The cooperative was founded in the spring of 1990.", "it has no rules"),
        ("a.odt", b"x", "must be text, Markdown, HTML, DOCX, PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_document_that_cannot_be_used(name, content, message):
    with pytest.raises(UnderstudyError, match=f"{name}: .*{message}"):
        rules_of(content, name)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (read, "MAX_BYTES", "the file is over"),
        (read, "MAX_CHARACTERS", "the text is over"),
        (read, "MAX_SENTENCE_CHARACTERS", "a sentence is over"),
        (pdf_reader, "MAX_PAGES", "1 pages is over"),
        (ocr, "MAX_PAGES", "1 pages need OCR"),
    ],
)
def test_limits(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(UnderstudyError, match=message):
        rules_of(scan(LINES) if module is ocr else pdf(LINES), "a.pdf")


def test_a_missing_model_gives_the_command_and_the_cache_goes_by_content(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(FIRST)
    first = load_rules([tmp_path / "a.txt"], tmp_path / "cache")
    parser.english.cache_clear()
    monkeypatch.setattr(parser, "MODEL", "en_not_installed")
    (tmp_path / "a.txt").rename(tmp_path / "b.txt")
    assert load_rules([tmp_path / "b.txt"], tmp_path / "cache")[0].clause == first[0].clause
    (tmp_path / "b.txt").write_text(FIRST.replace("yield", "soil"))
    with pytest.raises(UnderstudyError, match="python -m spacy download"):
        load_rules([tmp_path / "b.txt"], tmp_path / "cache")


def real(name, tmp_path):
    path = SHARED_DATA.parent / "policies" / name
    if not path.exists():
        pytest.skip(f"../shared/policies/{name} is not beside this checkout")
    return load_rules([path], tmp_path)


def test_the_three_forms_of_the_gdpr_agree(tmp_path):
    forms = [real(name, tmp_path) for name in ("gdpr.txt", "gdpr.html", "gdpr_hardwrapped.txt")]
    text, *others = ({(r.clause.rule_id, r.clause.location, r.clause.type) for r in rules} for rules in forms)
    assert all(len(text & other) > 0.97 * len(text | other) for other in others)
    [special] = [rule for rule in forms[0] if rule.clause.location == "Article 9(1)"]
    assert (special.clause.type, special.sensitivity) == ("prohibition", "high")
    assert special.scope.related >= {"health", "biometric", "ethnicity", "belief", "sex_life"}


@pytest.mark.parametrize(
    ("name", "location", "kind", "word"),
    [
        ("eu_agri_code_of_conduct.pdf", "page 6", "prohibition", "amended"),
        ("eu_ai_act.html", "Article 5(1)(g)", "prohibition", "biometric"),
        ("hipaa.pdf", "§ 164.502(a), page 77", "prohibition", "disclose"),
        ("common_paper_dpa.docx", "Section 2.6(a)", "prohibition", "Subprocessor"),
    ],
)
def test_real_documents(tmp_path, name, location, kind, word):
    rules = real(name, tmp_path)
    assert any((r.clause.location, r.clause.type) == (location, kind) and word in r.clause.sentence for r in rules)
    assert not any(rule.sensitivity == "low" and rule.scope.is_known for rule in rules)


def test_a_line_break_in_word_separates_words():
    document = docx.Document()
    document.add_paragraph("Yield records must\nnot be\tdisclosed.")
    document.save(out := io.BytesIO())
    assert [c.sentence for c in clauses_of(out.getvalue(), "a.docx")] == ["Yield records must not be disclosed."]
