import errno
import os
import re
import threading
from pathlib import Path

import pytest

from gooseneck import Hop
from gooseneck_plugins.testing.build import node

ALL = {"a.csv": "a", "b.txt": "b", "sub/c.csv": "c"}
ROUTE = {"source": "in", "destination": "out"}


@pytest.fixture(autouse=True)
def _files(kit):
    for name, text in ALL.items():
        kit.write(f"in/{name}", text)


@pytest.fixture
def linked(kit):
    precious = kit.write("elsewhere/precious.csv", "p")
    (kit.folder / "in/link").symlink_to(precious.parent)
    return precious


def test_creating_leaves_what_exists(kit, tree):
    assert kit.entry("CREATE_FILE", {"filename": "new/empty"}).success
    assert not kit.entry("CREATE_FILE", {"filename": "in/a.csv", "fail_if_exists": True}).success
    assert kit.entry("CREATE_FOLDER", {"folder": "x/y"}).success
    assert not kit.entry("CREATE_FOLDER", {"folder": "x/y", "fail_if_exists": True}).success
    assert (tree("new"), tree("in")) == ({"empty": ""}, ALL)


def test_text_that_an_encoding_cannot_hold_leaves_the_old_file(kit, tree):
    settings = {"filename": "in/a.csv", "content": "é\n€", "encoding": "ISO-8859-1"}
    assert "line 2: iso8859-1 cannot hold '€'" in kit.entry("WRITE_TO_FILE", settings).error
    assert kit.entry("WRITE_TO_FILE", {**settings, "content": "+", "append": True}).success
    assert tree("in")["a.csv"] == "a+"


def test_delete_file_spares_a_full_folder(kit, tree):
    assert kit.entry("DELETE_FILE", {"filename": "in/a.csv"}).success
    assert not kit.entry("DELETE_FILE", {"filename": "in/a.csv", "fail_if_missing": True}).success
    assert not kit.entry("DELETE_FILE", {"filename": "in/sub"}).success
    assert tree("in").keys() == {"b.txt", "sub/c.csv"}


def test_deleting_follows_no_link(kit, tree, linked):
    files = [{"name": "in", "wildcard": r".*\.csv"}]
    assert kit.entry("DELETE_FILES", {"files": files, "subfolders": True}).success
    assert tree("in").keys() == {"b.txt"}
    assert kit.entry("DELETE_FOLDERS", {"folders": [{"name": "in/link"}]}).success
    Path("in/again").symlink_to(linked.parent)
    assert kit.entry("DELETE_FOLDERS", {"from_rows": True}, [{"name": "in"}]).success
    assert (Path("in").exists(), linked.read_text()) == (False, "p")


@pytest.mark.parametrize(
    ("type_id", "settings"),
    [
        ("DELETE_FOLDERS", {"folders": [{"name": "in/${DAY}"}]}),
        ("DELETE_FILES", {"files": [{"name": "in/${DAY}"}]}),
        ("DELETE_FILES", {"files": [{"name": "in", "wildcard": "${DAY}"}]}),
        ("DELETE_FILES", {"from_rows": True}),
        ("MOVE_FILES", {"files": [{**ROUTE, "source": "in/${DAY}"}], "create_folder": True}),
        ("COPY_FILES", {"files": [{**ROUTE, "source": "in/${DAY}"}], "remove_source": True}),
        ("ZIP_FILE", {"source": "in/${DAY}", "filename": "a.zip", "afterwards": "delete"}),
    ],
)
def test_an_empty_variable_never_widens_what_is_removed(kit, tree, type_id, settings):
    rows = [{"name": "in/${DAY}", "wildcard": ".*"}]
    assert "is empty" in kit.entry(type_id, settings, rows, variables={"DAY": ""}).error
    assert tree("in") == ALL


def test_an_error_ends_the_list_unless_it_is_tolerated(kit):
    settings = {"folders": [{"name": "in/a.csv"}, {"name": "in/sub"}]}
    assert "is not a folder" in kit.entry("DELETE_FOLDERS", settings).error
    assert Path("in/sub").exists()
    kit.entry("DELETE_FOLDERS", {**settings, "success_condition": "success_if_errors_less"})
    assert not Path("in/sub").exists()


def test_copying_skips_what_exists_and_keeps_its_source(kit, tree):
    kit.write("out/a.csv", "old")
    settings = {"files": [ROUTE], "subfolders": True, "remove_source": True, "add_to_result": True}
    report = kit.entry("COPY_FILES", settings)
    assert (tree("in"), tree("out")) == ({"a.csv": "a"}, {**ALL, "a.csv": "old"})
    assert [file.path.name for file in report.result.files] == ["b.txt", "c.csv"]


@pytest.mark.parametrize(
    ("type_id", "settings"),
    [
        ("COPY_FILES", {"overwrite": True, "remove_source": True}),
        ("MOVE_FILES", {"if_exists": "overwrite_file"}),
        ("MOVE_FILES", {"if_exists": "delete_file"}),
    ],
)
def test_a_file_sent_to_itself_is_not_lost(kit, tree, type_id, settings):
    Path("out").symlink_to("in")
    kit.entry(type_id, {"files": [ROUTE], **settings})
    assert tree("in") == ALL


@pytest.mark.parametrize(
    ("policy", "stays", "names"),
    [
        ("do_nothing", True, r"a\.csv=old"),
        ("fail", True, r"a\.csv=old"),
        ("delete_file", False, r"a\.csv=old"),
        ("overwrite_file", False, r"a\.csv=a"),
        ("unique_name", False, r"a\.csv=old a\.csv\d{8}_\d{9}=a"),
        ("move_file", False, r"a\.csv=old aside/a\.csv=a"),
    ],
)
def test_moving_onto_a_file(kit, tree, policy, stays, names):
    kit.write("out/a.csv", "old")
    aside = {"folder": "out/aside", "create_folder": True}
    settings = {"files": [{**ROUTE, "wildcard": "a.*"}], "if_exists": policy, "aside": aside}
    kit.save("a.kjb", node("MOVE_FILES", **settings))
    assert kit.run("a.kjb").success == (policy != "fail")
    assert Path("in/a.csv").exists() == stays
    assert re.fullmatch(
        names, " ".join(f"{name}={text}" for name, text in sorted(tree("out").items()))
    )


def test_moving_stamps_and_flattens(kit, tree, linked):
    stamp = {"use_date_mask": True, "date_mask": "'-x'", "before_extension": True}
    settings = {"files": [ROUTE], "subfolders": True, "flatten": True, "create_folder": True}
    assert kit.entry("MOVE_FILES", {**settings, **stamp}).result.counts["written"] == 3
    assert tree("out") == {"a-x.csv": "a", "b-x.txt": "b", "c-x.csv": "c"}


def test_a_move_to_a_full_disk_keeps_both_files(kit, tree, monkeypatch):
    def failing(code):
        def fail(*_):
            raise OSError(code, os.strerror(code))

        return fail

    kit.write("out/a.csv", "old")
    monkeypatch.setattr("os.replace", failing(errno.EXDEV))
    monkeypatch.setattr("shutil.copyfileobj", failing(errno.ENOSPC))
    report = kit.entry("MOVE_FILES", {"files": [ROUTE], "if_exists": "overwrite_file"})
    assert "No space left" in report.error
    assert (tree("in"), tree("out")) == (ALL, {"a.csv": "old"})


def test_spoons_prefixes_are_not_part_of_a_path(kit, tree):
    route = {"source": "EMPTY_SOURCE_URL-0-in/a.csv", "destination": "EMPTY_DEST_URL-0-out/z"}
    settings = {"files": [route], "destination_is_file": True, "create_folder": True}
    assert kit.run(kit.save("a.kjb", node("COPY_FILES", **settings))).success
    assert tree("out") == {"z": "a"}


def test_examining(kit):
    kit.write("same", "a")
    assert kit.entry("FILE_COMPARE", {"first": "same", "second": "in/a.csv"}).success
    assert not kit.entry("FILE_COMPARE", {"first": "same", "second": "in/b.txt"}).success
    settings = {"folder": "in", "use_wildcard": True, "wildcard": "c.*"}
    assert kit.entry("FOLDER_IS_EMPTY", settings).success
    assert not kit.entry("FOLDER_IS_EMPTY", {**settings, "subfolders": True}).success


def test_waiting_ends_when_the_file_comes(kit):
    threading.Timer(0.3, kit.write, ["late", "x"]).start()
    settings = {"filename": "late", "check_seconds": 1, "timeout_seconds": 20}
    assert kit.entry("WAIT_FOR_FILE", settings).success
    assert not kit.entry("WAIT_FOR_FILE", {"filename": "never", "timeout_seconds": 1}).success


@pytest.mark.parametrize("type_id", ["DELAY", "MSGBOX_INFO"])
def test_pauses_succeed_but_keep_the_error_count(kit, type_id):
    assert kit.entry(type_id).success
    failing = node("FILE_COMPARE", first="no", second="no")
    assert (
        kit.run(
            kit.save(
                "a.kjb", failing, node(type_id), hops=[Hop("FILE_COMPARE", type_id, when=False)]
            )
        ).result.errors
        == 1
    )


def test_the_result_names_are_added_dropped_and_moved(kit, tree):
    moving = {"action": "move", "folder": "out", "create_folder": True}
    kit.save(
        "a.kjb",
        node("ADD_RESULT_FILENAMES", files=[{"name": "in"}], subfolders=True),
        node("DELETE_RESULT_FILENAMES", use_wildcards=True, exclude=r".*\.csv"),
        node("COPY_MOVE_RESULT_FILENAMES", **moving, forget_source=True, add_to_result=True),
    )
    files = kit.run("a.kjb").result.files
    assert [file.path for file in files] == [kit.folder / "out/a.csv", kit.folder / "out/c.csv"]
    assert tree("in") == {"b.txt": "b"}
