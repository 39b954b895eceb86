"""Sphinx's settings. The manual is the repository's Markdown, as it stands."""

import gc
import sys
from pathlib import Path

gc.disable()  # a short run that frees little
sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

project = html_title = "Ticklet"
extensions = ["myst_parser", "repository_pages", "script_lexer"]

root_doc = "README"
include_patterns = ["README.md", "CONTRIBUTING.md", "docs/*.md"]
include_patterns += ["editors/README.md", "examples/README.md", "starters/*/README.md"]
exclude_patterns = ["build*", ".git", "**/node_modules"]

myst_all_links_external = True  # repository_pages resolves them
smartquotes = False  # or --option would get a dash
highlight_language = "text"
suppress_warnings = ["myst.header", "misc.highlighting_failure"]

html_theme = "basic"
html_style = "manual.css"
html_static_path = ["static"]
templates_path = ["templates"]
pygments_style = "default"
html_copy_source = html_use_index = False
html_show_search_summary = False  # a page on the disk may not fetch the pages that were found
