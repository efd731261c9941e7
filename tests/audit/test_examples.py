import pytest

from gooseneck.registry import Registry
from gooseneck_plugins.commands.generate.rules import manual

registry = Registry()
registry.add_installed()


@pytest.mark.parametrize("rule", registry.components("rule"), ids=lambda rule: rule.name)
def test_a_rule_reports_its_bad_example_and_nothing_is_wrong_with_its_good_one(kit, audit, rule):
    for name, text in rule.trait("bad").items():
        kit.write(name, text)
    assert rule.name in [found for found, *_ in audit()["found"]]
    for name, text in rule.trait("good").items():
        kit.write(name, text)
    assert [one for one in audit()["found"] if one[0] == rule.name or one[1] != "note"] == []


def test_the_page_of_rules_is_fresh(repository):
    page = (repository / "docs/rules.md").read_text(encoding="utf-8")
    assert page == manual(), "run `make generate`"


def test_our_own_example_is_clean(repository, gooseneck, monkeypatch):
    monkeypatch.chdir(repository / "contrib/examples/layered-properties")
    defines = "-DPROJECT_HOME=.", "-DPROJECT_ENV=dev"
    code, output = gooseneck("audit", "jobs", *defines, "--fail-on", "note")
    assert code == 0, output
