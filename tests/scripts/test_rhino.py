"""Scripts give what they give on Rhino 1.7R3. The values were recorded with Kettle 9.3."""
# ruff: noqa: E501

from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from gooseneck_plugins import javascript
from gooseneck_plugins.javascript.patterns import pattern_literals
from gooseneck_plugins.javascript.shims import shims_for

MOMENT = datetime(2021, 3, 14, 15, 9, 26, tzinfo=UTC)
ROW = {"s": "Ab", "i": 7, "x": 1e10, "b": Decimal("12.50"), "yes": True, "d": MOMENT}


def table(text):
    """Each line has statements, the last of which is a value, and then that value as text."""
    return [tuple(line.split("  ->  ")) for line in text.strip().splitlines()]


PATTERNS = r"""
/(\d+)-(\w+)/.test("a 12-bc d"); [RegExp.$1, RegExp.$3, RegExp.lastParen]  ->  12,,bc
"a 12 d".match(/\d+/); [RegExp.leftContext, RegExp["$&"], RegExp.rightContext]  ->  a ,12, d
"a1b2".replace(/([a-z])(\d)/g, "$2$1") + RegExp.$1  ->  1a2bb
/(a)/.test("a"); /(b)/.test("c"); trim(" x "); replace("a", "a", "b"); RegExp.lastMatch + RegExp.$1  ->  aa
["a.b.c".replace(".", "-", "g"), "aXbx".replace("x", "-", "i")]  ->  a-b-c,a-bx
["aXbx".replace(/x/i, "-", "g"), "abc".replace(/(b)/, "$1$+")]  ->  a-bx,abbc
["aXbx".match("x", "gi"), "aXbx".search("x", "i"), /a/("bab")]  ->  X,x,1,a
["São-1 ж€".replace(/\W/g, ""), "São-1".replace(/[\W\d]/g, ".")]  ->  São1ж,São..
"élan éé".replace(/\b\w/g, function (c) { return c.toUpperCase() })  ->  Élan Éé
[new RegExp("^\\w+$").test("Müller"), "Müller x".match("\\w+")]  ->  true,Müller
[/\w[\W]\b/g, /[\w-.]+/.exec("é-b.c"), "a\\w".replace(/\\w/, "!")]  ->  /\w[\W]\b/g,é-b.c,a!
["é ü,x".split(/\W+/), /\w/.constructor === RegExp, new RegExp(/\w/.source, "g")]  ->  é,ü,x,true,/\w/g
var o = [], m; while ((m = /\d/g.exec("1a2")) != null && o.length < 5) o.push(m[0]); o  ->  1,2
var o = [], m; do {} while (0); while (null != (m = /\d/g.exec("1a2")) && o.length < 5) o.push(m[0]); o  ->  1,2
var o = [], m; for (; o.length < 5 && (m = /\d/g.exec("1a2"));) o.push(m[0]); o  ->  1,2
function f(n) { while (n < 5 && /\d/g.test("1a2")) n++; return n }; f(0)  ->  2
function f() { return /a/g.test("a") }; [f(), f(), f()]  ->  true,false,true
function f() { return (function () { return /a/g.test("a") })() }; [f(), f()]  ->  true,true
"""
LANGUAGE = r"""
var c = new java.util.GregorianCalendar(2027, 0, 2); [c.getActualMaximum(1), c.getActualMaximum(8)]  ->  292278994,5
var X = X(3); function X(a) { return a + 1 }; X  ->  4
var a = 1, f = f(); function f() { return 2 }; a + f  ->  3
var f; function f(a) { for each (x in a) throw /\w/g }; f.name + f  ->  ffunction f(a) { for each (x in a) throw /\w/g }
(function () { "use strict";return loose = 1 })()  ->  1
"b Z á a A 10 9".split(" ").sort(function (x, y) { return x.localeCompare(y) })  ->  10,9,a,A,á,b,Z
String.toUpperCase("a") + Array.join([1, 2], "-")  ->  A1-2
({a: 1, "b c": "x", d: [1, "a"]}).toSource() + uneval("q")  ->  ({a:1, 'b c':"x", d:[1, "a"]})"q"
var o = []; for (var pair in Iterator({a: 1, b: 2})) o.push(pair); o.join("|")  ->  a,1|b,2
[(1234.5678).toFixed(-2), JSON.parse('{"a": ",}",}').a]  ->  1200,,}
["abc 1", "12", "March 2021", "14 Mar 2021 15:09 GMT"].map(Date.parse)  ->  NaN,NaN,NaN,1615734540000
Date.parse("Sunday, March 14, 2021 3:09:26 PM PDT")  ->  1615759766000
[isNum(d), isNum(i), unEscapeHtml("&#150;").charCodeAt(0)]  ->  false,true,150
"""
JAVA = r"""
java.lang.String.valueOf(2021) + new java.lang.StringBuffer().append(5).append(i)  ->  2021.05.07
java.lang.String.format("%s %.0f", 5, 2.5)  ->  5.0 3
var t = new java.lang.String(""); t.concat(1e21) + t.concat([1, [2]]) + t.concat(undefined)  ->  1e+211,2undefined
var n = new java.math.BigDecimal("1.50"); [n + "", n + 1, n * 2, n == 1.5]  ->  1.50,1.501,3,true
[java.math.BigDecimal.valueOf(i), java.math.BigDecimal.valueOf(1234, 2)]  ->  7.0,12.34
[row[1] + 1, row[2] + "", row[3] + "", row[4].booleanValue()]  ->  71,1.0E10,12.50,true
[d.time, d.month, typeof d.getFullYear, d.getClass().getName()]  ->  1615734566000,2,undefined,java.util.Date
[d.toGMTString(), new java.io.File("/a/b.txt").name]  ->  14 Mar 2021 15:09:26 GMT,b.txt
var c = java.util.Calendar.getInstance(); c.timeInMillis = 5000; c.time.time  ->  5000
var t = new java.lang.String("é€").toCharArray(); [t[0], new java.lang.String(t)]  ->  233,é€
var m = new java.util.HashMap(); for each (var k in ["pear", "apple", "fig", "kiwi"]) m.put(k, 1); m  ->  {apple=1.0, pear=1.0, kiwi=1.0, fig=1.0}
var m = new java.util.HashSet(); m.add(3); m.add(1); m.add(20); m  ->  [1.0, 20.0, 3.0]
var m = new java.util.TreeMap(); m.put("b", 1); m.put("a", 2); m.entrySet()  ->  [a=2.0, b=1.0]
var m = new java.util.HashMap(); m.put("k", [1]); m.get("k").push(2); m.get("k")  ->  1,2
"""
CAUGHT = r"""
java.sql.Timestamp.valueOf("x")  ->  JavaException: java.lang.IllegalArgumentException: Timestamp format must be yyyy-mm-dd hh:mm:ss[.fffffffff]
java.util.Calendar.getInstance().get(99)  ->  JavaException: java.lang.ArrayIndexOutOfBoundsException: Index 99 out of bounds for length 17
nope()  ->  ReferenceError: "nope" is not defined.
null.size  ->  TypeError: Cannot read property "size" from null
null.trim()  ->  TypeError: Cannot call method "trim" of null
java.lang.Long.parseLong("1.5")  ->  JavaException: java.lang.NumberFormatException: For input string: "1.5"
new java.text.SimpleDateFormat("y").parse("x")  ->  JavaException: java.text.ParseException: Unparseable date: "x"
new java.math.BigDecimal("1.25").setScale(1)  ->  JavaException: java.lang.ArithmeticException: Rounding necessary
throw new java.lang.Exception("a")  ->  java.lang.Exception: a
"""


@pytest.mark.parametrize(("text", "expected"), [*table(PATTERNS), *table(LANGUAGE), *table(JAVA)])
def test_values(script, text, expected):
    statements, _, value = text.rpartition("; ")
    report = script(f"{statements}; var out = String({value})", [ROW], {"out": "String"})
    assert report.success, report.error
    assert report.column("out") == [expected]


@pytest.mark.parametrize(("text", "expected"), table(CAUGHT))
def test_caught_errors(script, text, expected):
    report = script(f"try {{ {text} }} catch (e) {{ var out = e }}", fields={"out": "String"})
    assert report.column("out") == [expected]


@pytest.mark.parametrize(
    ("zone", "locale", "plain", "long"),
    [
        ("UTC", "id_ID", "GMT-0000 (UTC)", "14 Maret 2021 15:09:26"),
        ("UTC", "en_US", "GMT-0000 (UTC)", "March 14, 2021 3:09:26 PM UTC"),
        ("Europe/Berlin", "de_DE", "GMT+0100 (CET)", "March 14, 2021 3:09:26 PM CET"),
        ("America/Sao_Paulo", "pt_BR", "GMT-0300 (BRT)", "14 de Março de 2021 15h9min26s BRT"),
        ("America/New_York", "fr_FR", "GMT-0400 (EDT)", "14 mars 2021 15:09:26 EDT"),
    ],
)
def test_dates_as_text(monkeypatch, text_of, zone, locale, plain, long):
    monkeypatch.setenv("TZ", zone)
    monkeypatch.setenv("LC_ALL", locale)
    moment = "new Date(2021, 2, 14, 15, 9, 26)"
    both = text_of(f"{moment} + '|' + {moment}.toLocaleString()")
    assert both == f"Sun Mar 14 2021 15:09:26 {plain}|{long}"


@pytest.mark.parametrize("start", ["", "row;"])
@pytest.mark.parametrize("change", ["d.setDate(1)", "var e = d; d = null; e.date = 1"])
def test_changing_a_date_changes_the_row(script, start, change):
    report = script(f"{start} if (d) {{ {change} }}", [{"d": datetime(2021, 3, 14)}, {"d": None}])
    assert report.column("d") == [datetime(2021, 3, 1), None]


@pytest.mark.parametrize("value", ["''", "true"])
def test_what_is_no_date_does_not_become_1970(script, value):
    assert "cannot become a Date" in script(f"var v = {value}", fields={"v": "Date"}).error


def test_objects_in_a_map_outlast_those_that_were_dropped(text_of):
    fill = "for (var n = 0; n < 1500; n++) m.put(n ? 'other' : 'first', {n: n})"
    get = "[m.get('first').n, m.get('other').n]"
    assert (
        text_of(f"(function (m) {{ {fill}; return {get} }})(new java.util.HashMap())") == "0,1499"
    )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("try {} catch (e if e) {}", "catch with a condition"),
        ("new java.util.TreeSet(function () {})", "a set with a comparator"),
        ("'' + new java.io.File('a').freeSpace", "the Java property freeSpace"),
        ("'å'.localeCompare('z')", "ordering 'å' by the alphabet of 'sv'"),
    ],
)
def test_what_cannot_be_matched_is_refused(monkeypatch, script, text, named):
    monkeypatch.setenv("LC_ALL", "sv_SE")
    assert f"{named} is not supported" in script(text, error_hop=True).error


def test_a_plain_script_needs_no_shim():
    assert shims_for("s.replace(/a/g, f(1, 2)).match(/b/); 'RegExp.$1' // localeCompare") == []


def test_the_libraries_patterns_cannot_be_taken_for_a_scripts():
    libraries = Path(javascript.__file__).with_name("lib").glob("*.js")
    literals = [one for path in libraries for one in pattern_literals(path.read_text("utf-8"))]
    assert literals
    assert [one[0] for one in literals if not {"s", "u"} & set(one["flags"])] == []


def test_only_a_start_script_s_pattern_lasts_from_row_to_row(script):
    test = "/a/g.test('a')"
    text = f"function own() {{ return {test} }}; var out = [{test}, own(), kept()].join()"
    tabs = {"start": f"function kept() {{ return {test} }}"}
    report = script(text, [{"a": 1}] * 2, {"out": "String"}, tabs=tabs)
    assert report.column("out") == ["true,true,true", "true,true,false"]


def test_python_s_words_do_not_reach_a_script(script):
    assert "Date: an argument is not valid" in script("new java.util.Date(1, 1, 'x')").error
