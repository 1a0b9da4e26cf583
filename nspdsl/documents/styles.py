"""What a page's own CSS hides, raises or sets apart. No style sheet is fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Final

import cssselect

Style = dict[str, str]

_DECLARATION: Final = re.compile(
    r"(?<![\w-])(display|visibility|mso-hide|vertical-align|position|top|bottom|white-space)\s*:\s*([^;!]+)"
)
_SELECTOR_NAME: Final = re.compile(r"[.#]([\w-]+)")


def styles_of(root: Any) -> dict[Any, Style]:
    """The properties that bear on the text, for each element that has any."""
    names = {name for value in root.xpath("//@class | //@id") for name in value.split()}
    rules = []
    for sheet in root.iter("style"):
        if sheet.get("media") != "print":
            for selectors, style in _rules(sheet.text or ""):
                rules += [(*found, style) for found in _usable_selectors(selectors, names)]
    styles: dict[Any, Style] = defaultdict(dict)
    for _, path, style in sorted(rules, key=lambda rule: rule[0]):
        for element in root.xpath(path):
            styles[element].update(style)
    for element in root.iterfind(".//*[@style]"):
        if style := _declarations(element.get("style")):
            styles[element].update(style)
    return dict(styles)


def is_hidden(style: Style) -> bool:
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("mso-hide") == "all"
    )


def is_raised(style: Style) -> bool:
    """For an inline element. Filings shift a footnote's mark up, where other pages have `<sup>`."""
    if style.get("position") == "relative" and (
        re.match(r"-[0.]*[1-9]", style.get("top", "")) or re.match(r"[0.]*[1-9]", style.get("bottom", ""))
    ):
        return True
    return style.get("vertical-align") in ("super", "top", "text-top") and "display" not in style


def _declarations(text: str) -> Style:
    return {name: value.strip() for name, value in _DECLARATION.findall(text.lower())}


def _rules(sheet: str) -> Iterator[tuple[str, Style]]:
    """Those at the top level: what is inside `@media` depends on the device."""
    depth, selectors = 0, ""
    sheet = re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet, flags=re.DOTALL)
    for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", sheet):
        if brace == "{":
            depth, selectors = depth + 1, text.rpartition(";")[2].strip() if depth == 0 else "@"
        elif depth:
            depth -= 1
            if not selectors.startswith("@") and (style := _declarations(text)):
                yield selectors, style


def _usable_selectors(selectors: str, names: set[str]) -> Iterator[tuple[tuple[int, int, int], str]]:
    """The specificity and XPath of each that could match. A browser, too, skips those it can't read."""
    for text in selectors.split(","):
        if ":not" in text or names.issuperset(_SELECTOR_NAME.findall(text)):
            try:
                [selector] = cssselect.parse(text)
                if not selector.pseudo_element:
                    yield selector.specificity(), cssselect.HTMLTranslator().selector_to_xpath(selector)
            except cssselect.SelectorError:
                continue
