import pytest

from gooseneck import Engine, GooseneckError, Options
from gooseneck_plugins.project.as_kettle import chosen_differences


def chosen():
    with Engine(Options()) as engine:
        return chosen_differences(engine)


def test_the_file_and_the_environment_add_up(kit, monkeypatch):
    assert chosen() == set()
    kit.write("gooseneck.toml", 'as_kettle = ["cut-text"]')
    monkeypatch.setenv("GOOSENECK_AS_KETTLE", "exit-code, loose-cells")
    assert chosen() == {"cut-text", "exit-code", "loose-cells"}
    monkeypatch.setenv("GOOSENECK_AS_KETTLE", "all")
    assert len(chosen()) == 5


def test_a_misspelt_name_stops_the_start(kit, monkeypatch):
    monkeypatch.setenv("GOOSENECK_AS_KETTLE", "cut_text")
    with pytest.raises(GooseneckError, match="did you mean 'cut-text'"):
        chosen()
    monkeypatch.delenv("GOOSENECK_AS_KETTLE")
    kit.write("gooseneck.toml", 'as_kettle = ["cut_text"]')
    with pytest.raises(GooseneckError, match=r"gooseneck\.toml:1: .*'cut_text' is not one of"):
        chosen()
