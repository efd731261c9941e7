"""The text of a new plugin and of its test."""

from string import Template
from typing import NamedTuple

EXAMPLE = Template('''\
"""The step type $type_id."""

from gooseneck_plugins.sdk import NamedRow, RowError, Settings, row_step, setting


class $settings(Settings):
    field: str = setting(required=True, doc="The field to put in capitals.")


@row_step(
    "$type_id",
    # "reads-files", "external" or "writes" if it reaches outside its rows.
    effect="pure",
    # The names of the variables that it sets.
    sets=(),
)
def run(
    settings: $settings,
    row: NamedRow,
) -> None:
    """Puts a field in capitals."""
    text = row[settings.field]
    if text is None:
        raise RowError("there is no text", settings.field)
    row[settings.field] = text.upper()
''')

EXAMPLE_TESTS = Template("""\
def test_the_field_is_put_in_capitals(kit: Kit) -> None:
    kit.plugins = [PLUGIN]
    report = kit.step(TYPE, {"field": "city"}, [{"city": "Oslo"}])
    assert report.rows == [{"city": "OSLO"}]


def test_a_null_takes_the_error_hop(kit: Kit) -> None:
    kit.plugins = [PLUGIN]
    report = kit.step(TYPE, {"field": "city"}, [{"city": None}], error_hop=True)
    assert report.targets["rejected"][0]["error"] == "there is no text"
""")

STAND_IN = Template('''\
"""The $kind type $type_id."""

from collections.abc import Iterator

from gooseneck import Node
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.sdk import $imports


$classes


def unfinished(node: Node) -> Iterator[UnsupportedError]:
    """Refuses a run before it starts. Delete this once `run` does the work."""
    yield UnsupportedError(f"{node.type} is not written yet; see {__file__}")


@$decorator(
    "$type_id",
    # Lower it to "external", "reads-files" or "pure" if it does no more than that.
    effect="writes",
    # The names of the variables that it sets.
    sets=(),
    check=unfinished,
)
$define run(
    settings: $settings,
    $parameter,
) -> $returns:
    # $advice
    raise NotImplementedError
''')

STAND_IN_TESTS = Template("""\
def test_it_is_refused_until_it_is_written(kit: Kit) -> None:
    kit.plugins = [PLUGIN]
    report = kit.$kind(TYPE, {}$rows)
    # Once it is written, give it settings and assert what comes of them.
    assert not report.success
    assert "is not written yet" in report.error
""")

TEST_FILE = Template("""\
from pathlib import Path

from gooseneck_plugins.testing.kit import Kit

PLUGIN = Path(__file__).with_name("$file")
TYPE = "$type_id"


$tests""")


class Form(NamedTuple):
    """What differs between the functions that can stand in for a node."""

    decorator: str
    define: str
    parameter: str
    returns: str
    advice: str
    rows: str = ""


ROW_STEP = Form(
    "row_step",
    "def",
    "row: NamedRow",
    "None",
    'Change the row. List new fields above, as in adds={"total": "Number"}.',
    ', [{"id": 1}]',
)
INPUT_STEP = Form(
    "step",
    "async def",
    "step: Step",
    "None",
    'Send rows: await step.emit_rows(Layout([Field("id", "Integer")]), [(1,)])',
)
ENTRY = Form(
    "entry", "def", "entry: Entry", "bool", "Do the work, and return whether it succeeded."
)
