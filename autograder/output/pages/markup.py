"""Untrusted Markdown, code and feedback as HTML that can run nothing and load nothing."""

import base64
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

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
    | \$(?P<dollar>(?:\\[^\n]|(?!\n[ ]*\n)[^$\\])+?)\$
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
PASTED = re.compile(r"\]\((data:image/[\w+]+;base64,[\w+/=]+)\)")
SLOT = re.compile("\ue000(\\d+)\ue001")
# A data: image is inert even if it is SVG: browsers run and fetch nothing inside an <img>.
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
TAGS = (
    "p br hr em strong s code pre span blockquote ul ol li h3 h4 h5 h6 img "
    "table thead tbody tr th td math mrow mi mn mo mtext mspace mstyle mpadded mphantom menclose "
    "msub msup msubsup munder mover munderover mfrac msqrt mroot mtable mtr mtd"
)
ATTRIBUTES = {
    "img": {"src", "alt"},
    "ol": {"start"},
    "span": {"class"},
    "code": {"class"},
    "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "form", "lspace", "rspace", "minsize", "maxsize", "movablelimits"},
    "mspace": {"width", "linebreak"},
    "mstyle": {"displaystyle", "scriptlevel"},
    "mover": {"accent"},
    "mfrac": {"linethickness"},
    "menclose": {"notation"},
    "mtable": {"displaystyle", "columnspacing"},
    "mtd": {"columnalign"},
}
_cleaner = nh3.Cleaner(
    tags=set(TAGS.split()), attributes=ATTRIBUTES, url_schemes={"data"}, url_relative="deny"
)
_lexer, _formatter = PythonLexer(), HtmlFormatter(nowrap=True)


def markdown(text: str, attachments: Mapping[str, str] | None = None) -> Markup:
    """Markdown with maths. `attachments` gives a data: address for each pasted image's name."""
    if "![" not in text:
        return _render_plain(text)
    images = dict(attachments or {})

    # Colab writes a pasted photograph into the text, where it would count against the limit.
    def attach(match: re.Match[str]) -> str:
        images[name := f"pasted-{len(images)}"] = match[1]
        return f"](attachment:{name})"

    return _render(PASTED.sub(attach, text), images)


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


def data_address(content: bytes, kind: str = "image/png") -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


@lru_cache(maxsize=2048)
def _render_plain(text: str) -> Markup:
    return _render(text, {})


def _render(text: str, attachments: Mapping[str, str]) -> Markup:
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
    rendered = _parser.render(lifted, {"attachments": attachments})

    def restore(match: re.Match[str]) -> str:
        return "".join(formulas[int(match[1][:9]) :][:1])

    return Markup(_cleaner.clean(SLOT.sub(restore, rendered)))


def _image(
    _: object, tokens: Sequence[Token], at: int, __: object, env: dict[str, Mapping[str, str]]
) -> str:
    address = str(tokens[at].attrGet("src"))
    address = env["attachments"].get(unquote(address).removeprefix("attachment:"), address)
    if address.startswith(tuple(f"data:{kind};" for kind in IMAGE_TYPES)):
        return f'<img src="{escape(address)}" alt="An image in the notebook">'
    return f'<span class="absent">Image not in the notebook: {escape(address[:200])}</span>'


def _heading(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    """Headings rank below the page's own."""
    token = tokens[at]
    return f"<{'/' if token.nesting < 0 else ''}h{min(int(token.tag[1]) + 2, 6)}>"


# HTML and links stay as typed, so `a<b and c>d` is not lost and there is nothing to click.
_parser = MarkdownIt("js-default", {"highlight": lambda source, *_: str(code(source))}).disable(
    ["link", "autolink", "reference"]
)
_parser.add_render_rule("image", _image)
_parser.add_render_rule("heading_open", _heading)
_parser.add_render_rule("heading_close", _heading)
