"""How much of a project can run, and what blocks the rest."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gooseneck import Definition, Engine, GooseneckError, Location, Space
from gooseneck.errors import UnsupportedError
from gooseneck.parameters import assign_parameters
from gooseneck.variables import Origin, Value
from gooseneck_plugins.calls.survey import Child, Survey
from gooseneck_plugins.database.checks import connection_problems
from gooseneck_plugins.project.graph import NoStartError
from gooseneck_plugins.runners.checks import file_problems
from gooseneck_plugins.sources.globals import source_problems

_DETAIL = re.compile(r"\[\d+\]|; did you mean.*| is not supported")


def kind_of(problem: GooseneckError) -> str:
    return "unsupported" if isinstance(problem, UnsupportedError | NoStartError) else "invalid"


@dataclass
class FileReport:
    path: Path
    definition: Definition | None
    problems: list[GooseneckError]

    @property
    def status(self) -> str:
        if not self.problems:
            return "ok"
        return "invalid" if "invalid" in map(kind_of, self.problems) else "unsupported"


@dataclass
class RootReport:
    path: Path
    blocked_by: list[Path] = field(default_factory=list)
    """The files, its own included, that cannot run."""
    not_found: list[Child] = field(default_factory=list)

    @property
    def whole(self) -> bool:
        return not (self.blocked_by or self.not_found)


class Readiness:
    def __init__(self, engine: Engine, paths: Iterable[Path], parameters: Mapping[str, str]):
        self._engine = engine
        self._reports: dict[Path, FileReport] = {}
        self.source_problems = source_problems(engine)
        self.files = [self._report(path) for path in paths]

        given = {name: [Value(text, Origin("parameter"))] for name, text in parameters.items()}
        calls: dict[Definition, list[Child]] = {}
        for report in self.files:
            if report.definition:
                space = Space("job", report.definition.name, engine)
                space.inherit(engine.globals.values)
                assign_parameters(space, report.definition.parameters, given)
                calls[report.definition] = list(
                    Survey(engine).descendants(report.definition, space.values)
                )
        called = {call.definition for below in calls.values() for call in below}
        tops = [definition for definition in calls if definition not in called]
        self.roots = [self._root(top, calls[top]) for top in tops if top.kind == "job"]
        """The jobs that no file here is known to call."""
        self.not_found: dict[Location, str] = {
            call.node.location: call.why_not for top in tops for call in calls[top] if call.why_not
        }

    def blockers(self) -> list[tuple[str, int]]:
        """Each unsupported type or option with the number of files that need it, most first."""
        return Counter(
            blocker
            for report in self.files
            for blocker in dict.fromkeys(
                _DETAIL.sub("", problem.message)
                for problem in report.problems
                if isinstance(problem, UnsupportedError)
            )
        ).most_common()

    def _report(self, path: Path) -> FileReport:
        if path not in self._reports:
            try:
                definition = self._engine.load(path)
                problems = file_problems(self._engine.registry, definition)
                problems += connection_problems(definition, self._engine.place())
                self._reports[path] = FileReport(path, definition, problems)
                # Nothing is saved from here, and the XML is most of a file's weight.
                for part in (definition, *definition.nodes):
                    part.source = None
            except GooseneckError as error:
                self._reports[path] = FileReport(path, None, [error.at(Location(path))])
        return self._reports[path]

    def _root(self, job: Definition, calls: list[Child]) -> RootReport:
        paths = dict.fromkeys(
            [job.path, *(call.definition.path for call in calls if call.definition)]
        )
        return RootReport(
            job.path,
            [path for path in paths if self._report(path).problems],
            [call for call in calls if call.why_not],
        )
