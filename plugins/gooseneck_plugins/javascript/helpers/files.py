from gooseneck import Context, GooseneckError
from gooseneck_plugins.base import transfer
from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.base.output import OutputFile
from gooseneck_plugins.base.resolving import resolve_path
from gooseneck_plugins.base.text import codec_name
from gooseneck_plugins.javascript.files import changed_path
from gooseneck_plugins.rows.date_masks import date_mask
from gooseneck_plugins.rows.instants import from_millis


class Files:
    """As in Kettle, asking about or changing a file that is not there is mostly no error."""

    @staticmethod
    def file_exists(context: Context, name: str) -> bool:
        return bool(name.strip()) and resolve_path(context, name).is_file()

    is_file = file_exists

    @staticmethod
    def is_folder(context: Context, name: str) -> bool:
        return bool(name.strip()) and resolve_path(context, name).is_dir()

    @staticmethod
    def get_file_size(context: Context, name: str) -> int:
        path = resolve_path(context, name)
        return path.stat().st_size if path.is_file() else 0

    @staticmethod
    def get_short_filename(context: Context, name: str) -> str | None:
        path = resolve_path(context, name)
        return path.name if path.exists() else None

    @staticmethod
    def get_file_extension(context: Context, name: str) -> str | None:
        path = resolve_path(context, name)
        return path.suffix[1:] if path.exists() else None

    @staticmethod
    def get_parent_foldername(context: Context, name: str) -> str | None:
        path = resolve_path(context, name)
        return str(path.parent) if path.exists() else None

    @staticmethod
    def get_last_modified_time(context: Context, name: str, mask: str | None) -> str | None:
        path = resolve_path(context, name)
        if not path.exists():
            return None
        modified = from_millis(path.stat().st_mtime_ns // 10**6)
        return date_mask(mask or "yyyy-MM-dd").format(modified)

    @staticmethod
    def load_file_content(
        context: Context, name: str | None, encoding: str | None = None
    ) -> str | None:
        return name and resolve_path(context, name).read_bytes().decode(codec_name(encoding or ""))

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
            path.parent.mkdir(parents=True, exist_ok=True)
            transfer.copy_file(resolve_path(context, source), path)

    @staticmethod
    def move_file(context: Context, source: str, target: str, overwrite: object) -> None:
        path = changed_path(context, target)
        if _may_transfer(context, source, path, overwrite):
            transfer.move_file(resolve_path(context, source), path)


def _may_transfer(context: Context, source: str, target: FilePath, overwrite: object) -> bool:
    if not resolve_path(context, source).is_file():
        context.warn(f"there is no file {source} to copy or move")
        return False
    if overwrite and target.is_dir():
        raise GooseneckError(f"{target} is a folder")
    return bool(overwrite) or not target.exists()
