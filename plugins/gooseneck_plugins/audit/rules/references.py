"""References that are never replaced by a value."""

import re
from collections.abc import Iterator

from gooseneck.substitution import SubstitutionError, references, substitute
from gooseneck_plugins.audit.project import Project
from gooseneck_plugins.audit.rule import Finding, rule

_SHOW = """
        --- main.kjb.toml
        job = "main"
        entries = [{ name = "Show", type = "WRITE_TO_LOG", settings.message = "${INBOX}" }]"""
_SQL_COMMENT = re.compile(r"('[^']*')|--[^\n]*|/\*.*?\*/", re.DOTALL)
_NAME = re.compile(r"\$\{([\w.-]+)\}|%%([\w.-]+)%%")


@rule(
    "reference-cycle",
    bad=f"""
        --- .kettle/kettle.properties
        BASE=${{INBOX}}/..
        INBOX=${{BASE}}/in{_SHOW}
        """,
    good="""
        --- .kettle/kettle.properties
        BASE=/data
        INBOX=${BASE}/in
        """,
)
def reference_cycle(project: Project) -> Iterator[Finding]:
    """Variables refer to each other in a circle, or one is nothing but a reference to itself.

    A circle fails every node that reads it. A parameter whose default is `${ITSELF}` does not
    inherit the variable that it hides: the reference stays as text.
    """
    fix = "give one of them a value that does not lead back to it"
    reported = set()
    for incident in project.incidents("error"):
        if isinstance(error := incident.error, SubstitutionError):
            reported.update(names := _names_in(error))
            finding = Finding("error", error.location, error.message, fix, names[0], incident.calls)
            yield finding.lowered(not incident.sure or _comes_from_default(project, names))
    space = project.engine.globals
    for name, value in space.values.items():
        try:
            substitute(value.text, space.text)
        except SubstitutionError as unread:
            if reported.isdisjoint(names := _names_in(unread)):
                reported.update(names)
                yield Finding("warning", value.origin.location, unread.message, fix, name)
    for reading in project.readings():
        # A mapping writes such a value when the name is undefined, which has a rule of its own.
        if reading.state == "unset" and reading.value and reading.value.origin.kind != "mapping":
            name, origin = reading.name, reading.value.origin
            message = f"{name} is only a reference to itself, so it stays as text where it is read"
            yield Finding("warning", origin.location, message, fix, name, origin.calls)


def _names_in(error: SubstitutionError) -> list[str]:
    return error.message.rpartition(": ")[2].split(" -> ") if " -> " in error.message else [""]


def _comes_from_default(project: Project, names: list[str]) -> bool:
    """Whether starting the root with a parameter would break the circle."""
    roots = (walk.start for walk in project.walks if walk.is_root)
    return any(
        parameter.name in names and parameter.name in references(parameter.default)
        for root in roots
        for parameter in root.parameters
    )


_QUERY = """
        --- load.ktr.toml
        transformation = "load"
        parameters.DAY = "monday"
        [[steps]]
        name = "Read"
        type = "TableInput"
        settings.sql = "SELECT * FROM orders WHERE day = '${DAY}'\""""


@rule("substitution-off", bad=_QUERY, good=f"{_QUERY}\n        settings.substitute = true")
def substitution_off(project: Project) -> Iterator[Finding]:
    """A text refers to a variable, but its node's box for substituting variables is not ticked.

    In SQL this is an error, since the database gets the reference itself. Comments don't count.
    `%%NAME%%` counts only if something gives that name a value, since it may be a LIKE pattern.
    """
    for _, node in project.nodes():
        for site, switch in project.scan(node).switched_off:
            is_sql = "sql" in site.setting or "query" in site.setting
            text = (
                _SQL_COMMENT.sub(lambda match: match[1] or "", site.text) if is_sql else site.text
            )
            found = (one for one in _NAME.finditer(text) if one[1] or _is_given(project, one[2]))
            if reference := next(found, None):
                name = reference[1] or reference[2]
                message = (
                    f"{reference[0]} stays as it is in {site.setting}, because substitution is off"
                )
                fix = f"tick the box that replaces variables (the setting {switch})"
                yield Finding("error" if is_sql else "warning", site.location, message, fix, name)


def _is_given(project: Project, name: str) -> bool:
    is_known = name in project.given_names or name in project.engine.globals.values
    return is_known or any(key.name == name for key in project.property_keys())
