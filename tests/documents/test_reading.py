"""Plain text, and the one line that each unreadable file gets."""

import io
import subprocess
import sys
import zipfile
import zlib

import docx
import openpyxl
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import nspdsl
from nspdsl.limits import MAX_DOCUMENT_BYTES, MAX_TEXT_CHARACTERS

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def pdf(*pages, **options):
    """A page is its text. One that starts with "scan" is a picture, with the rest stamped on it."""
    canvas = Canvas(stream := io.BytesIO(), **options)
    for text in pages:
        if text.startswith("scan"):
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
        canvas.drawString(72, 700, text.removeprefix("scan"))
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def raw_pdf(content, filters="/FlateDecode"):
    return (
        b"%%PDF-1.4\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n2 0 obj\n"
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>\n"
        b"endobj\n3 0 obj\n<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1"
        b"/BaseFont/Helvetica>>>>>>>>\nendobj\n4 0 obj\n<</Length %d/Filter[%s]>>\n"
        b"stream\n%s\nendstream\nendobj\n"
        b"trailer\n<</Root 1 0 R>>\n%%%%EOF" % (len(content), filters.encode(), content)
    )


def zipped(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return stream.getvalue()


def word(text):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def excel(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.TSV", "a.log", "a"])
def test_text_is_as_it_was_but_for_its_mark_and_line_ends(read, name):
    assert read(name, '\ufeff **a**\t"1,402" <b>\r\n\r\n£5\r') == ' **a**\t"1,402" <b>\n\n£5\n'


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_and_never_guessed(read, encoding):
    with pytest.raises(nspdsl.InputError, match="--encoding"):
        read("a.txt", "£5".encode(encoding))
    assert read("a.txt", "£5".encode(encoding), encoding=encoding) == "£5"


LONG = "a" * (MAX_TEXT_CHARACTERS + 1)
REFUSALS = {
    "scan.pdf": (lambda: pdf("scan"), "page 1 is a scan"),
    "part.pdf": (lambda: pdf("Sales were 5.", "scan Scanned by us"), "page 2 is a scan"),
    "blank.pdf": (lambda: pdf(""), "no text"),
    "locked.pdf": (lambda: pdf("5", encrypt="secret"), "encrypted"),
    "cut.pdf": (lambda: pdf("5")[:600], "damaged"),
    "stream.pdf": (lambda: raw_pdf(zlib.compress(b"BT /F 9 Tf 9 9 Td (5) Tj ET")[:-9]), "damaged"),
    "text.pdf": (lambda: b"Not found", "damaged"),
    "packed.pdf": (
        lambda: raw_pdf(zlib.compress(zlib.compress(bytes(MAX_DOCUMENT_BYTES + 1), 1)), "/FlateDecode" * 2),
        "unpacks to more than the limit of 100,000,000 bytes",
    ),
    "packed.docx": (lambda: zipped({"a": bytes(MAX_DOCUMENT_BYTES + 1)}), "unpacks to more than"),
    "locked.xlsx": (lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "old.doc": (lambda: OLE, "old Office format"),
    "old.xls": (lambda: OLE, "old Office format"),
    "cut.docx": (lambda: word("5")[:5000], "damaged"),
    "empty.xlsx": (lambda: b"", "damaged"),
    "blank.xlsx": (lambda: excel([]), "no text"),
    "other.zip": (lambda: zipped({"a.txt": "5"}), "no Word"),
    "entity.docx": (lambda: zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "5">]><a/>'}), "entities"),
    "deep.html": (lambda: "<div>" * 5000 + "5", "nested too deeply"),
    "long.txt": (lambda: LONG, "1,000,000 characters"),
    "long.pdf": (lambda: pdf(*[LONG[:30_000]] * 40), "1,000,000 characters"),
    "long.html": (lambda: LONG, "1,000,000 characters"),
    "long.docx": (lambda: word(LONG), "1,000,000 characters"),
    "long.xlsx": (lambda: excel([[LONG[:30_000]]] * 40), "1,000,000 characters"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_one_line_names_the_file_and_the_cause(read, name):
    make, cause = REFUSALS[name]
    with pytest.raises(nspdsl.InputError, match=f"^can't read .*{name}: .*{cause}.*$") as raised:
        read(name, make())
    assert isinstance(raised.value, nspdsl.LimitError) == name.startswith(("long", "packed", "deep"))


def test_what_is_no_file(tmp_path):
    for path, cause in (
        (tmp_path, "folder"),
        (tmp_path / "a", "No such file"),
        ("https://a.invalid/b", "fetched"),
    ):
        with pytest.raises(nspdsl.InputError, match=cause):
            nspdsl.read_document(path)


def test_a_pdf_that_opens_without_a_password_is_read(read):
    assert (
        read("a.pdf", pdf("Sales were 5.", "", encrypt=StandardEncryption("", "owner"))) == "Sales were 5.\n"
    )


def test_only_text_needs_no_extra(read, monkeypatch):
    for library in "lxml", "pdfminer":
        monkeypatch.setitem(sys.modules, library, None)
    assert read("a.csv", "a,5") == "a,5"
    for name in "a.html", "a.docx", "a.xlsx", "a.pdf":
        with pytest.raises(nspdsl.InputError, match=r'pip install "\.\[documents\]"'):
            read(name, "5")


def test_a_library_s_complaints_are_not_printed():
    # The page has no size, and its colour is no number.
    data = raw_pdf(zlib.compress(b"/x g BT /F 9 Tf 99 99 Td (Only 5) Tj ET"))
    script = "import nspdsl; print(nspdsl.read_document('-'), end='')"
    result = subprocess.run([sys.executable, "-c", script], input=data, capture_output=True)
    assert (result.stdout.strip(), result.stderr) == (b"Only 5", b"")
