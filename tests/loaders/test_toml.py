import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gooseneck import Engine, Options
from gooseneck.errors import LoadError
from gooseneck_plugins.project.loaders.toml.layout import render
from gooseneck_plugins.settings.lines import LineFinder
from gooseneck_plugins.testing.build import node

# Every key of version 1. Add to this file, and never change what it has.
JOB = """version = 1
job = "nightly"
hops = [
    { from = "Start", to = "Check" },
    { from = "Check", to = "Say", when = "success" },
    { from = "Check", to = "Say#1", when = "failure" },
    { from = "Say#1", to = "Future", when = "always", enabled = false },
]

[parameters]
DAY = "today"
FILE = { default = "absent", description = "What to look for" }

[[entries]]
name = "Check"
type = "FILE_EXISTS"
description = "Looks"
parallel = false
position = [10, 20]
xml = "<filename>${FILE}</filename>"

[[entries]]
name = "Say"
type = "WRITE_TO_LOG"
settings.message = "found"

[[entries]]
name = "Say"
drawing = 1
type = "WRITE_TO_LOG"
[entries.settings]
subject = "Café"
_xml = "<logmessage>missing ${DAY}</logmessage><mystery>1</mystery>"

[[entries]]
name = "Future"
type = "FromTheFuture"
drawn = false
xml = "<a>b</a>"

[[notes]]
text = "Read me"
x = 1
y = 2
width = 3
height = 4
_xml = "<fontname>Sans</fontname>"

[settings]
description = "Every night"
_xml = "<created_user>me</created_user>"
"""


def load(path):
    with Engine(Options()) as engine:
        return engine.load(path)


@pytest.mark.parametrize(
    "content", [JOB.encode(), JOB.replace("\n", " \r\n").encode("utf-8-sig"), JOB.encode("latin-1")]
)
def test_a_version_1_file_runs_and_keeps_its_lines(kit, content):
    path = kit.write("a.kjb.toml", content)
    assert "missing today" in kit.run(path).log
    job = load(path)
    assert job.nodes[3].settings == {"subject": "Café", "message": "missing ${DAY}"}
    assert job.nodes[3].locate(("subject",)) == (path, 32, "Say")
    assert [one.location.line for one in (job.hops[1], job.parameters[1], job.nodes[1])] == [
        5,
        12,
        14,
    ]


def test_toml_and_xml_call_each_other_and_nodes_chain_by_default(kit):
    kit.write(
        "leaf.ktr.toml",
        """version = 1
        transformation = "leaf"
        steps = [
            { name = "a", type = "RowGenerator", settings.limit = 2 },
            { name = "b", type = "Sequence", settings.field = "n" },
            { name = "c", type = "RowsToResult" },
        ]""",
    )
    kit.save("middle.kjb", node("TRANS", filename="leaf.ktr.toml"))
    kit.save("top.kjb.toml", node("JOB", filename="middle.kjb"))
    assert kit.run("top.kjb.toml").column("n") == [1, 2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "toml:1: this file is for a newer Gooseneck"),
        ("version = 1", "", "starts with `version = 1`"),
        ("settings.message", "message", r"toml:25: .*'message'.* go under \[entries.settings\]"),
        ('when = "failure"', 'when = "failed"', r"toml:6: hops\[2\].when: 'failed' is not one of"),
        ('DAY = "today"', "DAY = 1", "toml:11: parameters.DAY: 1 is not text in quotes"),
        ("<a>b</a>", "<a>b", "toml:39: broken XML"),
        ('name = "Check"', "", "toml:14: .*'name' is a required"),
    ],
)
def test_a_mistake_is_named_with_its_line(kit, old, new, message):
    with pytest.raises(LoadError, match=message):
        load(kit.write("a.kjb.toml", JOB.replace(old, new)))


def test_a_wrong_setting_is_refused_with_its_line(kit):
    report = kit.run(kit.write("a.kjb.toml", JOB.replace("subject =", "subjekt =")))
    assert "toml:32 [Say]: unknown setting 'subjekt'; did you mean 'subject'?" in report.error


def test_an_edited_definition_can_be_saved(kit):
    fields = "<fields><field><name>a</name><extra>1</extra></field></fields>"
    xml = f"<transformation><step><type>RowGenerator</type>{fields}</step></transformation>"
    with Engine(Options()) as engine:
        edited = engine.load(kit.write("a.ktr", xml)).copy()
        edited.nodes[0].settings = {"limit": 1}
        saved = engine.loader(kit.folder / "a.toml").dump(edited)
    assert tomllib.loads(saved.decode())["steps"][0]["settings"] == {"limit": 1}


def test_a_list_is_saved_with_the_count_that_kettle_reads(kit):
    text = """version = 1
transformation = "t"
steps = [{ name = "Join", type = "MultiwayMergeJoin", settings.steps = ["a", "b", "c"] }]
"""
    with Engine(Options()) as engine:
        as_xml, as_toml = engine.loader(kit.folder / "t.ktr"), engine.loader(kit.folder / "t.toml")
        saved = as_xml.dump(engine.load(kit.write("t.toml", text))).decode()
        assert "<number_input>3</number_input>" in saved
        assert b"number_input" not in as_toml.dump(engine.load(kit.write("t.ktr", saved)))


TEXTS = st.text("a '\"\\\n\r\t\0é#[]{},.=", max_size=12) | st.text(max_size=3)
VALUES = st.recursive(
    TEXTS | st.integers() | st.booleans() | st.floats(allow_nan=False) | st.datetimes(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
)


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths(value[key], (*path, key))
    if path:
        yield path


@given(st.dictionaries(TEXTS, VALUES, max_size=4))
def test_any_document_reads_back_and_has_a_line_for_every_value(document):
    text = render(document)
    assert tomllib.loads(text) == document
    lines = LineFinder(text, lambda key: next(iter(tomllib.loads(f"{key} = 0")))).in_toml()
    assert set(lines) == set(paths(document))
