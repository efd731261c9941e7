"""Random chains of steps that change files and tables, cut short at a random row.

Whatever the size of the batches, what is left must be what rows going one by one could leave.
"""

import json
import re
import shutil
import zlib
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

import pytest

from gooseneck import GooseneckError
from gooseneck_plugins.base.output import OutputFile
from gooseneck_plugins.runners.flow import step as step_module
from gooseneck_plugins.runners.flow.scheduler import Scheduler
from gooseneck_plugins.sdk import RowError, Settings, step
from gooseneck_plugins.testing.build import batch_of, definition, node

ROWS = 12
SEEDS = range(60)
SIZES = 1, 5, ROWS
OLD = "#999#\n"


def marks(texts):
    """The rows that some texts hold."""
    return [int(number) for text in texts for number in re.findall(r"#(\d+)#", text)]


@dataclass
class Effect:
    """A step with a folder, or a table, of its own."""

    name: str
    kind: str
    db: object

    @property
    def folder(self):
        return Path(self.name)

    def spoil(self, row):
        """Make the step itself fail at this row; the result says whether it can."""
        return False


class Text(Effect):
    def prepare(self):
        options = {
            "gzip": {"compression": "GZip"},
            "append": {"append": True},
            "late": {"only_with_rows": True},
            "split": {"split_every": 4},
            "named": {"name_in_field": True, "name_field": f"{self.name}_file"},
        }.get(self.kind, {})
        if self.kind in ("text", "xml"):
            (self.folder / "out").write_text(OLD)
        settings = {"filename": f"{self.name}/out", "fields": [{"name": self.name}]}
        if self.kind == "xml":
            return node("XMLOutput", self.name, **settings)
        return node("TextFileOutput", self.name, encoding="ASCII", **settings, **options)

    def spoil(self, row):
        row[self.name] = "\x01é"
        return True

    def done(self):
        files = sorted(self.folder.iterdir())
        assert all(re.fullmatch(r"out(_?\d|\.gz)?", file.name) for file in files), "a stray file"
        contents = (file.read_bytes() for file in files)
        if self.kind == "gzip":
            contents = (zlib.decompressobj(31).decompress(content) for content in contents)
        return sorted(marks(content.decode() for content in contents))


class Json(Effect):
    def prepare(self):
        settings = {"operation": "writetofile", "rows_per_block": 4, "only_with_rows": True}
        fields = [{"name": self.name}]
        return node("JsonOutput", self.name, filename=f"{self.name}/out", fields=fields, **settings)

    def done(self):
        blocks = [json.loads(file.read_text()) for file in sorted(self.folder.iterdir())]
        return marks(map(str, blocks))


class Process(Effect):
    def prepare(self):
        for number in range(ROWS):
            (self.folder / f"from{number}").write_text(f"#{number}#")
        fields = {"source_field": f"{self.name}_from", "target_field": f"{self.name}_to"}
        return node("ProcessFiles", self.name, operation=self.kind, **fields)

    def spoil(self, row):
        row[f"{self.name}_from"] = "missing"
        return True

    def done(self):
        left, made = (
            sorted(marks(file.read_text() for file in self.folder.glob(pattern)))
            for pattern in ("from*", "to*")
        )
        gone = sorted(set(range(ROWS)) - set(left))
        assert self.kind != "move" or gone == made, "a moved file is lost"
        return gone if self.kind == "delete" else made


class Table(Effect):
    def prepare(self):
        name = self.name
        self.db.sql(f"drop table if exists {name}", f"create table {name} (id int not null)")
        settings = {"connection": "db", "table": name, "commit_size": 3}
        column = [{"column": "id", "field": f"{name}_id"}]
        if self.kind == "insert":
            return node("TableOutput", name, specify_fields=True, fields=column, **settings)
        self.db.sql(f"insert into {name} values {', '.join(f'({n})' for n in range(ROWS))}")
        return node("Delete", name, keys=[column[0] | {"comparator": "="}], **settings)

    def done(self):
        held = [number for (number,) in self.db.sql(f"select id from {self.name} order by id")]
        return held if self.kind == "insert" else sorted(set(range(ROWS)) - set(held))


KINDS = {
    **dict.fromkeys(["text", "gzip", "append", "late", "split", "named", "xml"], Text),
    **dict.fromkeys(["copy", "move", "delete"], Process),
    **dict.fromkeys(["insert", "remove"], Table),
    "json": Json,
}


class Case:
    """The chain's fault comes just before the effect at `place`, or in it, or after the last."""

    def __init__(self, seed, db):
        random = Random(seed)
        kinds = random.choices(["text", *KINDS], k=random.choice([1, 2, 3, 4]))
        self.effects = [KINDS[kind](f"e{at}", kind, db) for at, kind in enumerate(kinds)]
        self.rejects = Text("rejects", "text", db)
        self.fault = random.choice(["fail", "fail", "stop", "own", "own", "none"])
        self.place, self.row = random.randint(0, len(kinds)), random.randrange(ROWS)
        self.has_rejects = random.random() < 0.3
        self.db, self.unseen = db, []

    def rows(self):
        rows = [{"id": number, "rejects": f"#{number}#"} for number in range(ROWS)]
        for name in (effect.name for effect in self.effects):
            for number, row in enumerate(rows):
                row |= {name: f"#{number}#", f"{name}_id": number}
                row |= {f"{name}_{end}": f"{name}/{end}{number}" for end in ("from", "to")}
                row[f"{name}_file"] = f"{name}/out{number % 3}"
        spoilt = self.effects[self.place : self.place + 1] if self.fault == "own" else []
        if self.fault == "own" and not any(effect.spoil(rows[self.row]) for effect in spoilt):
            self.fault = "fail"
        return rows

    def steps(self, size):
        rows = batch_of(self.rows())
        effects = {effect.name: effect for effect in self.effects}

        @step("Feed", effect="pure")
        async def feed(_: Settings, step):
            for start in range(0, ROWS, size):
                await step.start()
                await step.emit(rows[start : start + size])

        @step("Doubt", effect="pure")
        async def doubt(_: Settings, step):
            def reject_too(row):
                step.reject(rows.layout, row, RowError("doubtful"))
                return row

            await step.map_rows(rows.layout, reject_too)

        @step("Fault", effect="pure")
        async def fault(_: Settings, step):
            def strike(row):
                if row[0] == self.row and self.fault == "fail":
                    raise GooseneckError("planned")
                if row[0] == self.row and self.fault == "stop":
                    step.run.stop()
                return row

            await step.map_rows(await step.input.layout(), strike)

        @step("Read", effect="external")
        async def read(_: Settings, step):
            def look(row):
                if row[0] not in effects[step.node.name.removeprefix("read ")].done():
                    self.unseen.append((step.node.name, row[0]))
                return row

            await step.map_rows(await step.input.layout(), look)

        return [feed, doubt, fault, read]

    def run(self, size):
        for effect in (*self.effects, self.rejects):
            shutil.rmtree(effect.folder, ignore_errors=True)
            effect.folder.mkdir()
        nodes = [node("Feed"), *[node("Doubt")] * self.has_rejects]
        for at, effect in enumerate(self.effects):
            nodes += [*[node("Fault")] * (at == self.place), effect.prepare()]
            if effect is not self.effects[-1] and not isinstance(effect, Json):
                nodes.append(node("Read", f"read {effect.name}"))
        nodes += [node("Fault")] * (self.place == len(self.effects))
        hops = list(pairwise(one.name for one in nodes))
        if self.has_rejects:
            nodes.insert(2, self.rejects.prepare())
            hops.append(("Doubt", "rejects"))
        settings = {
            "connections": self.db.connections,
            "error_hops": [{"source": "Doubt", "target": "rejects"}] * self.has_rejects,
        }
        built = definition("transformation", Path("a.ktr").resolve(), nodes, hops, **settings)
        return self.db.kit.run(built, plugins=self.steps(size))


def check(seed, size, db):
    case = Case(seed, db)
    report, effects = case.run(size), case.effects
    assert report.success == (case.fault == "none"), report.error
    assert not case.unseen, "a row went on before its effect could be seen"

    done = {effect.name: effect.done() for effect in effects}
    is_lone = len(effects) == 1 and case.place == 0 and not case.has_rejects
    if is_lone and not report.success and effects[0].kind in ("text", "xml", "gzip", "late"):
        assert done["e0"] == marks([OLD] * (effects[0].kind in ("text", "xml")))
        return
    for name, rows in done.items():
        assert rows == list(range(ROWS if report.success else len(rows))), name
    for earlier, later in combinations(effects, 2):
        if not isinstance(earlier, Json):
            assert len(done[earlier.name]) >= len(done[later.name]), "a later step is ahead"
    if case.fault in ("fail", "own"):
        is_held_up = False
        for effect in effects[case.place :]:
            count, expected = len(done[effect.name]), case.row
            expected -= case.row % 4 if isinstance(effect, Json) else 0
            is_held_up |= isinstance(effect, Table)
            assert count <= expected if is_held_up else count == expected, effect.name
        if case.has_rejects:
            assert set(case.rejects.done()) >= set(done["e0"]), "rejected rows are lost"


@pytest.mark.parametrize("seed", SEEDS)
def test_effects_keep_their_order(sqlite, seed):
    for size in SIZES:
        check(seed, size, sqlite)


def unflushed(output, content):
    output.stream.write(content)


@pytest.mark.parametrize(
    ("owner", "name", "broken"),
    [
        (step_module, "is_only_effect", lambda step: True),
        (step_module, "is_only_effect", lambda step: False),
        (OutputFile, "write", unflushed),
        (Scheduler, "downstream", lambda scheduler, step: []),
    ],
    ids=["always a draft", "never a draft", "bytes held back", "sent rows dropped"],
)
def test_a_broken_rule_is_noticed(sqlite, monkeypatch, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    with suppress(AssertionError):
        for seed in SEEDS:
            check(seed, ROWS, sqlite)
        pytest.fail("every case passed")
