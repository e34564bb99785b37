"""LaTeX to the MathML that browsers draw by themselves, with no script and no download.

latex2mathml writes MathML 3. Browsers draw the smaller MathML Core, so its output is adjusted.
"""

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 5_000
# A few nested macros can expand to gigabytes.
DEFINITION = re.compile(r"\\(def|newcommand|newenvironment)")
REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\\\\[[\d.]+(pt|ex|em|mm)\]", r"\\\\"),
        (r"\\(begin|end)\{(?:align|aligned|eqnarray)\*?\}", r"\\\1{align*}"),
        (r"\\(begin|end)\{(?:gather|gathered|multline)\*?\}", r"\\\1{matrix}"),
        # Brackets stretch to the tallest thing in their group, so a matrix needs its own.
        (r"\\begin\{[pbBvV]matrix\}", r"{\g<0>"),
        (r"\\end\{[pbBvV]matrix\}", r"\g<0>}"),
        (r"\\[lr]?Vert(?![a-zA-Z])", r"\\|"),
        (r"\\[lr]?vert(?![a-zA-Z])", "|"),
        (r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}"),
        (r"\\sim(?![a-zA-Z])", "\u223c"),
        (r"\\nonumber|\\label\{[^{}]*\}", ""),
    )
]
REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
ALPHABETS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "fraktur": "FRAKTUR",
    "monospace": "MONOSPACE",
    "sans-serif": "SANS-SERIF",
    "script": "SCRIPT",
}
ACCENTS = {"^": "\u0302", "~": "\u02dc", "\u00af": "\u00af", "\u2192": "\u20d7"}
RELATIONS = set("\u223c\u27c2:")
ORDINARY = set("|\u2016/.\u2032\u22a4\u22ba\u2202\u2207\u221e")
OPENING = set("([{\u27e8")
CLOSING = set(")]}\u27e9!")
SCRIPTS = {"msub", "msup", "msubsup", "munder"}
ROWS = {"mrow", "mtd", "mstyle", "msqrt"}
THIN = "0.17em"


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool) -> str:
    """The formula as MathML, or as its source if it cannot be read. The caller sanitises it."""
    if len(latex) <= MAX_FORMULA and not DEFINITION.search(latex):
        try:
            math = convert_to_element(_simplified(latex), display="block" if display else "inline")
            _adjust(math)
            return tostring(math, encoding="unicode", short_empty_elements=False)
        except Exception:  # The converter's errors share no base class, and some are built-ins.
            pass
    return f'<code class="tex">{html.escape(latex.strip())}</code>'


def _simplified(latex: str) -> str:
    for pattern, replacement in REWRITES:
        latex = pattern.sub(replacement, latex)
    return latex


def _adjust(element: Element) -> None:
    for child in element:
        _adjust(child)
    if element.text:
        text = REFERENCE.sub(lambda match: html.unescape(match[0]), element.text)
        if text.startswith("\\") and len(text) > 1 and element.tag != "mtext":
            raise ValueError(f"unknown command {text}")
        alphabet = ALPHABETS.get(element.get("mathvariant", ""))
        if alphabet and element.tag != "mtext":
            text = "".join(_letter(character, alphabet) for character in text)
        element.text = text
        if element.tag == "mi" and text in RELATIONS:
            element.tag = "mo"
        if element.tag == "mi" and "\u0391" <= text <= "\u03a9":
            element.set("mathvariant", "normal")  # TeX sets Greek capitals upright.
        if element.tag == "mo" and (text in ORDINARY or text[0].isalpha()):
            element.attrib.update(lspace="0", rspace="0")
        if element.tag == "mo" and text in OPENING | CLOSING:
            element.attrib.update(form="prefix" if text in OPENING else "postfix", lspace="0")
    if element.tag == "mover" and len(element) == 2 and element[1].text in ACCENTS:
        element.set("accent", "true")
        element[1].text = ACCENTS[element[1].text]
    if element.tag == "msup" and len(element) == 2 and element[1].text in ("\u2032", "\u2033"):
        element.tag = "mrow"  # The font's prime is already raised.
    if element.tag == "msub" and len(element) and element[0].text in ("min", "max", "lim", "sup"):
        element.tag = "munder"
        element[0].set("movablelimits", "true")
    if element.tag in ROWS:
        _space(element)


def _letter(character: str, alphabet: str) -> str:
    """Core has no `mathvariant`: a bold x is a character of its own."""
    name = re.sub(r"(LATIN|GREEK|LETTER|LUNATE) ", "", unicodedata.name(character, ""))
    for candidate in (f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return character


def _space(row: Element) -> None:
    """TeX's spacing: a gap round a name such as log, and none after a sign."""
    spaced: list[Element] = []
    before = None
    for child in row:
        nucleus = _nucleus(child)
        if before is not None:
            if (_is_name(before) and not _is_symbol(nucleus)) or (
                _is_name(nucleus) and not (_is_symbol(before) and before.text not in CLOSING)
            ):
                spaced.append(Element("mspace", width=THIN))
            follows_operator = _is_symbol(before) and before.text not in CLOSING | ORDINARY
            if child.text in ("\u2212", "+", "\u00b1") and follows_operator:
                child.set("form", "prefix")
        spaced.append(child)
        before = nucleus
    row[:] = spaced


def _nucleus(element: Element) -> Element:
    return element[0] if element.tag in SCRIPTS and len(element) else element


def _is_name(element: Element) -> bool:
    text = element.text or ""
    return element.tag in ("mi", "mo") and len(text) > 1 and text[0].isalpha()


def _is_symbol(element: Element) -> bool:
    return element.tag == "mo" and not _is_name(element)
