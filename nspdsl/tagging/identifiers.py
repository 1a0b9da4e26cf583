"""Hides the digits that are no quantities: ids, versions, phone numbers, and the "000" of "£'000"."""

import re
from typing import Final

HIDDEN: Final = "\ue000"

_HEX: Final = "[0-9A-Fa-f]"
_END: Final = r"(?![\w%]|[.,]\d)"
_DATE: Final = r"(?:\d{4}-\d\d-\d\d|\d\d?[-/.](?:\d\d?|[A-Za-z]{3})[-/.]\d{2,4})\b(?![-/])"
_RANGE: Final = r"\d{1,3}(?:\.\d++)?-\d{1,3}\b(?![-/])"  # a lab's "Ref: 70-99"
_CODE: Final = rf"(?!{_DATE}|{_RANGE})(?=[A-Za-z/-]{{0,20}}\d)\w++(?:[-/.]\w++)*+(?!%|,\d{{3}}\b)"
_MONTH: Final = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"

# Each is known by its form alone.
_FORMS: Final = re.compile(
    rf"""(?=[^A-Za-z ]|[ ][-+]|x10|[A-Za-z]{{2}}[ ]\d|[A-Za-z]{{1,8}}+[\d:/-]) (?:  # most words stop here
      (?<=\d:\d\d:\d\d) (?=[-+., ]\+?-?\d) (?:\.\d++|,\d{{3,9}}(?![\d,]))?  # a log's parts of a second
        (?:[ ]?[-+](?:0\d|1[0-4]):?(?:00|30|45)(?![:\d]|[ ]?[ap]\.?m) (?<![ ]-\d\d:\d\d) | \+\d\d\b)?
    | (?:(?<=T\d\d:\d\d)-|(?<=\d:\d\d)\+) \d\d:?\d\d
    | (?<=GMT|UTC) (?:[-+]|[ ]\+|[ ]-(?=0)) \d\d?(?::?\d\d)?(?!\d)
    | (?<=:\d\d[ ]\d{{4}}[ ]) [-+][01]\d[034][05]{_END}
    | (?:(?<=ort[ ][Cc]ode[ ])|(?<=ort[ ][Cc]ode:[ ])) \d\d-\d\d-\d\d{_END}
    | (?<!&)\#\d{{4,}}{_END} | \#DIV/0!
    | (?<![\d.])(?<!\d[ ])(?<!\d[ ][x×*])(?<!\d[x×*])(?<!\d[ ][x×*][ ])
      [x×*]?10[\^*]\d\d?/[a-zµμ]?[lL]\b  # a blood count's unit
    | (?<=[a-z])\[\d{{4,7}}\](?=:)  # a process in a system log
    | \+(?:\d{{10,15}} | (?!\d{{1,3}}(?:[ ]\d{{3}})+\b(?![ ]\d)) (?=(?:[ .()-]{{0,2}}\d){{9}})
           [1-9]\d{{0,2}} (?:[ .-]?\(\d{{1,4}}\)\d{{0,4}})? (?:[ .-]\d{{1,8}}){{1,5}} (?<!\.\d) (?<!\.\d\d))
      {_END}
    | (?:\b1[ -])?\(\d{{3}}\)[ ]?\d{{3}}[ -]\d{{4}}{_END}
    | (?<![\w:/.~])/[A-Za-z][\w.-]*+(?:/[\w.-]*\w)++  # a path
    | (?<!\w)(?<!\d[.,]) (?:
        (?=\d) (?:
          (?<!\d[ '])(?<!\d,[ ]) 000(?:[,' ]000)*+ (?:'?s)?
        | 0\d{{4,}}+(?:[ -]\d{{3,}}+)*+
        | (?<!\d-) (?:1-)?\d{{3}}-\d{{2,3}}-\d{{4}} | 1-8\d\d-[A-Z\d-]{{7,}}+ | \d{{3}}\.\d{{3}}\.\d{{4}}
        | (?:\d{{3}}[ ])? \d{{3}}[-]0\d{{3}} | \d{{3}}[ ]\d{{3}}[ ]0\d{{3}}
        | (?<!\d[ :]) 0[1-9]\d{{0,2}}[ -]\d{{3,4}}[ -]\d{{3,4}}
        | 0\d(?:[ .]\d\d){{4}}
        | \d{{4}}(?:-\d{{4}}){{3}} | 97[89](?:-\d{{1,7}}){{3}}-\d | (?:19|20)\d\d-0\d{{2,}}+
        | (?:\d{{1,3}}\.){{3}}\d{{1,3}}[:/]\d{{1,5}}
        | (?! [1-9]\d{{0,2}}(?:\.\d{{3}}){{2}}(?!\.?\d) | \d\d?\.\d\d?\.\d{{4}}(?!\.?\d)  # an amount, a date
            | (?:1\d|20)\d\d\.\d\d?\.\d\d?(?!\.?\d) )
          \d++(?:\.\d++){{2,}}+ (?:[-+]?[A-Za-z]\w*+(?:\.\d++)?|-\d++(?![.]\d))?
        | \d{{8}}T\d{{4,6}}Z? | (?:10|8|6|20|40)-[KQF] )
      | {_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}
      | (?<!:){_HEX}{{2}}(?:(?::{_HEX}{{2}}){{5}}|(?:-{_HEX}{{2}}){{5}})(?!:\d)
      | (?:{_HEX}{{1,4}}:){{7}}{_HEX}{{1,4}}
      | (?:{_HEX}{{1,4}}:){{1,6}}(?::{_HEX}{{1,4}}){{1,6}}
      | (?!FY|CY)[A-Z]{{2}}\d\d(?:[ ][A-Z\d]{{4}}){{3,7}}(?:[ ]\d{{1,3}}(?![.,]\d))?  # an IBAN
      | (?<=,[ ])[A-Z]{{2}}[ ]\d{{5}}(?:-\d{{4}})?  # a ZIP code
      | (?i:covid-?19|sars-cov-2)
      | [A-Z]{{2,5}}(?:/\d{{2,4}}){{0,3}}/(?:\d{{5,}}+|0\d{{2,}}+)
    ) {_END} )
    """,
    re.VERBOSE,
)

_EMAIL: Final = re.compile(r"(?<![\w.+-])[\w.+-]++@(?![MNQ]\d)[\w-]++(?:\.[a-z]++)++")

# Each is known by the words before it, which stay.
_NAMED: Final = re.compile(
    rf"""(?<![a-z\d])(?=[a-z]\D{{0,40}}+\d) (?: (?P<name>
        (?:version|ver\.|firmware|python|java|ubuntu|ios|android|macos|tls|http)
          (?:[ ]|/|:[ ]) (?=\d++\.\d++(?![ ]?(?:[mb]illion|percent)))
      | version[ ](?=\d\d?\b) | (?:(?-i:ISO|IEC|IEEE|RFC)|ext\.)[ ](?=\d{{3}})
      | (?: invoice|order|account|acct|serial|part|ticket|policy|claim|case|batch|lot|tracking|customer
          | contract|receipt|registration|company|charity|reference|ref|po|vat|tax|item|product|model|sample
          | patient|employee|member|transaction|request|job|licen[cs]e|permit|booking|routing|sort|error
          | plan|membership|file|report|status|exit|post(?:al)?|zip )
        \.?[ ] (?:(?:no|nr|number|id|ref|code)\b\.?:?[ ]?\#?|\#[ ]?)
      | (?:(?-i:ID|Id)|pid|sku|isbn|issn|iban|ein|ssn|vin|pmid|doi|ref)
        (?:\.?:?[ ]\#?|=|:) (?=[\w./-]{{3}})
      | id= | port(?:=|:?[ ](?=\d{{2,5}}+(?![ ](?:miles|km|kilomet|nautical|years|days|hours|min))))
      | (?:invoice|ticket|serial|receipt|(?-i:PO|No\.))[ ] (?=[\w/-]{{4}})
        (?!(?:19|20)\d\d\b(?![-/])|\d++(?:[.,]\d|[ ](?:[€£$]|dollars|euros|pounds|(?-i:EUR|USD|GBP))))
      | (?:order|account|part|batch|lot|policy|claim|case|report)[ ]
        (?=(?:\d{{5,}}+|(?!19|20)\d{{4}}[ ]\d{{4}}\b|\d\d-\d{{4,}}+(?<!00))(?![ ](?-i:[a-z]+s)\b|\.\d))
      | ending[ ]in[ ](?!19|20)(?=\d{{4}}\b) )
      {_CODE} (?:(?<=\b\d{{4}})(?:[ ]\d{{4}}){{1,4}}{_END} | (?<=\d{{3}})[ ]\d{{4}}[ ]\d\d{_END})?
    | (?P<dial>
        (?:call|tel|telephone|phone|fax|mobile|dial|hotline|helpline|card)
        (?:[ ](?:us|me))? (?:[ ](?:on|at|number|no|is)){{0,2}} \.?:?[ ] )
      (?!\d++-\d*00\b|(?:19|20)\d\d[ -](?:19|20)\d\d|\d{{1,3}}(?:[ ]\d{{3}})?[ ]000\b|{_DATE})
      (?=[+(]*(?:\d[ ()-]{{0,2}}){{7}}) \+?\(?\d++\)? (?:[ -]\(?\d{{2,}}+\)?){{0,5}} {_END} )
    """,
    re.VERBOSE | re.IGNORECASE,
)

_WORD_WITH_DIGITS: Final = re.compile(
    r"(?<![A-Za-z\d@])(?<![A-Za-z\d][-_])(?<!\d[.,]) (?=[A-Za-z_-]{0,40}+\d) (?=[\d_-]{0,40}+[A-Za-z])"
    r"[A-Za-z\d]++(?:[-_][A-Za-z\d]++)*+",
    re.VERBOSE,
)
_PARTS: Final = re.compile("[-_]")
_HASH: Final = re.compile(r"(?=.*\d)(?:(?=.*[a-f])[\da-f]{6,128}|(?=.*[A-F])[\dA-F]{6,128})")
_EXPONENT: Final = re.compile(r"\d{1,64}[eE]\d{1,64}")
_BETWEEN_DIGITS: Final = re.compile(r"(?<=\d)[A-Za-z]++(?=\d)")
# The words that look like a hash or a code, and are figures: "1e6", "1500cc", "03DEC2020", "40MtCO2e".
_FIGURE: Final = re.compile(
    rf"""[1-9]\d{{0,2}}e\d | [1-9]\d?e\d\d | 1[eE]\d\d? | 1e\d+00
    | [1-9]\d{{0,3}}(?:(?i:cc|bc|ad)|B?CE) | \d\d?{_MONTH}(?:\d\d){{1,2}}
    | \d+(?:[ck]?m[23]|[A-Za-z]*CO2e?) | (?:CAD|AED)\d+ | P(?:\d+D)?T(?:\d+[HMS])+\d*""",
    re.VERBOSE,
)
_JOINS_FIGURES: Final = re.compile(
    r"[xXT]|[ymwdhs]|hrs?|mins?|ft|lbs?|st|[mc]mx|mx|[ap]m|to|and|of|in|(?i:[QH]?[FC]Y|Q)|H|e|E"
)
_SERIES: Final = re.compile(
    rf"""(?!{_MONTH}[A-Za-z]*-|(?:FYE?|CY|AD|BC|AM|PM|USD|EUR|GBP|NET|[QH]\d)-)
    (?: [A-Z]{{2,}}-(?!(?:19|20)\d\ds?$|\d+-?[a-z]{{2}}) | [A-Z]-(?=\d\d)(?!\d+-?[a-z]{{2}})
      | [A-Za-z-]+-(?=0\d|\d{{5,}}$) | [A-Z]+\d+-(?=\d{{3}})(?!(?:19|20)\d\d$)(?<!FY\d\d-)
      | \d+-[A-Z]{{1,4}}-(?<!-{_MONTH}-)(?=\d) | \d{{4,}}-(?=[A-Z]\d*$)(?![QH]\d) )""",
    re.VERBOSE,
)
_GOES_ON_AS_AN_AMOUNT: Final = re.compile(r"[.,:]\d|[ ]?(?:%|percent|per cent|[mb]illion|yard)")
_DIGIT: Final = re.compile(r"\d")


def hide_identifiers(text: str) -> str:
    """The text with HIDDEN in place of each character of an identifier, so that offsets stay the same."""
    if (text.isdecimal() and text[0] != "0") or not _DIGIT.search(text):
        return text
    if "@" in text:
        text = _EMAIL.sub(_hide, text)
    text = _FORMS.sub(_hide, text)
    text = _NAMED.sub(lambda match: (match["name"] or match["dial"]).ljust(len(match[0]), HIDDEN), text)
    return _WORD_WITH_DIGITS.sub(lambda match: _hide(match) if _is_code(match) else match[0], text)


def _hide(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _is_code(match: re.Match[str]) -> bool:
    """True for "INV-2024-0042", "web-01" and "7301e52", but not for "mid-1990s" or "1h15m30s"."""
    if any(map(_is_jumbled, _PARTS.split(match[0]))):
        return True
    return bool(_SERIES.match(match[0])) and not _GOES_ON_AS_AN_AMOUNT.match(match.string, match.end())


def _is_jumbled(word: str) -> bool:
    if word.isalpha() or word.isdecimal() or _FIGURE.fullmatch(word):
        return False
    if _EXPONENT.fullmatch(word) or (len(word) <= 128 and _HASH.fullmatch(word)):
        return True
    return not all(map(_JOINS_FIGURES.fullmatch, _BETWEEN_DIGITS.findall(word)))
