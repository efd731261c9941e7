from collections import defaultdict
from contextlib import ExitStack

from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.base.paths import expand_path
from gooseneck_plugins.rows import formatter
from gooseneck_plugins.rows.compare import empty_is_null
from gooseneck_plugins.sdk import Batch, GooseneckError, Layout, Level, Row, Step, step
from gooseneck_plugins.steps.text_output.lines import Lines
from gooseneck_plugins.steps.text_output.settings import TextOutput
from gooseneck_plugins.steps.text_output.text_file import ARCHIVE_SUFFIXES, TextFile


@step("TextFileOutput", effect="writes", sets=())
async def text_file_output(settings: TextOutput, step: Step) -> None:
    """Text file output. Each file replaces the previous one only when the step has finished."""
    # In Kettle, a file that cannot be created fails the run, rather than its start.
    await step.start()
    with ExitStack() as resources:
        files = _Files(settings, step, resources)
        if not (settings.only_with_rows or settings.name_in_field):
            files.get(settings.filename)
        step.declare(layout := await step.input.layout())
        lines = None
        async for batch in step.input:
            lines = lines or Lines(settings, layout, empty_is_null(step))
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
        self._by_path: dict[FilePath, TextFile] = {}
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
            path = self._step.path(name + ARCHIVE_SUFFIXES.get(settings.compression, ""))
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
            self._write(file, lines, lines.text(batch[:fitting]), fitting)
            self._end(self._open.pop(settings.filename), lines, "")
            batch, self._part, self._rows_in_part = batch[fitting:], self._part + 1, 0
        self._write(self.get(settings.filename), lines, lines.text(batch), len(batch))
        self._rows_in_part += len(batch)

    def write_by_field(self, lines: Lines, batch: Batch) -> None:
        position = batch.layout.position(self._settings.name_field)
        name_of = formatter(batch.layout[position])
        names = batch.select(Layout([batch.layout[position]]), [position]).rows
        by_name: dict[Row, list[str]] = defaultdict(list)
        for name, text in zip(names, lines.each(batch), strict=True):
            by_name[name].append(text)
        for (value,), texts in by_name.items():
            file = self.get(expand_path(self._step, name_of(value) or "", "write"))
            self._write(file, lines, lines.joined(texts), len(texts))
            file.rest()

    def finish(self, lines: Lines | None) -> None:
        settings = self._settings
        last_line = settings.last_line if settings.last_line.strip() else ""
        if last_line and not settings.name_in_field:
            self.get(settings.filename)
        for file in dict.fromkeys(self._open.values()):
            self._end(file, lines, last_line)

    def _end(self, file: TextFile, lines: Lines | None, last_line: str) -> None:
        footer = lines.header if lines and self._settings.footer else ""
        file.write(footer + last_line)
        file.end()
        self._step.counts["output"] += bool(footer) + bool(last_line)

    def _write(self, file: TextFile, lines: Lines, text: str, rows: int) -> None:
        if file.needs_header:
            file.needs_header = False
            file.write(lines.header)
            self._step.counts["output"] += 1
        file.write(text)
        self._step.counts["output"] += rows
