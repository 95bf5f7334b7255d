"""Finds the examples of a Markdown page.

A fenced block of `sh`, `console` or `python` is run, unless its fence says `no-run` after the
language, or it calls a program that builds, installs or deploys. A `console` block's commands
follow "$ ". tests/packaging builds the `cmake` and `cpp` blocks.
"""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]

FENCE = re.compile(r"^ *```(\w*)([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
# At the start of a command: such a tool, or any program that is named by its path.
OUT_OF_REACH = re.compile(
    r"(?:(?<!\\\n)^|[|;&] ) *(?:\w+=\S* +)*"
    r"(?:(?:apt|apt-get|cmake|docker|git|journalctl|kubectl|man|pip|sudo|systemctl)\s|[\w.]+/)",
    re.MULTILINE,
)


@dataclass
class Example:
    place: str
    language: str
    code: str


def find(page):
    text = (ROOT / page).read_text()
    for block in FENCE.finditer(text):
        language, code = block[1], textwrap.dedent(block[3])
        if language == "console":
            language, code = "sh", "".join(re.findall(r"^\$ ((?:.*\\\n)*.*\n)", code, re.MULTILINE))
        if "no-run" in block[2] or (language == "sh" and OUT_OF_REACH.search(code)):
            continue
        line = text.count("\n", 0, block.start()) + 1
        yield Example(f"{page}:{line}", language, code)


def runnable(page):
    """In order. Python blocks that follow one another make one program."""
    examples = []
    for example in find(page):
        if examples and examples[-1].language == example.language == "python":
            examples[-1].code += example.code
        elif example.language in ("sh", "python"):
            examples.append(example)
    return examples
