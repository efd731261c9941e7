"""Printing the manual's page of audit rules."""

from collections.abc import Iterator, Mapping

from gooseneck.registry import Registry

_HEAD = """# Audit rules

Generated from the rules of [`gooseneck audit`](audit.md); every example here is run by the tests.
The examples are [in TOML](toml.md) because it is short. The rules treat Kettle's XML the same.
"""


def manual() -> str:
    registry = Registry()
    registry.add_installed()
    rules = registry.components("rule")
    lines = [_HEAD, "| Rule | Finds |", "|---|---|"]
    for rule in rules:
        summary = rule.schema["description"].partition("\n")[0]
        lines.append(f"| [`{rule.name}`](#{rule.name}) | {summary} |")
    for rule in rules:
        lines += "", f"## {rule.name}", "", rule.schema["description"]
        lines += _example("Reported:", rule.trait("bad"))
        lines += _example("Not reported, after this change:", rule.trait("good"))
    return "\n".join(lines) + "\n"


def _example(title: str, files: Mapping[str, str]) -> Iterator[str]:
    yield from ("", title)
    for name, text in files.items():
        yield from ("", f"```{name.rpartition('.')[2]}", f"# {name}", text.rstrip(), "```")


if __name__ == "__main__":
    print(manual(), end="")
