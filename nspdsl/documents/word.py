"""The text of a Word file, by way of mammoth's HTML."""

import re
from typing import Any, Final

import mammoth
from lxml import etree

from nspdsl.documents.archive import pack
from nspdsl.documents.html import html_text
from nspdsl.documents.plain import check_length

_TEXT_PART: Final = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_IS_ON: Final = "not(@w:val='0' or @w:val='false' or @w:val='off')"


def word_text(parts: dict[str, bytes]) -> str:
    """The body with its tracked changes accepted, then the footnotes and endnotes."""
    shown = {
        name: _as_shown(part, parts.get("word/styles.xml"))
        for name, part in parts.items()
        if _TEXT_PART.fullmatch(name)
    }
    page = mammoth.convert_to_html(
        pack(parts | shown),
        convert_image=lambda _: [],
        include_embedded_style_map=False,
        external_file_access=False,
    )
    # Mammoth ends each note with a link back to its mark.
    return html_text(re.sub(r'<a href="#(?:foot|end)note-ref-[^"]*">↑</a>', "", page.value), keep_tabs=True)


def _as_shown(part: bytes, style_part: bytes | None) -> bytes:
    """A part with what mammoth overlooks put right: hidden runs, raised runs, and rows that start late."""
    root = etree.fromstring(part)
    namespace = etree.QName(root).namespace
    styles = etree.fromstring(style_part or b"<none/>")

    def find(path: str, within: Any = root) -> Any:
        return within.xpath(path, namespaces={"w": namespace})

    def runs_with(condition: str) -> list[Any]:
        styled = set(find(f"//w:style[w:rPr/{condition}]/@w:styleId", styles))
        by_style = [
            run for run in find("//w:r[w:rPr/w:rStyle]") if styled & set(find("*/w:rStyle/@w:val", run))
        ]
        return list(dict.fromkeys(find(f"//w:r[w:rPr/{condition}]") + by_style))

    def add(parent: Any, name: str, value: str | None = None) -> Any:
        attributes = {f"{{{namespace}}}val": value} if value else {}
        return etree.SubElement(parent, f"{{{namespace}}}{name}", attributes)

    for run in runs_with(f"w:vanish[{_IS_ON}]"):
        run.getparent().remove(run)
    # Checked here, since mammoth is slow on a long document.
    check_length(sum(len(text.text or "") for text in root.iter(f"{{{namespace}}}t")))
    for run in runs_with("w:vertAlign[@w:val='superscript']") + find("//w:r[w:rPr/w:position/@w:val > 4]"):
        if not find("w:rPr/w:vertAlign | w:footnoteReference | w:endnoteReference", run):
            add(find("w:rPr", run)[0], "vertAlign", "superscript")
    for row in find("//w:tr[w:trPr/w:gridBefore/@w:val > 0]"):
        cell = add(row, "tc")
        add(add(cell, "tcPr"), "gridSpan", find("w:trPr/w:gridBefore/@w:val", row)[0])
        row.insert(0, cell)
    return bytes(etree.tostring(root))
