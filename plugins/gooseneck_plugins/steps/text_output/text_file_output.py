from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from gooseneck_plugins.files.paths import expand_path, to_path
from gooseneck_plugins.rows import formatter
from gooseneck_plugins.sdk import Batch, GooseneckError, Level, Row, Step, step
from gooseneck_plugins.steps.text_output.lines import Lines
from gooseneck_plugins.steps.text_output.settings import TextOutput
from gooseneck_plugins.steps.text_output.text_file import ARCHIVE_SUFFIXES, TextFile


@step("TextFileOutput")
async def text_file_output(settings: TextOutput, step: Step) -> None:
    """Text file output. Each file replaces the previous one only when the step has finished."""
    with ExitStack() as resources:
        files = _Files(settings, step, resources)
        if not (settings.only_with_rows or settings.name_in_field):
            files.get(settings.filename)
        step.declare(layout := await step.input.layout())
        lines = None
        async for batch in step.input:
            lines = lines or Lines(settings, layout)
            if settings.name_in_field:
                files.write_by_field(lines, batch)
            else:
                files.write_in_parts(lines, batch)
            await step.emit(batch)
        files.finish(lines)


class _Files:
    def __init__(self, settings: TextOutput, step: Step, resources: ExitStack) -> None:
        self._settings = settings
        self._step = step
        self._resources = resources
        self._open: dict[str, TextFile] = {}
        self._by_path: dict[Path, TextFile] = {}
        self._part = 0
        self._rows_in_part = 0

    def get(self, base: str) -> TextFile:
        if base not in self._open:
            settings = self._settings
            if not base:
                raise GooseneckError("no file name is given")
            name = settings.stem(self._step.copy, base)
            name += f"_{self._part}" * (settings.split_every > 0)
            name += "" if settings.compression == "Zip" else settings.suffix
            path = to_path(name + ARCHIVE_SUFFIXES.get(settings.compression, ""))
            self._step.log(f"Writing {path}", Level.DETAILED)
            if path not in self._by_path:
                self._by_path[path] = TextFile(settings, self._step, path, self._resources)
            self._open[base] = self._by_path[path]
            if settings.add_to_result:
                self._step.add_file(path)
        return self._open[base]

    def write_in_parts(self, lines: Lines, batch: Batch) -> None:
        settings = self._settings
        # Kettle counts the header and footer among the lines of a part.
        room = max(settings.split_every - settings.header - settings.footer, 1)
        while settings.split_every > 0 and self._rows_in_part + len(batch) > room:
            fitting = room - self._rows_in_part
            file = self.get(settings.filename)
            self._write(file, lines, batch[:fitting])
            file.write(lines.header * settings.footer)
            self._open.pop(settings.filename).rest()
            batch, self._part, self._rows_in_part = batch[fitting:], self._part + 1, 0
        self._write(self.get(settings.filename), lines, batch)
        self._rows_in_part += len(batch)

    def write_by_field(self, lines: Lines, batch: Batch) -> None:
        position = batch.layout.position(self._settings.name_field)
        name_of = formatter(batch.layout[position])
        by_name: dict[str, list[Row]] = defaultdict(list)
        for row in batch.rows:
            by_name[name_of(row[position]) or ""].append(row)
        for name, rows in by_name.items():
            file = self.get(expand_path(self._step, name, "write"))
            self._write(file, lines, Batch(batch.layout, rows))
            file.rest()

    def finish(self, lines: Lines | None) -> None:
        settings = self._settings
        last_line = settings.last_line if settings.last_line.strip() else ""
        if last_line and not settings.name_in_field:
            self.get(settings.filename)
        for file in dict.fromkeys(self._open.values()):
            file.write((lines.header if lines and settings.footer else "") + last_line)
            file.rest()

    def _write(self, file: TextFile, lines: Lines, batch: Batch) -> None:
        if file.needs_header:
            file.needs_header = False
            file.write(lines.header)
            self._step.counts["output"] += 1
        if len(batch):
            file.write(lines.text(batch))
            self._step.counts["output"] += len(batch)
