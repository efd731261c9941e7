from pathlib import Path

import pytest

from gooseneck import GooseneckError
from gooseneck_plugins.base.output import OutputFile
from gooseneck_plugins.base.paths import to_path, to_url
from gooseneck_plugins.sdk import Entry, Settings, entry, setting


@pytest.mark.parametrize(
    "name", ["/a b/é.ktr", "file:///a b/é.ktr", "file:/a%20b/é.ktr", "\\a b\\x\\..\\é.ktr"]
)
def test_spellings_of_one_path(name):
    assert to_path(name) == Path("/a b/é.ktr")


def test_a_percent_sign_survives_the_directory_variables():
    assert to_path(to_url(Path("/100%20/x"))) == Path("/100%20/x")


def test_a_remote_address_is_refused():
    with pytest.raises(GooseneckError, match="not sftp: addresses"):
        to_path("sftp://example.invalid/x")


@pytest.mark.parametrize(
    ("path", "error"),
    [
        ("/data/${EMPTY}", "EMPTY is empty"),
        ("${NESTED}", "EMPTY is empty"),
        ("${EMPTY}/data", "EMPTY is empty"),
        ("/data/${NOPE}", "NOPE is not defined"),
        ("/data/x${EMPTY}", ""),
    ],
)
def test_a_path_to_delete_is_guarded(kit, path, error):
    class Delete(Settings):
        path: str = setting(path="delete")

    @entry("Delete")
    def delete(settings: Delete, entry: Entry):
        return True

    kit.plugins = [delete]
    report = kit.entry("Delete", {"path": path}, variables={"EMPTY": "", "NESTED": "/a/${EMPTY}"})
    assert report.success == (not error)
    assert error in report.error


def test_a_failed_write_leaves_the_previous_file_and_no_draft(kit):
    path = kit.write("out/a.txt", "old")

    def fail_half_way():
        with OutputFile(path) as output:
            output.stream.write(b"new")
            raise ValueError("half way")

    with pytest.raises(ValueError, match="half way"):
        fail_half_way()
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("a.txt", "old")]


def test_replacing_keeps_the_mode_and_the_link(kit):
    real = kit.write("real.txt", "old")
    real.chmod(0o600)
    (link := kit.folder / "link.txt").symlink_to(real)
    kit.write("link.txt", "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_path_setting_may_name_a_field_with_a_backslash(kit):
    kit.write("a.xml", "<a/>")
    report = kit.step("XMLInputStream", {"filename": "in\\file"}, [{"in\\file": "a.xml"}])
    assert report.success, report.error
    assert report.rows
