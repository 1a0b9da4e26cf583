"""The text that a web page shows."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Final

from lxml import etree

from nspdsl.documents.grid import Row, SpanningCell, has_amount, is_list_item, on_one_line, table_blocks
from nspdsl.documents.plain import check_length
from nspdsl.documents.styles import Style, is_hidden, is_raised, styles_of
from nspdsl.documents.superscripts import subscript, superscript, tidy
from nspdsl.errors import LimitError

_UNSHOWN: Final = re.compile(
    "head|title|script|style|template|noscript|svg|canvas|iframe|object|audio|video|del|datalist|annotation|"
    "ix:header|xml"
)
_BLOCK: Final = re.compile(
    "address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form|"
    "h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|t[dhr]"
)
_SET_APART: Final = "s", "strike", "img", "button", "label", "input"
_CHARSET: Final = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_ADDRESS: Final = re.compile(r"\s*(?:https?://|www\.)\S+\s*")
_FOOTNOTE_MARK: Final = re.compile(r"(?:[(\[]\w\w?[)\]],? ?)+|-?\d\d?|\d(?:, ?\d)+|[a-z]")
_WIDEST_SPAN: Final = 1_000
_LONGEST_CELL: Final = 400


def declared_encoding(data: bytes) -> str:
    """The encoding that the page names for itself, as a browser takes it."""
    found = _CHARSET.search(data[:4096])
    name = found[1].decode().lower() if found else "utf"
    if name.startswith("utf") or data.startswith(b"\xef\xbb\xbf"):
        return "utf-8"
    return "cp1252" if name in ("iso-8859-1", "latin1", "us-ascii", "ascii") else name


def html_text(source: str, *, keep_tabs: bool = False) -> str:
    """Paragraphs and Markdown tables, with a blank line between them."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # A browser shows what follows these end tags, and libxml2 drops it.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", source).encode() + b" ", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise LimitError("its elements are nested too deeply")
    if root is None:
        return ""
    _close_cells(root)
    page = _Page(styles_of(root), re.compile(r"[^\S\t]+" if keep_tabs else r"[ \t\n\r\f\xa0]+"))
    # Paragraphs with tab stops are the rows of one table.
    runs = groupby(page.blocks(root), key=lambda block: "\t" in block)
    return "\n\n".join(("\n" if has_tabs else "\n\n").join(blocks) for has_tabs, blocks in runs)


def _close_cells(root: Any) -> None:
    """In a browser the next cell or row ends an open cell. Libxml2 may put it inside."""
    parts = "td", "th", "tr", "thead", "tbody", "tfoot"
    for element in reversed(list(root.iter(*parts))):
        outer = next(element.iterancestors("table", *parts), None)
        if outer is not None and outer.tag in ("td", "th"):
            outer.addnext(element)


@dataclass
class _Page:
    styles: dict[Any, Style]
    blanks: re.Pattern[str]
    length: int = 0

    def blocks(self, root: Any) -> list[str]:
        """The paragraphs and tables inside an element."""
        blocks: list[str] = []
        words: list[str] = []
        prefix = ""

        def end_paragraph() -> None:
            nonlocal prefix
            text = re.sub(r" ?\n ?", "\n", tidy("".join(words)))
            words.clear()
            if text.strip():
                blocks.append(prefix + text)
                prefix = ""

        # Not recursive, since old pages leave hundreds of tags open.
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            tag, style = element.tag, self.styles.get(element, {})
            if not self._is_shown(element):
                if event == "start":
                    walk.skip_subtree()
            elif event == "end":
                if self._is_block(element):
                    end_paragraph()
                    prefix = ""
                elif tag in _SET_APART or style.get("display") == "inline-block":
                    words.append(" ")
            elif tag == "table" or tag == "pre" or style.get("white-space") == "pre":
                walk.skip_subtree()
                if tag == "table" or self._is_block(element):
                    end_paragraph()
                    blocks += self._table(element) if tag == "table" else self._preformatted(element)
                else:
                    words.append(self._inner_text(element))
            elif (shifted := self._shifted(element, style)) is not None:
                walk.skip_subtree()
                words.append(shifted)
            else:
                if self._is_block(element):
                    end_paragraph()
                    prefix = _prefix(tag) or prefix
                words.append("\n" if tag == "br" else " " if tag in _SET_APART else "")
                if not (tag == "a" and _ADDRESS.fullmatch(element.text or "")):
                    words.append(self._counted(element.text))
            if event == "end" and element is not root:
                words.append(self._counted(element.tail))
        end_paragraph()
        return blocks

    def _counted(self, text: str | None) -> str:
        text = self.blanks.sub(" ", text) if text else ""
        self.length += len(text.strip())
        check_length(self.length)
        return text

    def _is_shown(self, element: Any) -> bool:
        if element.tag in ("html", "body"):
            # Pages hide these only until a script has run.
            return True
        hidden = element.get("hidden") is not None or is_hidden(self.styles.get(element, {}))
        return not (hidden or _UNSHOWN.fullmatch(element.tag))

    def _is_block(self, element: Any) -> bool:
        if self.styles.get(element.getparent(), {}).get("display") in ("flex", "grid"):
            return True
        if display := self.styles.get(element, {}).get("display"):
            return not display.startswith(("inline", "contents"))
        return bool(_BLOCK.fullmatch(element.tag))

    def _inner_text(self, element: Any) -> str:
        """With its blanks as they are."""
        parts = [element.text or ""]
        for child in element:
            if self._is_shown(child):
                text = "\n" if child.tag == "br" else self._inner_text(child)
                parts.append(superscript(text) if child.tag == "sup" else text)
            parts.append(child.tail or "")
        return "".join(parts)

    def _preformatted(self, element: Any) -> list[str]:
        text = self._inner_text(element).strip("\n").rstrip()
        return [text] if text else []

    def _shifted(self, element: Any, style: Style) -> str | None:
        """The text of a raised or lowered element. None for any other."""
        if element.tag == "sub" or style.get("vertical-align") == "sub":
            return subscript(self._counted(self._inner_text(element)))
        if element.tag == "sup":
            return superscript(self._counted(self._inner_text(element)))
        if is_raised(style) and not self._is_block(element):
            text = self._inner_text(element)
            if style.get("vertical-align") == "super" or _FOOTNOTE_MARK.fullmatch(text.strip()):
                return superscript(self._counted(text))
        return None

    def _table(self, table: Any) -> list[str]:
        before: list[str] = []
        grid = [[(cell, self.blocks(cell)) for cell in cells] for cells in self._cell_elements(table, before)]
        rows = _rows(grid)
        filled = [blocks for cells in grid for _, blocks in cells if blocks]
        is_nest = any(block.startswith("| ") for blocks in filled for block in blocks)
        if not is_nest and all(map(is_list_item, rows)):
            return before + [f"{mark.text} {item.text}" for mark, item in rows]
        is_layout = not any(map(has_amount, rows)) and (
            len(rows) == 1
            or table.get("role") in ("presentation", "none")
            or any(sum(map(len, blocks)) > _LONGEST_CELL and len(blocks) > 1 for blocks in filled)
        )
        if is_nest or is_layout or all(len(row) == 1 for row in rows):
            return before + [block for blocks in filled for block in blocks]
        return before + table_blocks(rows)

    def _cell_elements(self, table: Any, before: list[str]) -> list[list[Any]]:
        """The cells of each row. The caption and any stray text go to `before`, where a browser puts them."""
        parts: dict[str, list[list[Any]]] = {"thead": [], "tbody": [], "tfoot": []}

        def visit(parent: Any, rows: list[list[Any]]) -> None:
            strays = [parent.text]
            for child in parent:
                strays.append(child.tail)
                if not self._is_shown(child):
                    continue
                if child.tag in ("td", "th"):
                    rows += [] if rows else [[]]
                    rows[-1].append(child)
                elif child.tag != "table" and next(child.iter("tr", "td", "th"), None) is not None:
                    rows += [[]] if child.tag == "tr" else []
                    visit(child, parts.get(child.tag, rows))
                else:
                    before.extend(self.blocks(child))
            before.extend(filter(None, (self._counted(text).strip() for text in strays)))

        visit(table, parts["tbody"])
        return [cells for rows in parts.values() for cells in rows]


def _prefix(tag: str) -> str:
    # Not "-" for an item, which could be read as the sign of its first figure.
    return "#" * int(tag[1]) + " " if re.fullmatch("h[1-6]", tag) else "• " if tag == "li" else ""


def _rows(grid: list[list[tuple[Any, list[str]]]]) -> list[Row]:
    """The filled cells in their columns. One that spans rows is in each of them."""
    rows, count = [], 0
    spanning: list[tuple[SpanningCell, int]] = []
    for index, elements in enumerate(grid):
        spanning = [(cell, until) for cell, until in spanning if until > index]
        row, column = [cell for cell, _ in spanning], 0
        taken = {cell.start: cell.end for cell in row}
        for element, blocks in elements:
            while column in taken:
                column = taken[column]
            text = "\n".join(block.lstrip("#") if re.match("#+ ", block) else block for block in blocks)
            cell = SpanningCell(
                on_one_line(text), column, column + min(_span(element, "colspan") or 1, _WIDEST_SPAN)
            )
            row.append(cell)
            spanning.append((cell, index + (_span(element, "rowspan") or len(grid))))
            column = cell.end
        check_length(count := count + len(row))
        if filled := sorted((cell for cell in row if cell.text), key=lambda cell: cell.start):
            rows.append(filled)
    return rows


def _span(element: Any, name: str) -> int:
    found = re.match(r"\s*(\d{1,9})", element.get(name) or "")
    return int(found[1]) if found else 1
