import json
import subprocess
import sys
import tomllib

import pytest
from jsonschema import Draft202012Validator

from gooseneck_plugins.testing.build import node

PLUGIN = '''
import pathlib
import click
from gooseneck_plugins.sdk import Settings, declare, entry, setting

pathlib.Path("imported").touch()

class Wave(Settings):
    times: int = setting("wave/times", default=2, doc="How often.")

@entry("WAVE")
def wave(settings: Wave, entry):
    """Waves."""

@declare("command", "hello")
@click.command()
def hello():
    """Says hello."""
    click.echo("Hello!")
'''


@pytest.fixture
def project(kit):
    kit.write("mine.py", PLUGIN)
    kit.write("gooseneck.toml", 'plugins = ["mine.py"]\nsources = [{type = "toml", path = "${X}"}]')


def test_the_list_has_built_in_and_project_plugins_and_reads_no_source(project, gooseneck):
    listed = json.loads(gooseneck("plugins", "--format", "json")[1])["plugins"]
    packages = {(one["kind"], one["name"]): one["package"] for one in listed}
    assert packages["step", "Dummy"] == packages["source", "layered"] == "gooseneck"
    assert packages["entry", "WAVE"].endswith("mine.py")


def test_one_type_is_shown_with_its_settings(project, gooseneck):
    assert "times    integer  2        wave/times  How often." in gooseneck("plugins", "wave")[1]
    assert gooseneck("plugins", "WAVES") == (2, "no plugin provides 'WAVES'; did you mean 'WAVE'?")


def test_a_command_comes_from_an_option_or_from_the_project(kit, gooseneck):
    kit.write("mine.py", PLUGIN)
    assert gooseneck("--plugin", "mine.py", "hello") == (0, "Hello!\n")
    assert "Says hello." in gooseneck("--help", "--plugin", "mine.py")[1]
    assert "entry 'WAVE'" in gooseneck("--plugin", "mine.py", "plugins", "WAVE")[1]
    assert gooseneck("hello")[0] == 2
    kit.write("gooseneck.toml", 'plugins = ["mine.py"]')
    assert gooseneck("hello") == (0, "Hello!\n")


@pytest.mark.parametrize(
    "words", [["--help"], ["validate", "a.kjb"], ["explain", "a.kjb"], ["audit", "a.kjb"]]
)
def test_looking_imports_none_of_the_projects_code(kit, gooseneck, words):
    kit.save("a.kjb", node("SUCCESS"))
    kit.write("mine.py", PLUGIN)
    kit.write("gooseneck.toml", 'plugins = ["mine.py"]')
    assert gooseneck(*words)[0] == 0
    assert not (kit.folder / "imported").exists()


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from gooseneck_plugins.commands.main import run_command; run_command(['-h']);"
        "print('heavy:', *{'polars', 'lxml', 'jsonschema', 'rich', 'sqlalchemy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("heavy:\n")


def validator(gooseneck, kind):
    schema = json.loads(gooseneck("schema", kind)[1])
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_schema_of_the_configuration_knows_each_source(gooseneck):
    config = validator(gooseneck, "config")
    assert config.is_valid({"plugins": ["a.py"], "sources": [{"type": "toml", "path": "a"}]})
    for wrong in ({"type": "toml"}, {"type": "toml", "path": "a", "names": []}, {"type": "no"}):
        assert not config.is_valid({"sources": [wrong]})


def test_the_schema_of_a_job_knows_the_projects_types(project, gooseneck):
    job = validator(gooseneck, "job")
    for times, fits in ((3, True), ("often", False)):
        entry = {"name": "a", "type": "WAVE", "settings": {"times": times}}
        assert job.is_valid({"version": 1, "job": "a", "entries": [entry]}) is fits


def test_a_converted_file_fits_the_schema(kit, gooseneck, repository):
    original = repository / "contrib/examples/layered-properties/jobs/load_properties.ktr"
    gooseneck("convert", original, "a.ktr.toml")
    document = tomllib.loads((kit.folder / "a.ktr.toml").read_text())
    validator(gooseneck, "transformation").validate(document)
