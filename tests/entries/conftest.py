import pytest


@pytest.fixture
def tree(kit):
    """Gives the text of each file below a folder, by its relative name."""

    def read(name):
        folder = kit.folder / name
        files = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_text() for path in files}

    return read
