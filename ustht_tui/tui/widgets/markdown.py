"""Rich's markdown, made to hide nothing and to keep to the theme's colours."""

from typing import ClassVar

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.padding import Padding
from rich.text import Text

from ustht_tui.text.display import displayable

# HTML would be dropped, and an entity such as `&#27;` could spell a control character.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["strikethrough", "table"])
    .disable("entity")
)


class _Code(CodeBlock):
    """A code block, indented and in one colour, without syntax highlighting."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Padding(Text(self.text.plain.rstrip(), "accent"), (0, 0, 0, 2))


class _LeftHeading(Heading):
    """A heading that isn't centred or boxed."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class PlainMarkdown(Markdown):
    """Markdown that shows HTML and links' targets as text, and keeps line breaks."""

    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "fence": _Code,
        "code_block": _Code,
        "heading_open": _LeftHeading,
    }

    def __init__(self, source: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(displayable(source))
        for token in (child for block in self.parsed for child in block.children or ()):
            if token.type == "softbreak":  # people break these lines on purpose
                token.type = "hardbreak"
            elif token.type == "link_open":
                token.attrs["href"] = displayable(str(token.attrs.get("href", "")))
