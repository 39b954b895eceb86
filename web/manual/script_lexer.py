"""A Sphinx extension that colours scripts, which the manual marks as `basic`."""

import re

from pygments.lexer import RegexLexer
from pygments.token import Comment, Keyword, Name, Number, String, Text
from sphinx.application import Sphinx

ANYWHERE = """and as case const dim each else elseif end endif exit false for function if in is mod
    next none not or return select step sub then to true until wait wend while"""

# These can be names too, so they count only where a statement or a call begins.
OPENING = """abort all choose continue cutscene declare defer delay dismiss do enum include jump
    kill loop once option print race redim start type vary"""


def one_of(words: str) -> str:
    return rf"(?:{'|'.join(words.split())})\b"


class ScriptLexer(RegexLexer):
    flags = re.IGNORECASE | re.MULTILINE
    tokens = {
        "root": [
            (r"'.*", Comment),
            (r'\$?"[^"\n]*"', String),
            (r":.*?(?=(?: #\w+)?$)", String),
            (r"#\w+", Name.Label),
            (rf"(?:^[ \t]*|(?<=end )|(?<=then )|(?<=wait )|(?<== )){one_of(OPENING)}", Keyword),
            (rf"(?<!\.){one_of(ANYWHERE)}", Keyword),
            (r"0x[0-9a-f]+|\d*\.?\d+", Number),
            (r"\w+|[\s\S]", Text),
        ]
    }


def setup(app: Sphinx) -> None:
    app.add_lexer("basic", ScriptLexer)
