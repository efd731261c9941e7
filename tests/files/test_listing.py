import pytest

from gooseneck import GooseneckError
from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.files.listing import find_files


@pytest.fixture
def found(tmp_path):
    for name in ("b.csv", "a.csv", "a.txt", "sub/c.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "sub/loop").symlink_to(tmp_path)

    def found(*args, under="", **options):
        paths = find_files(FilePath.of(tmp_path / under), *args, **options)
        return [path.pure.relative_to(tmp_path).as_posix() for path in paths]

    return found


def test_a_folder_gives_its_files_in_name_order(found):
    assert found() == ["a.csv", "a.txt", "b.csv"]
    assert found(kind="folders") == ["sub"]


def test_wildcards_match_whole_names(found):
    assert found(r".*\.csv", "b.*", subfolders=True) == ["a.csv", "sub/c.csv"]
    assert found("csv") == []


def test_a_file_is_found_whatever_the_wildcard(found):
    assert found("x", under="a.txt") == ["a.txt"]
    assert found(under="none.txt") == []


def test_a_shell_wildcard_is_explained(found):
    with pytest.raises(GooseneckError, match="wildcards are regular expressions"):
        found("*.csv")
