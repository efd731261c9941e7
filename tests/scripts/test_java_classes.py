import gc
from collections import UserList

import pytest

from gooseneck import Context
from gooseneck_plugins.expressions.classes import java_class


class Basket:
    """Holds things."""

    LIMIT = 3

    def __init__(self, owner: str = "nobody") -> None:
        self._owner, self._things = owner, UserList(["a", "b"])

    def get_things(self):
        return self._things

    def get_xml(self, context: Context) -> str:
        return f"{self._owner} in {context.node.name}: {''.join(self._things)}"

    def java_method(self, name):
        return lambda *given: [name, *given]

    @staticmethod
    def alive() -> int:
        return sum(isinstance(one, Basket) for one in gc.get_objects())


@pytest.fixture(autouse=True)
def basket(kit):
    kit.plugins.append(java_class("org.example.Basket", Basket))


def run(text_of, body):
    return text_of(f"(function () {{ var Basket = org.example.Basket; {body} }})()")


def test_a_plugin_adds_a_class(text_of):
    body = """var one = new Basket(7); one.getThings()[1] = Basket.LIMIT + '';
        return [one.getXML(), one.getThings().length, one instanceof Basket, one.other(1).get(0)]"""
    assert run(text_of, body) == "7 in ScriptValueMod: a3,2,true,other"


def test_objects_that_a_script_drops_are_freed(text_of):
    assert (
        int(run(text_of, "for (var i = 0; i < 5000; i++) new Basket(); return Basket.alive()"))
        < 1100
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "var m = new java.util.HashMap(); m.put('a', 1); m.put('b', 'x'); var all = '';"
            " for each (var key in m.keySet().toArray()) all += key + m.get(key); return all + m",
            "a1.0bx{a=1.0, b=x}",
        ),
        (
            "with (new JavaImporter(java.util, java.lang.StringBuilder)) {"
            " var l = new ArrayList(); l.add('x'); return new StringBuilder('l').append(l) }",
            "l[x]",
        ),
        (
            "var m = java.util.regex.Pattern.compile('(\\\\d+)').matcher('a12');"
            " m.find(); return m.group(1)",
            "12",
        ),
        (
            "var C = java.util.Calendar, c = new java.util.GregorianCalendar(2024, 0, 31);"
            " c.set(C.MONTH, 1); c.set(C.DATE, 1); c.set(C.DAY_OF_WEEK, C.MONDAY);"
            " return new java.text.SimpleDateFormat('MM-dd').format(c.getTime())",
            "02-01",  # With no week set, the day of the month counts.
        ),
        (
            "var c = java.util.Calendar.getInstance(java.util.Locale.GERMANY);"
            " c.setTime(new Date(2021, 0, 3));"
            " return [c.get(c.WEEK_OF_YEAR), c.getActualMaximum(3)]",
            "53,52",
        ),
        (
            "var f = new java.text.DecimalFormat('0.0');"
            " f.setRoundingMode(java.math.RoundingMode.HALF_UP);"
            " return f.format(0.25) + f.parse('3.5').doubleValue()",
            "0.33.5",
        ),
        (
            "var s = new java.lang.String('a.b');"
            " return [s.replace('.', '$'), s.charAt(0), s.substr(2), s.replace(/./g, 'x')]",
            "a$b,97,b,xxx",
        ),
        (
            "return java.lang.String.format('%03d %s', 5, 'a')"
            " + new java.lang.Double(1).toString()",
            "005 a1.0",
        ),
    ],
)
@pytest.mark.english
def test_built_in_classes(text_of, body, expected):
    assert run(text_of, body) == expected
