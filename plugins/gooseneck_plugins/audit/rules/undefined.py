"""Variables that a place reads and does not get."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from gooseneck import Location, Value
from gooseneck.context import UndefinedError
from gooseneck.errors import suggest
from gooseneck_plugins.audit.project import Project, Walk
from gooseneck_plugins.audit.rule import Finding, rule
from gooseneck_plugins.inspection.journal import Calls, Reading
from gooseneck_plugins.inspection.misses import Miss, Misses
from gooseneck_plugins.inspection.showing import author, short

_JAVA = ("java.", "sun.", "os.", "user.", "file.")
_FIXES = {
    "withheld": "tick 'Pass parameter values to sub-transformation' there, or map {name}",
    "removed": "give that line a value",
    "scope": "give that write a wider scope, or set {name} on the way here",
    "way": "set {name} on every way here",
    "later": "set {name} before this runs",
    "parameter": "map {name} for this child too, or set it in the calling job",
}


class _Place(NamedTuple):
    """A reading with no value, and the value that the same place gets on another way."""

    position: int
    unset: Reading
    otherwise: Value | None


def _places(walk: Walk) -> Iterator[_Place]:
    unset: dict[tuple[str, Location, Calls], tuple[int, Reading]] = {}
    readings = walk.journal.readings
    for position, one in enumerate(readings):
        if one.state == "unset" and one.value is None and one.expanded:
            unset.setdefault((one.name, one.location, one.calls), (position, one))
    names = {reading.name for _, reading in unset.values()}
    others = {
        (r.name, r.location, r.calls): r.value for r in readings if r.name in names and r.value
    }
    for key, (position, reading) in unset.items():
        if not reading.name.startswith(_JAVA):
            yield _Place(position, reading, others.get(key))


@rule(
    "undefined-variable",
    bad="""
        --- main.kjb.toml
        job = "main"
        [[entries]]
        name = "Choose"
        type = "SET_VARIABLES"
        settings.variables = [{ name = "REGION", value = "north", scope = "CURRENT_JOB" }]
        [[entries]]
        name = "Report"
        type = "TRANS"
        settings = { filename = "report.ktr.toml", pass_all = false }
        --- report.ktr.toml
        transformation = "report"
        steps = [{ name = "Show", type = "WriteToLog", settings.message = "${REGION}" }]
        """,
    good="""
        --- report.ktr.toml
        transformation = "report"
        parameters.REGION = "north"
        steps = [{ name = "Show", type = "WriteToLog", settings.message = "${REGION}" }]
        """,
)
def undefined_variable(project: Project) -> Iterator[Finding]:
    """A place reads a variable that is not set there, so the reference stays in its text.

    It is an error if the same run sets the name and that write does not reach the place, or if
    the sources of global variables are known. Otherwise the name is listed once, as an input
    that the project needs.
    """
    judge = _Judge(project)
    for walk in project.walks:
        misses = Misses(walk.journal)
        for position, reading, otherwise in _places(walk):
            if not otherwise:
                yield from judge.unset(walk, reading, misses.of(reading, position))
    problems = list(project.source_problems())
    # A source that failed may well hold every name that would be listed.
    yield from () if problems else judge.inputs()
    for problem in problems:
        if isinstance(problem, UndefinedError):
            message = f"this source is skipped, so its names are not checked: {problem.message}"
            yield Finding("warning", problem.location, message, "give it with -D or --assume")


class _Judge:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._suggestion = cache(lambda name: suggest(name, self.names - {name}))
        self.needed: dict[str, list[Reading]] = defaultdict(list)

    def unset(self, walk: Walk, reading: Reading, misses: list[Miss]) -> Iterator[Finding]:
        name, known = reading.name, self.project.sources_known
        finding = Finding("error", reading.location, "", "", name, reading.calls)
        if any(miss.kind == "together" for miss in misses):
            return
        subject = (
            f"{name}, which the value of {reading.via[-1]} refers to," if reading.via else name
        )
        if misses:
            kind, origin, reason = misses[0]
            message = f"{subject} is not set here. It is set by {author(origin)}, but {reason}"
            finding = finding._replace(message=message, fix=_FIXES[kind].format(name=name))
            yield finding.lowered(not reading.sure or (kind == "parameter" and not known))
        elif known or name.startswith("Internal."):
            message = f"{subject} is not set here{self._suggestion(name)}"
            fix = f"set {name} in a properties file or before this runs, or make it a parameter"
            if name.startswith("Internal."):
                fix = "use one that exists here, such as Internal.Entry.Current.Directory"
            from_caller = walk.may_be_child and name in self.project.given_names
            yield finding._replace(message=message, fix=fix).lowered(
                not reading.sure or from_caller
            )
        else:
            self.needed[name].append(reading)

    def inputs(self) -> Iterator[Finding]:
        for reading in self.project.readings():
            if reading.state == "unknown" and reading.value is None and reading.expanded:
                name = reading.name
                if name not in self.names and not name.startswith((*_JAVA, "Internal.")):
                    self.needed[name].append(reading)
        listed = {key.name: key.location.file for key in self.project.property_keys()}
        for name, readings in self.needed.items():
            first, places = min(readings, key=lambda one: len(one.via)), _count(readings)
            if name in self.project.set_by_nodes:
                message = f"{name} is set in the project, but not in this run{places}"
                fix = "name the real entry points with --root, or give it with -D"
                finding = Finding("warning", first.location, message, fix, name, first.calls)
                yield finding.lowered(not first.sure)
                continue
            message = f"{name} is an input that the project needs: nothing here sets it{places}"
            if file := listed.get(name):
                message += f"; it is a key of {short(file)}"
            fix = "audit with KETTLE_HOME or -D as in a real run, to have it checked"
            yield Finding("note", first.location, message, fix, name, first.calls)

    @cached_property
    def names(self) -> set[str]:
        """All that something in the project gives a value."""
        starts = self.project.starts()
        written = {write.name for walk in self.project.walks for write in walk.journal.writes}
        internal = {name for start in starts for name in start.own if name.startswith("Internal.")}
        return (
            self.project.given_names | written | internal | set(self.project.engine.globals.values)
        )


@rule(
    "maybe-undefined-variable",
    bad="""
        --- main.kjb.toml
        job = "main"
        hops = [
            { from = "Start", to = "Rush?" },
            { from = "Rush?", to = "Hurry" },
            { from = "Rush?", to = "Show", when = "failure" },
            { from = "Hurry", to = "Show" },
        ]
        [[entries]]
        name = "Rush?"
        type = "FILE_EXISTS"
        settings.filename = "rush.flag"
        [[entries]]
        name = "Hurry"
        type = "SET_VARIABLES"
        settings.variables = [{ name = "PACE", value = "fast" }]
        [[entries]]
        name = "Show"
        type = "WRITE_TO_LOG"
        settings.message = "${PACE}"
        """,
    good="""
        --- .kettle/kettle.properties
        PACE=slow
        """,
)
def maybe_undefined_variable(project: Project) -> Iterator[Finding]:
    """A variable is set on some ways to a place that reads it, and not on others.

    Of the places that miss the same write, the first is reported.
    """
    for walk in project.walks:
        by_setter: dict[tuple[str, Location], list[_Place]] = defaultdict(list)
        for place in _places(walk):
            if place.otherwise:
                by_setter[place.unset.name, place.otherwise.origin.location].append(place)
        for (name, _), places in by_setter.items():
            _, reading, otherwise = min(places, key=lambda place: not place.unset.sure)
            assert otherwise is not None
            message = f"{name} is set by {author(otherwise.origin)}, but not on every way here"
            if reading.cause:
                message += f": that depends on how {reading.cause.location.node!r} ends"
            message += _count([place.unset for place in places])
            fix = f"give {name} a value before the ways part, or come here only on success"
            finding = Finding("warning", reading.location, message, fix, name, reading.calls)
            yield finding.lowered(not reading.sure)


def _count(readings: list[Reading]) -> str:
    count = len({reading.location for reading in readings})
    return f" ({count} places read it)" if count > 1 else ""
