import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gooseneck import GooseneckError
from gooseneck_plugins.base.properties import read_properties
from gooseneck_plugins.base.text import read_config_text


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab=#\n\r\\ $%éüñ"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "latin-1"]))
def test_every_usual_encoding_gives_the_same_text(kit, text, encoding):
    assert read_config_text(kit.write("a.properties", text.encode(encoding))) == text


def test_each_key_knows_its_line(kit):
    found = read_properties(kit.write("a.properties", "# c\r\nA=1\\\r\n 2\r\n\r\nB:3\r\n"))
    assert [(name, text, at.line) for name, text, at in found] == [("A", "12", 2), ("B", "3", 5)]


def test_a_windows_path_that_looks_like_an_escape_names_its_line(kit):
    with pytest.raises(GooseneckError, match=r"a\.properties:2: \\u must be followed"):
        read_properties(kit.write("a.properties", "A=1\nHOME=C:\\users\n"))
