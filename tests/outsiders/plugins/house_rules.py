from collections.abc import Iterator

from gooseneck_plugins.audit.rule import Finding, Project, rule

BAD = """
    --- load.ktr.toml
    transformation = "load"
    steps = [{ name = "Show", type = "WriteToLog" }]
    """


@rule("rows-in-log", bad=BAD, good=BAD.replace("WriteToLog", "Dummy"))
def rows_in_log(project: Project) -> Iterator[Finding]:
    """A step writes rows to the log."""
    for _, node in project.nodes():
        if node.type == "WriteToLog":
            yield Finding("note", node.location, "rows reach the log", "remove the step")
