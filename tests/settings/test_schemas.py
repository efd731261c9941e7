from typing import Literal

from gooseneck import Engine, Options
from gooseneck_plugins.commands.generate.schemas import generate
from gooseneck_plugins.project.catalogue import SCHEMAS
from gooseneck_plugins.sdk import Raw, Settings, Step, setting, step


def test_the_schema_files_are_up_to_date():
    on_disk = {p.relative_to(SCHEMAS).as_posix(): p.read_text() for p in SCHEMAS.glob("*/*.json")}
    assert on_disk == generate("gooseneck_plugins"), "run `make schemas`"


def test_every_built_in_node_is_described():
    with Engine(Options()) as engine:
        nodes = engine.registry.components("step") + engine.registry.components("entry")
    assert [str(node) for node in nodes if not node.schema.get("description")] == []


class Probe(Settings):
    needed: str
    text: str = "${A}"
    raw: Raw = "${A}"
    number: int = 3
    on: bool = False
    gated: str = setting(default="${NOPE}", only_if="on")
    mode: Literal["built", "unbuilt"] = setting(unsupported=["unbuilt"])
    key: str = setting(secret=True)


def probe(kit, **settings):
    @step("Probe")
    async def show(settings: Probe, step: Step):
        step.log(f"{settings.text} {settings.raw} {settings.number + 1} {settings.key}")

    kit.plugins = [show]
    return kit.step("Probe", {"needed": "x", **settings}, variables={"A": "7"})


def test_settings_arrive_typed_expanded_and_with_secrets_known(kit):
    report = probe(kit, number="${A}", key="k${A}")
    assert "7 ${A} 8 ***" in report.log
    assert not any("NOPE" in line for line in report.log)


def test_every_invalid_setting_is_named(kit):
    error = probe(kit, number="many", mode="other").error
    assert "[Probe]: number: 'many' is not a whole number or a variable" in error
    assert "mode: 'other' is not one of ['built', 'unbuilt']" in error


def test_an_option_that_is_not_built_is_refused_by_name(kit):
    assert "Probe: option mode = 'unbuilt' is not supported" in probe(kit, mode="unbuilt").error
