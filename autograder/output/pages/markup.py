"""Untrusted Markdown, code and feedback as HTML that can run nothing and load nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.notebook.pictures import IMAGE_TYPES, replace_pictures
from autograder.output.pages.maths import mathml

MAX_TEXT = 50_000
"""Longer text is shown as it was typed."""

# As in Jupyter, maths is lifted out first: Markdown would read a line that starts with a minus
# as a list. No body may hold its own opening mark, which keeps the search linear.
MATHS = re.compile(
    r"""
    ^[ ]{0,3}(?P<fence>`{3,10}|~{3,10}).*?(?:^[ ]{0,3}(?P=fence)|\Z)
    | ``[^`\n]+`` | `[^`\n]+` | \\\$
    | \$\$(?P<dollars>(?:(?!\$\$).)+)\$\$
    | \\?\\\[(?P<brackets>(?:(?!(?<!\\)\\\[|\\\\\[\D).)+?)\\?\\\]
    | (?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}
        (?:(?!\\begin\{(?P=name)\}).){0,5000}?\\end\{(?P=name)\})
    | \\?\\\((?P<parentheses>(?:(?!\\\().)+?)\\?\\\)
    | \$(?P<dollar>(?>\\text\w{0,2}\{[^{}$]{0,200}(?:\$[^$]{1,200}\$[^{}$]{0,200}){1,9}\}
        |\\[^\n]|(?!\n[ ]*\n)[^$\\])+?)\$
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
SLOT = re.compile("\ue000(\\d+)\ue001")
PICTURE_SLOT = re.compile("\ue002(\\d+)\ue001")
_DRAWABLE = tuple(f"data:{kind};base64," for kind in IMAGE_TYPES.values())
_HTML = (
    "p br wbr hr em strong s code pre span blockquote ul ol li h3 h4 h5 h6 img "
    "table thead tbody tr th td"
)
_MATHML = (
    "math mrow mi mn mo mtext mspace mstyle mpadded mphantom menclose msub msup msubsup munder "
    "mover munderover mmultiscripts mprescripts mfrac msqrt mroot mtable mtr mtd"
)
_MATHML_ATTRIBUTES = (
    "class style display displaystyle scriptlevel mathvariant stretchy symmetric largeop form "
    "lspace rspace minsize maxsize movablelimits width height depth voffset accent accentunder "
    "linethickness notation"
)
_STYLES = (
    "color width text-align justify-items margin-left padding-left padding-right padding-top "
    "padding-bottom border-top border-right border-bottom border-left font-size"
)
_cleaner = nh3.Cleaner(
    tags={*_HTML.split(), *_MATHML.split()},
    attributes={"img": {"src", "alt"}, "ol": {"start"}, "span": {"class"}, "code": {"class"}}
    | {tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML.split()},
    url_schemes={"data"},
    url_relative="deny",
    filter_style_properties=set(_STYLES.split()),
)
_lexer, _formatter = PythonLexer(), HtmlFormatter(nowrap=True)


def markdown(text: str) -> Markup:
    """Markdown with maths. Of its pictures, only those that are data: addresses are shown."""
    pictures: list[str] = []

    # They are set aside first, since a photograph would count against the limit on text.
    def set_aside(address: str, description: str) -> str:
        pictures.append(_picture(address, description))
        return f"\ue002{len(pictures) - 1}\ue001"

    rendered = _render(replace_pictures(text.replace("\ue002", ""), set_aside))
    return (
        Markup(_cleaner.clean(_restore(PICTURE_SLOT, rendered, pictures))) if pictures else rendered
    )


@lru_cache(maxsize=2048)
def code(source: str) -> Markup:
    if len(source) > MAX_TEXT:
        return escape(source)
    return Markup(highlight(source, _lexer, _formatter).rstrip("\n"))


@lru_cache(maxsize=2048)
def remark(text: str) -> Markup:
    """The grader's plain text, in which only `backticks` mean something."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def phrase(text: str) -> Markup:
    """One line of Markdown, such as a title or a rubric item, with no paragraph round it."""
    rendered = str(markdown(text)).strip()
    if rendered.startswith("<p>") and rendered.count("<p>") == 1:
        rendered = rendered.removeprefix("<p>").removesuffix("</p>")
    return Markup(rendered)


@lru_cache(maxsize=2048)
def _render(text: str) -> Markup:
    if len(text) > MAX_TEXT:
        return Markup("<pre>{}</pre>").format(text)
    formulas: list[str] = []

    def lift(match: re.Match[str]) -> str:
        block = match["dollars"] or match["brackets"] or match["environment"]
        if not (latex := block or match["parentheses"] or match["dollar"]):
            return match[0]
        formulas.append(mathml(latex, bool(block)))
        return f"\ue000{len(formulas) - 1}\ue001"

    lifted = MATHS.sub(lift, text.replace("\ue000", ""))
    return Markup(_cleaner.clean(_restore(SLOT, _parser.render(lifted), formulas)))


def _restore(slot: re.Pattern[str], text: str, pieces: list[str]) -> str:
    """Each piece goes back once, since a slot can also be spelt with character references."""
    unused = {str(number): piece for number, piece in enumerate(pieces)}
    return slot.sub(lambda match: unused.pop(match[1], ""), text)


def _picture(address: str, description: str) -> str:
    if address.startswith(_DRAWABLE):
        return f'<img src="{escape(address)}" alt="{escape(description or "A picture")}">'
    return f'<span class="absent">Image not in the notebook: {escape(address[:200])}</span>'


def _heading(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    """Headings rank below the page's own."""
    token = tokens[at]
    return f"<{'/' if token.nesting < 0 else ''}h{min(int(token.tag[1]) + 2, 6)}>"


# HTML and links stay as typed, so `a<b and c>d` is not lost and there is nothing to click.
_parser = MarkdownIt("js-default", {"highlight": lambda source, *_: str(code(source))}).disable(
    ["link", "image", "autolink", "reference"]
)
_parser.add_render_rule("heading_open", _heading)
_parser.add_render_rule("heading_close", _heading)
