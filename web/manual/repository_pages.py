"""A Sphinx extension that makes Markdown written for the repository work as a site.

The README's tables become the sidebar, headings get the anchors that GitHub gives them, and each
source file or folder that a page links to gets a page of its own.
"""

import posixpath
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

LANGUAGES = {".c": "c", ".h": "c", ".cpp": "cpp", ".hpp": "cpp", ".tks": "basic", ".ts": "ts"}
PICTURES = {".gif", ".png", ".svg"}

# The files and folders that the pages read in this run link to.
linked_sources: set[str] = set()


def add_contents(app: Sphinx, page: str, source: list[str]) -> None:
    """Each table of pages is a section of the sidebar, named by its first heading."""
    if page != app.config.root_doc:
        return
    listed = {page}
    sections = []
    for table in re.findall(r"(?:^\|.*\n)+", source[0].partition("\n## Manual")[2], re.M):
        links = dict.fromkeys(re.findall(r"\]\(([^#)]+)\.md", table))
        sections.append((table.split("|")[1].strip(), [x for x in links if x not in listed]))
        listed.update(links)
    sections.append(("More", sorted(app.env.found_docs - listed)))
    for caption, pages in sections:
        if pages:
            lines = ["", "```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```", ""]
            source[0] += "\n".join(lines)


def name_headings(app: Sphinx, tree: Any) -> None:
    """An `<a id>` in a heading moves to the section, or the page's contents would repeat it."""
    seen: dict[str, int] = {}
    for section in tree.findall(nodes.section):
        title, ids = section[0], []
        for markup in list(title.findall(nodes.raw)):
            ids += re.findall(r'id="(.*?)"', markup.astext())
            markup.parent.remove(markup)
        slug = re.sub(r"[^\w -]", "", title.astext().lower()).replace(" ", "-")
        count = seen[slug] = seen.get(slug, -1) + 1
        section["ids"] = ids or [f"{slug}-{count}" if count else slug]


def page_of(app: Sphinx, path: str) -> str:
    """The page that shows a file or a folder of the repository."""
    name = path.removesuffix(".md")
    return name if name != path and name in app.env.found_docs else f"source/{path}"


def files_of(app: Sphinx, path: str) -> list[str]:
    """The file itself, or the source files in a folder."""
    root = Path(app.srcdir)
    if (root / path).is_file():
        return [path]
    found = (file for file in (root / path).rglob("*") if file.suffix in LANGUAGES)
    return sorted(file.relative_to(root).as_posix() for file in found)


def resolve_links(app: Sphinx, tree: Any) -> None:
    page = app.env.docname
    for link in tree.findall(nodes.reference):
        url = urlsplit(link.get("refuri", ""))
        if url.scheme or not url.path:
            continue
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(url.path)))
        if path.startswith(("..", "/")) or not Path(app.srcdir, path).exists():
            getLogger(__name__).warning(f"{url.path} is not in the repository", location=link)
            continue
        target = page_of(app, path)
        if target not in app.env.found_docs:
            linked_sources.add(path)
            for file in files_of(app, path):
                app.env.note_dependency(file)
        link["refuri"] = app.builder.get_relative_uri(page, target)
        link["refuri"] += f"#{url.fragment}" if url.fragment else ""


def show_file(app: Sphinx, path: str) -> str:
    file = Path(app.srcdir, path)
    if file.suffix in PICTURES:
        copy = Path(app.outdir, "source", path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.read_bytes())
        return f'<img src="{escape(file.name)}" alt="">'
    language = LANGUAGES.get(file.suffix, "text")
    return str(app.builder.highlighter.highlight_block(file.read_text("utf-8"), language))


def show_folder(app: Sphinx, path: str, files: list[str]) -> str:
    def item(file: str) -> str:
        url = app.builder.get_relative_uri(page_of(app, path), page_of(app, file))
        return f'<li><a href="{escape(url)}">{escape(posixpath.relpath(file, path))}</a></li>'

    return f"<ul>{''.join(map(item, files))}</ul>"


def source_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
    def page(path: str, body: str) -> tuple[str, dict[str, str], str]:
        title = escape(path)
        return page_of(app, path), {"title": title, "body": f"<h1>{title}</h1>{body}"}, "page.html"

    files = set()
    for path in sorted(linked_sources):
        inside = files_of(app, path)
        files.update(inside)
        if inside != [path]:
            yield page(path, show_folder(app, path, inside))
    for file in sorted(files):
        yield page(file, show_file(app, file))


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_contents)
    app.connect("doctree-read", name_headings, priority=100)  # before the contents are collected
    app.connect("doctree-read", resolve_links)
    app.connect("html-collect-pages", source_pages)
