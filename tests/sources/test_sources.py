import pytest

from gooseneck import Engine, GooseneckError, Options
from gooseneck_plugins.sdk import Settings, Source, source
from gooseneck_plugins.sources.globals import (
    places_searched,
    skipped_sources,
    skipped_sources_above,
)
from gooseneck_plugins.testing.build import node

FILES = {
    "properties": "# settings\n\ndb.host=café\ndb.port=5432\n",
    "dotenv": "# settings\n\ndb.host=café\nexport db.port='5432' # usual\n",
    "toml": '# settings\n[db]\nhost = "café"\nport = 5432\n',
    "json": '{\n"db": {\n"host": "café",\n"port": 5432}}\n',
}
AS_SAVED = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "spaces": lambda text: text.replace("=", " = ").replace("\n", "\n  ").encode(),
    "no last line end": lambda text: text.strip().encode(),
}


def configure(kit, *sources, head=""):
    tables = (f'[[sources]]\ntype = "{type_}"\n{lines}\n' for type_, lines in sources)
    kit.write("gooseneck.toml", head + "".join(tables))


def values(**options):
    with Engine(Options(**options)) as engine:
        return engine.globals.values


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
@pytest.mark.parametrize("type_", FILES)
def test_a_file_gives_its_values_and_lines_however_it_was_saved(kit, type_, save):
    path = kit.write("config/app", save(FILES[type_]))
    configure(kit, (type_, 'path = "config/app"'))
    found = values()
    assert (found["db.host"].text, found["db.port"].text) == ("café", "5432")
    assert found["db.port"].origin[:2] == (type_, (path, 4, None))


def test_a_space_after_a_property_is_kept_as_in_java_and_named(kit):
    kit.write(".kettle/kettle.properties", "A=a\\u0020\r\nB=b \r\n")
    log = kit.entry("WRITE_TO_LOG", {"message": "<${A}${B}>"}).log
    assert "<a b >" in log
    (warning,) = (line for line in log if "WARNING" in line)
    assert "kettle.properties:2: the value of B ends in a space" in warning


def test_typed_values_become_the_text_that_was_written(kit):
    kit.write("a.toml", "v = 1.10\non = true\nday = 2024-01-02\nhosts = ['a', {b = 'c'}]")
    kit.write("a.json", '{"w": 1.10, "off": false, "none": null}')
    configure(kit, ("toml", 'path = "a.toml"'), ("json", 'path = "a.json"'))
    found = values()
    names = "v", "on", "day", "hosts.0", "hosts.1.b", "w", "off", "none"
    texts = ["1.10", "true", "2024-01-02", "a", "c", "1.10", "false", ""]
    assert [found[name].text for name in names] == texts


@pytest.mark.parametrize(
    ("type_", "content", "message"),
    [
        ("toml", "a = 1\nb = \n", "app:2: broken TOML"),
        ("toml", 'a = "C:\\data"', "backslashes in 'single quotes'"),
        ("toml", "a = " + "[" * 5000, "it nests too deep"),
        ("json", '{\n"a": 1,\n}', "broken JSON: no comma may follow the last item"),
        ("json", "// mine\n{}", "app:1: broken JSON: JSON has no comments"),
        ("toml", "a =\N{NO-BREAK SPACE}1", "app:1: .* at the character NO-BREAK SPACE"),
        ("json", "[1]", "must be an object"),
        ("dotenv", "A=1\n\nB='open\n", "app:3: this line is not NAME=value"),
        ("dotenv", "A=1\nB\n", "app:2: this line is not NAME=value"),
        ("dotenv", "A=${B:-1}", "app:1: .*default.* is not supported"),
    ],
)
def test_a_broken_file_is_named_with_its_line(kit, type_, content, message):
    kit.write("app", content)
    configure(kit, (type_, 'path = "app"'))
    with pytest.raises(GooseneckError, match=message):
        values()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            '[[sources]]\ntype = "toml"\npath = "no"',
            r"toml:1: .*no does not exist.*optional = true",
        ),
        ('[[sources]]\ntype = "toml"\npath = "${ENV}"', "toml:3: variable ENV is not defined"),
        ('[[sources]]\ntype = "toml"\npath = "a"\noptinal = true', "toml:4: .*mean 'optional'"),
        ('[[sources]]\ntype = "tomll"', "toml:2: source type 'tomll' .*mean 'toml'"),
        ('\n[[sources]]\npath = "a"', "toml:2: a source needs a type, one of: arguments"),
        ('[[sources]]\ntype = "environment"', "toml:1: 'names' is a required"),
        ('\n[[source]]\ntype = "toml"', "toml:2: unknown setting 'source'; did you mean 'sources'"),
        ('\nplugins = [\n"gone.py"]', r"toml:3: plugin .*gone\.py failed to load"),
        ("\nversion = 2", "toml:2: this file is for a newer Gooseneck"),
        ("\nsources = [", "toml:2: broken TOML"),
    ],
)
def test_a_mistake_in_the_configuration_is_named_with_its_line(kit, config, message):
    kit.write("gooseneck.toml", config)
    with pytest.raises(GooseneckError, match=message):
        values()


def test_later_sources_win_and_defines_beat_them_all(kit, monkeypatch):
    monkeypatch.setenv("PROJECT_ENV", "dev")
    monkeypatch.setenv("OTHER", "hidden")
    kit.write(".kettle/kettle.properties", "A=kettle\nB=kettle\nC=kettle")
    kit.write("config/dev.toml", 'B = "dev"\nC = "dev"')
    configure(
        kit,
        ("kettle-properties", ""),
        ("environment", 'names = ["PROJECT_*"]'),
        ("toml", 'path = "config/${PROJECT_ENV}.toml"'),
        ("dotenv", 'path = ".env"\noptional = true'),
    )
    with Engine(Options(defines={"C": "given"})) as engine:
        assert engine.place().expand("${A} ${B} ${C} ${OTHER}") == "kettle dev given ${OTHER}"
        assert places_searched(engine)[1:] == [
            "environment: PROJECT_*",
            f"toml: {kit.folder}/config/dev.toml",
            f"dotenv: {kit.folder}/.env (not there)",
            "-D options",
        ]


def test_a_list_replaces_kettles_file_and_the_nearest_list_counts(kit):
    kit.write(".kettle/kettle.properties", "A=kettle")
    assert values()["A"].text == "kettle"
    kit.write("gooseneck.toml", "sources = []")
    assert "A" not in values()
    kit.write("sub/gooseneck.toml", 'sources = [{ type = "properties", path = "a" }]')
    kit.write("sub/a", "A=sub")
    assert values(file=kit.folder / "sub/jobs/a.kjb")["A"].text == "sub"


def test_a_secrets_folder_gives_exact_values_that_the_log_hides(kit):
    kit.write("secrets/DB_USER", "loader\r\n")
    kit.write("secrets/KEY", "a%%b%%$[41]${c}\n")
    kit.write("secrets/..data/KEY", "not this")
    configure(kit, ("secrets-folder", 'path = "secrets"'))
    with Engine(Options(strict=True)) as engine:
        assert engine.place().expand("${DB_USER} ${KEY}") == "loader a%%b%%$[41]${c}"
    assert "*** ***" in kit.entry("WRITE_TO_LOG", {"message": "${DB_USER} ${KEY}"}).log


def test_each_run_sees_its_own_arguments(kit):
    configure(kit, ("arguments", ""))
    show = node("WRITE_TO_LOG", message="${1} ${2}")
    kit.save("child.kjb", show)
    kit.save("main.kjb", node("JOB", filename="child.kjb", arguments=["own"]), show)
    log = kit.run("main.kjb", arguments=["a", "b"]).log
    assert "own ${2}" in log
    assert "a b" in log


def test_an_inspection_skips_the_network_the_projects_code_and_what_depends_on_them(kit):
    @source("remote", effect="external")
    def remote(settings: Settings, source: Source):
        raise AssertionError

    kit.write("mine.py", "raise AssertionError")
    kit.write("before", "A=1\nB=1")
    kit.write("after", "C=1")
    configure(
        kit,
        ("properties", 'path = "before"'),
        ("remote", ""),
        ("mine", ""),
        ("properties", 'path = "${FROM_REMOTE}"\noptional = true'),
        ("properties", 'path = "after"'),
        head='plugins = ["mine.py"]\n',
    )
    with Engine(Options(max_effect="reads-files", plugins=[remote], defines={"B": "2"})) as engine:
        assert [location.line for location in skipped_sources(engine)] == [5, 8, 11]
        found = engine.globals.values
        above = [len(skipped_sources_above(engine, name, found[name])) for name in "ABC"]
        assert above == [3, 0, 0]


def test_a_windows_path_in_double_quotes_gets_a_warning(kit):
    kit.write(".env", 'KEY="a\\nb"\nDIR="C:\\new\\table"\nFINE="C:\\\\new"\nBARE=C:\\new')
    configure(kit, ("dotenv", 'path = ".env"'))
    records = []
    values(sinks=(records.append,))
    (warning,) = (record.message for record in records)
    assert ".env:2" in warning
    assert "use single quotes" in warning
