import shutil
from datetime import datetime
from pathlib import Path

from gooseneck import Context, GooseneckError
from gooseneck_plugins.base.output import OutputFile
from gooseneck_plugins.base.paths import to_path
from gooseneck_plugins.base.text import codec_name
from gooseneck_plugins.javascript.files import changed_path
from gooseneck_plugins.rows.date_masks import date_mask


class Files:
    """As in Kettle, asking about or changing a file that is not there is mostly no error."""

    @staticmethod
    def file_exists(name: str) -> bool:
        return bool(name.strip()) and to_path(name).is_file()

    is_file = file_exists

    @staticmethod
    def is_folder(name: str) -> bool:
        return bool(name.strip()) and to_path(name).is_dir()

    @staticmethod
    def get_file_size(name: str) -> int:
        path = to_path(name)
        return path.stat().st_size if path.is_file() else 0

    @staticmethod
    def get_short_filename(name: str) -> str | None:
        path = to_path(name)
        return path.name if path.exists() else None

    @staticmethod
    def get_file_extension(name: str) -> str | None:
        path = to_path(name)
        return path.suffix[1:] if path.exists() else None

    @staticmethod
    def get_parent_foldername(name: str) -> str | None:
        path = to_path(name)
        return str(path.parent) if path.exists() else None

    @staticmethod
    def get_last_modified_time(name: str, mask: str | None) -> str | None:
        path = to_path(name)
        if not path.exists():
            return None
        return date_mask(mask or "yyyy-MM-dd").format(datetime.fromtimestamp(path.stat().st_mtime))

    @staticmethod
    def load_file_content(name: str | None, encoding: str | None = None) -> str | None:
        return name and to_path(name).read_bytes().decode(codec_name(encoding or ""))

    @staticmethod
    def append_to_file(context: Context, name: str, text: str) -> None:
        with OutputFile(changed_path(context, name), append=True) as output:
            output.stream.write(text.encode())

    @staticmethod
    def touch(context: Context, name: str) -> None:
        changed_path(context, name).touch()

    @staticmethod
    def create_folder(context: Context, name: str) -> None:
        path = changed_path(context, name)
        if not path.exists():
            path.mkdir(parents=True)

    @staticmethod
    def delete_file(context: Context, name: str) -> None:
        path = changed_path(context, name)
        if path.is_file():
            path.unlink()

    @staticmethod
    def copy_file(context: Context, source: str, target: str, overwrite: object) -> None:
        path = changed_path(context, target)
        if _may_transfer(context, source, path, overwrite):
            with to_path(source).open("rb") as stream, OutputFile(path, create_folder=True) as copy:
                shutil.copyfileobj(stream, copy.stream)

    @staticmethod
    def move_file(context: Context, source: str, target: str, overwrite: object) -> None:
        path = changed_path(context, target)
        if _may_transfer(context, source, path, overwrite):
            shutil.move(to_path(source), path)


def _may_transfer(context: Context, source: str, target: Path, overwrite: object) -> bool:
    if not to_path(source).is_file():
        context.warn(f"there is no file {source} to copy or move")
        return False
    if overwrite and target.is_dir():
        raise GooseneckError(f"{target} is a folder")
    return bool(overwrite) or not target.exists()
