"""The manual's pages, and the commands in them. docs/testing.md has the conventions."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from harness.programs import ROOT

MANUAL = sorted(str(path.relative_to(ROOT)) for path in (ROOT / "docs").rglob("*.md"))
PAGES = ["README.md", "CHANGELOG.md", *MANUAL]
CIRCUMSTANCES = tomllib.loads((Path(__file__).parent / "circumstances.toml").read_text())

FENCE = re.compile(r"^( *)```(.*)\n((?s:.*?))^ *```$", re.M)
# A line goes on after a backslash, and a here-document until its end.
COMMAND = r"(?:.*\\\n)*(?:.*<<'?(?P<end>[A-Z]+)'?.*\n(?:.*\n)*?(?P=end)$|.*)"


@dataclass
class Command:
    text: str
    shown: str | None = None  # What the page says that it prints


@dataclass
class File:
    name: str
    text: str


def blocks(page):
    """The language and the text of each."""
    found = FENCE.findall((ROOT / page).read_text())
    return [(language, re.sub(f"(?m)^{indent}", "", text)) for indent, language, text in found]


def prose(page):
    return FENCE.sub("", (ROOT / page).read_text())


def steps_of(language, text):
    if language == "console":
        assert text.startswith("$ "), text
        found = re.finditer(rf"^\$ (?P<text>{COMMAND})\n(?P<shown>(?:(?!\$ ).*\n)*)", text, re.M)
        return [Command(one["text"], one["shown"]) for one in found]
    if language == "sh":
        return [Command(one[0]) for one in re.finditer(rf"^(?=[^#\n]){COMMAND}", text, re.M)]
    name = re.match(r"(?:--|#) (\S+\.\w+)\n", text)
    return [File(name[1], text)] if name else []


def commands(page):
    return [step for block in blocks(page) for step in steps_of(*block) if isinstance(step, Command)]


def script(page):
    """What is played: the page's steps, each after what it is given, less those that are not run."""
    given = dict(CIRCUMSTANCES.get(page, {}).get("given", {}))
    not_run = tuple(CIRCUMSTANCES.get(page, {}).get("not_run", {}))
    steps = []
    for step in (step for block in blocks(page) for step in steps_of(*block)):
        if isinstance(step, Command):
            if step.text.startswith(not_run):
                continue
            for start in [start for start in given if step.text.startswith(start)]:
                steps += steps_of("sh", given.pop(start))
        steps.append(step)
    assert not given, f"{page} runs no command that starts so: {list(given)}"
    return steps
