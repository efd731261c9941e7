"""Passwords that are kept in the project."""

from collections.abc import Iterator

from gooseneck import Location
from gooseneck.secrets import Redactor, is_secret_name
from gooseneck.substitution import has_markers
from gooseneck_plugins.audit.project import Project
from gooseneck_plugins.audit.rule import Finding, rule

_CONNECTION = """
        --- main.kjb.toml
        job = "main"
        settings.connections = [{ name = "dw", user = "etl", password = "open sesame" }]
        entries = [{ name = "Done", type = "SUCCESS" }]"""


@rule("secret-in-file", bad=_CONNECTION, good=_CONNECTION.replace("open sesame", "${DW_PASSWORD}"))
def secret_in_file(project: Project) -> Iterator[Finding]:
    """A password, token or key is written out in a job, transformation or properties file.

    Kettle's "Encrypted" passwords count, since anyone can reverse them. `kettle.properties` in a
    `.kettle` folder is the place for secrets, and is not reported.
    """
    fix = "use a variable, set by a source that is kept out of version control"
    for location, variable, text in _candidates(project):
        probe = Redactor()
        probe.add(text.removeprefix("Encrypted"))
        if probe.known and not has_markers(text):
            how = "only obscured" if text.startswith("Encrypted ") else "written out"
            yield Finding("warning", location, f"a secret is {how} here", fix, variable)


def _candidates(project: Project) -> Iterator[tuple[Location, str, str]]:
    for scan in project.scans():
        for site in scan.secrets:
            yield site.location, "", site.text
    for definition in project.definitions.values():
        for name, default, _, location in definition.parameters:
            if is_secret_name(name):
                yield location, name, default
        for node in filter(project.assigns, definition.nodes):
            for key in ("variables", "parameters"):
                for position, line in enumerate(node.settings.get(key, ())):
                    if isinstance(line, dict) and is_secret_name(name := line.get("name", "")):
                        yield node.locate((key, position)), name, line.get("value", "")
    for name, text, location in project.property_keys():
        file = location.file
        is_own = file and file.is_relative_to(project.folder) and file.parent.name != ".kettle"
        if is_own and is_secret_name(name):
            yield location, name, text
