import inspect
import re

import pytest

from gooseneck_plugins import sdk
from gooseneck_plugins.commands.generate.reference import pages
from gooseneck_plugins.testing.build import node


def test_the_reference_is_up_to_date(repository):
    folder = repository / "docs/reference"
    on_disk = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
    assert on_disk == pages(), "run `make generate`"


def test_every_link_leads_to_a_file(repository):
    broken = [
        f"{page.name}: {target}"
        for page in [repository / "README.md", *repository.glob("docs/*.md")]
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_the_python_example_of_the_moving_guide(repository, kit, capsys):
    fields = [{"name": "day", "variable": "${DAY} ${ENV}"}]
    kit.save(
        "load.ktr", node("GetVariable", fields=fields), node("RowsToResult"), parameters={"DAY": ""}
    )
    guide = (repository / "docs/moving.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], {})
    assert capsys.readouterr().out.endswith("True 0 [{'day': '2024-01-31 dev'}]\n")


@pytest.mark.parametrize("command", ["validate", "explain", "audit", "run"])
def test_the_commands_on_the_first_screen(repository, kit, gooseneck, command):
    show = node("WRITE_TO_LOG", message="${REGION} ${DAY}")
    for name in ("nightly", "day"):
        kit.save(f"etl/{name}.kjb", show, parameters={"DAY": "", "REGION": "north"})
    readme = (repository / "README.md").read_text(encoding="utf-8")
    line = re.search(f"^gooseneck ({command} [^#\n]*)", readme, re.MULTILINE)[1]
    assert gooseneck(*line.replace("yesterday", "2010-01-03").split())[0] == 0


@pytest.mark.parametrize("decorator", [sdk.step, sdk.row_step, sdk.entry])
def test_every_trait_is_on_the_page_of_plugins(repository, decorator):
    page = (repository / "docs/plugins.md").read_text(encoding="utf-8")
    keywords = list(inspect.signature(decorator).parameters)[1:]
    assert [name for name in keywords if not re.search(f"`{name}[`=]", page)] == []
