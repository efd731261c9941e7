"""One text file being written: its encoding and compression."""

import codecs
from contextlib import ExitStack
from typing import IO

from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.base.output import OutputFile
from gooseneck_plugins.base.text import codec_name
from gooseneck_plugins.sdk import GooseneckError, Step
from gooseneck_plugins.steps.text_output.settings import TextOutput

ARCHIVE_SUFFIXES = {"Zip": ".zip", "GZip": ".gz"}


class TextFile:
    """`resources` completes the file when it is left well, and drops it otherwise."""

    def __init__(
        self, settings: TextOutput, step: Step, path: FilePath, resources: ExitStack
    ) -> None:
        self.path = path
        continues = settings.append and path.exists()
        if continues and settings.compression == "Zip":
            raise GooseneckError(f"{path} is a zip file, which cannot be appended to")
        # Kettle looks for the file to append to after it has opened one at the start.
        opened_early = settings.append and not (settings.only_with_rows or settings.name_in_field)
        self.needs_header = settings.header and not (continues or opened_early)
        self._encoding = codec_name(settings.encoding)
        self._encoder = codecs.getincrementalencoder(self._encoding)()
        if continues and path.stat().st_size:
            self._encoder.encode("")  # Uses up the byte order mark, if the encoding has one.
        self._lines = 1
        output = step.output_file(
            path,
            append=settings.append and settings.compression != "Zip",
            create_folder=settings.create_folder,
        )
        self._output = resources.enter_context(output)
        self._packing = resources.enter_context(ExitStack())
        self._archive = _archive(settings, output, self._packing)

    def write(self, text: str) -> None:
        try:
            (self._archive or self._output.stream).write(self._encoder.encode(text))
        except UnicodeEncodeError as error:
            line = self._lines + text.count("\n", 0, error.start)
            character = text[error.start]
            raise GooseneckError(
                f"{self.path}:{line}: {character!r} cannot be written as {self._encoding}"
            ) from None
        self._lines += text.count("\n")

    def rest(self) -> None:
        if self._archive is None:
            self._output.rest()

    def end(self) -> None:
        """Nothing more will be written."""
        self._packing.close()
        self._output.rest()


def _archive(settings: TextOutput, output: OutputFile, resources: ExitStack) -> IO[bytes] | None:
    if settings.compression == "GZip":
        from gzip import GzipFile

        packed = GzipFile("", "wb", compresslevel=6, fileobj=output.stream, mtime=0)
        return resources.enter_context(packed)  # type: ignore[return-value]
    if settings.compression == "Zip":
        from zipfile import ZIP_DEFLATED, ZipFile

        archive = resources.enter_context(ZipFile(output.stream, "w", ZIP_DEFLATED))
        member = output.path.stem + settings.suffix
        return resources.enter_context(archive.open(member, "w", force_zip64=True))
    return None
