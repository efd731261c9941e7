"""Many records are converted as columns, with the results that a few would give."""

import json
from datetime import datetime

from gooseneck_plugins.rows import BATCH_ROWS

COUNT = BATCH_ROWS + 600
TYPES = {"n": {"type": "Integer"}, "day": {"type": "Date", "format": "yyyy-MM-dd"}, "text": {}}


def read_xml(kit, numbers, **options):
    lines = [f"<r><n>{n}</n><day>2024-02-29</day><text>a&amp;{n}</text></r>\n" for n in numbers]
    path = kit.write("in.xml", f"<all>\n{''.join(lines)}</all>")
    fields = [{"name": name, "xpath": name, **spec} for name, spec in TYPES.items()]
    settings = {"files": [{"name": str(path)}], "loop": "/all/r", "fields": fields}
    return kit.step("getXMLData", settings, **options)


def test_xml_is_typed(kit):
    report = read_xml(kit, ["", *range(COUNT)])
    assert report.column("n") == [None, *range(COUNT)]
    assert report.rows[7] == {"n": 6, "day": datetime(2024, 2, 29), "text": "a&6"}


def test_a_misfit_names_its_own_line(kit):
    report = read_xml(kit, [1, 2, "three", *range(COUNT)])
    assert "in.xml:4: field 'n': cannot read 'three'" in report.error


def test_json_keeps_the_incoming_row_and_mixed_values(kit):
    items = [{"n": n if n % 2 else str(n), "day": "2024-02-29", "text": n} for n in range(COUNT)]
    path = kit.write("in.json", json.dumps(items))
    fields = [{"name": name, "path": f"$[*].{name}", **spec} for name, spec in TYPES.items()]
    settings = {"from_field": True, "source_field": "file", "field_is_file": True, "fields": fields}
    report = kit.step("JsonInput", settings, [{"file": str(path)}])
    assert report.column("n") == list(range(COUNT))
    assert report.rows[1] == {"file": str(path), "n": 1, "day": datetime(2024, 2, 29), "text": "1"}
