r"""Regular expressions as Rhino reads them: `\w` and `\b` know the letters of every alphabet."""

import re
from collections.abc import Iterator
from functools import cache

from gooseneck_plugins.base.scripts import code_of

WORD_ESCAPE = re.compile(r"\\[wWbB]")

_SET = r"\[(?:[^\]\\\n]|\\.)*\]"
_LITERAL = re.compile(rf"/(?P<source>(?:[^/\\\[\n]|\\.|{_SET})+)/(?P<flags>[a-z]*)")
_PART = re.compile(rf"{_SET}|\\.")
# As in `[\w-.]`, where the hyphen stands for itself.
_IN_SET = re.compile(r"-?\\[wW]-?|\\.")


def pattern_literals(script: str) -> Iterator[re.Match[str]]:
    code = code_of(script)
    for slash in re.finditer("/", script):
        if code[slash.start()] == "0" and (found := _LITERAL.match(script, slash.start())):
            yield found


def widened(source: str) -> str:
    """For an engine whose words are ASCII."""
    if not WORD_ESCAPE.search(source):
        return source
    spellings = word_spellings()

    def in_set(found: re.Match[str]) -> str:
        before, escape, after = re.split(r"(\\.)", found[0])
        if escape not in (r"\w", r"\W"):
            return found[0]
        return r"\-" * len(before) + spellings[f"[{escape}]"] + r"\-" * len(after)

    def widen(found: re.Match[str]) -> str:
        part = found[0]
        return _IN_SET.sub(in_set, part) if part[0] == "[" else spellings.get(part, part)

    return _PART.sub(widen, source)


@cache
def word_spellings() -> dict[str, str]:
    """The longest first. A key in brackets is the escape within a set."""
    kinds = "".join(
        "w" if character.isalpha() or character in "0123456789_" else "W"
        for character in map(chr, range(0x10000))
    )
    letters, others = (
        "".join(rf"\u{run.start():04x}-\u{run.end() - 1:04x}" for run in re.finditer(kind, kinds))
        for kind in ("w+", "W+")
    )
    word = f"(?:[{letters}])"
    return {
        r"\b": f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))",
        r"\B": f"(?:(?<={word})(?={word})|(?<!{word})(?!{word}))",
        r"\w": word,
        r"\W": f"(?:[^{letters}])",
        r"[\w]": letters,
        r"[\W]": others,
    }
