"""Users' TOML files hold the names of settings and rely on their defaults, so neither may change.

To add new settings to the record: `python tests/formats/test_setting_names.py`.
"""

import json
from pathlib import Path

from gooseneck_plugins.injection.paths import leaves
from gooseneck_plugins.project.catalogue import gooseneck_components
from gooseneck_plugins.settings.shape import shape_of

RECORD = Path(__file__).with_name("version-1.txt")
KINDS = "step", "entry", "source", "executor", "file", "node", "section"


def current():
    return {
        f"{component.kind} {component.name} {target} = {json.dumps(target.shape.default)}"
        for component in gooseneck_components()
        if component.kind in KINDS
        for target in leaves(shape_of(component))
    }


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


def test_no_stored_setting_is_lost_or_changes_its_default():
    assert sorted(recorded() - current()) == []


if __name__ == "__main__":
    RECORD.touch()
    RECORD.write_text("\n".join(sorted(recorded() | current())) + "\n", encoding="utf-8")
