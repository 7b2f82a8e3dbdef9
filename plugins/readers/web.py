"""Web pages: the article, without what surrounds it."""

from collections.abc import Iterator

from textmine.api import File, Record, reader

LONGEST_PAGE = 20_000_000
_AROUND = (
    "nav, script, style, template, svg, [hidden], [role=navigation], [role=banner], "
    "[role=contentinfo], body > footer"
)


@reader(".html", ".htm", ".xhtml")
def html(file: File) -> Iterator[Record]:
    """The heading and paragraphs of the main content. Nothing that the page links to is fetched."""
    from trafilatura import extract

    page = file.whole(LONGEST_PAGE)
    article = extract(page, include_comments=False, fast=True) or ""
    yield Record("\n\n".join(filter(None, map(str.strip, article.split("\n")))))
