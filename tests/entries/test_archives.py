from pathlib import Path
from zipfile import ZipFile

import pytest

UNZIP = {"source": "a.zip", "folder": "out", "create_folder": True}


def pack(members):
    with ZipFile("a.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)


def test_a_tree_makes_the_round_trip(kit, tree):
    kit.write("in/é.txt", "e")
    kit.write("in/sub/b.txt", "b")
    assert kit.entry(
        "ZIP_FILE", {"source": "in", "filename": "a.zip", "afterwards": "delete"}
    ).success
    assert kit.entry("UNZIP", {**UNZIP, "afterwards": "delete"}).success
    assert tree(".") == {"out/é.txt": "e", "out/sub/b.txt": "b"}


def test_an_archive_is_not_packed_into_itself(kit):
    pack({"old": "o"})
    kit.write("new", "n")
    settings = {"source": ".", "filename": "a.zip", "if_exists": "append"}
    assert kit.entry("ZIP_FILE", settings).success
    assert "already holds new" in kit.entry("ZIP_FILE", settings).error
    with ZipFile("a.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "old": b"o",
            "new": b"n",
        }


def test_rows_choose_how_much_of_a_path_is_stored(kit):
    kit.write("in/sub/b.txt", "b")
    rows = [{"source": "in/sub/b.txt", "wildcard": "", "exclude": "", "zip": "a.zip"}]
    assert kit.entry("ZIP_FILE", {"from_rows": True, "path_depth": "2 : sub/b"}, rows).success
    with ZipFile("a.zip") as archive:
        assert archive.namelist() == ["sub/b.txt"]


@pytest.mark.parametrize("name", ["../x", "..\\x", "a/../../x", "link/x"])
def test_no_member_lands_outside(kit, name):
    pack({"fine": "f", name: "x"})
    Path("out").mkdir()
    Path("out/link").symlink_to(kit.folder)
    assert "would land outside" in kit.entry("UNZIP", UNZIP).error
    assert not Path("x").exists()
    assert not Path("out/fine").exists()


@pytest.mark.parametrize(
    ("policy", "texts"),
    [
        ("skip", ["old"]),
        ("fail", ["old"]),
        ("overwrite_zip_small", ["old"]),
        ("overwrite_zip_big", ["newer"]),
        ("unique_name", ["newer", "old"]),
    ],
)
def test_unpacking_onto_a_file(kit, tree, policy, texts):
    pack({"/a.txt": "newer"})
    kit.write("out/a.txt", "old")
    assert kit.entry("UNZIP", {**UNZIP, "if_exists": policy}).success == (policy != "fail")
    assert sorted(tree("out").values()) == texts


def test_a_damaged_archive_is_kept_and_leaves_no_part_of_a_file(kit, tree):
    pack({"a.txt": "content"})
    kit.write("a.zip", Path("a.zip").read_bytes().replace(b"content", b"contend"))
    assert "cannot read the zip file" in kit.entry("UNZIP", {**UNZIP, "afterwards": "delete"}).error
    assert (tree("out"), Path("a.zip").exists()) == ({}, True)


@pytest.mark.parametrize("skipping", [{"if_exists": "skip"}, {"wildcard": r".*b\.txt"}])
def test_an_archive_with_a_skipped_member_is_not_deleted(kit, skipping):
    pack({"a.txt": "new", "b.txt": "b"})
    kit.write("out/a.txt", "old")
    report = kit.entry("UNZIP", {**UNZIP, "afterwards": "delete", **skipping})
    assert (report.success, Path("a.zip").exists(), Path("out/b.txt").exists()) == (True,) * 3
    assert any("is kept, since 1 of its files" in line for line in report.log)
