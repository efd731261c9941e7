"""Small projects with the outcome that Kettle 9.3 gave, or that `docs/differences.md` specifies."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from gooseneck_plugins.commands.kettle import KITCHEN, PAN, run_tool

HERE = Path(__file__).parent
CASES = sorted(spec.parent for spec in HERE.rglob("case.json"))
LISTED = (HERE.parents[1] / ".ci/only-as-kettle").read_text(encoding="utf-8").splitlines()
ONLY_AS_KETTLE = dict(line.split() for line in LISTED if not line.startswith("#"))


def read_tree(root):
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in root.rglob("*") if p.is_file()}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.relative_to(HERE).as_posix())
def test_case(case, kit, monkeypatch, capsys):
    spec = json.loads((case / "case.json").read_bytes())
    work = kit.folder.resolve()
    shutil.copytree(case, work, dirs_exist_ok=True, ignore=shutil.ignore_patterns("expected"))
    (work / "out").mkdir(exist_ok=True)
    defines = " ".join(f"-D{name}={value}" for name, value in spec.get("jvm", {}).items())
    for name, value in {"OPT": defines, **spec.get("env", {})}.items():
        monkeypatch.setenv(name, value.replace("{dir}", str(work)))
    undone = [name for listed, name in ONLY_AS_KETTLE.items() if case.match(listed)]
    monkeypatch.setenv("GOOSENECK_AS_KETTLE", ",".join(undone))
    tool, *words = (word.replace("{dir}", str(work)) for word in spec["command"])

    with monkeypatch.context() as patch:
        patch.setattr("sys.stderr", sys.stdout)
        code = run_tool(KITCHEN if tool == "kitchen.sh" else PAN, words)

    log = capsys.readouterr().out.replace(str(work), "{dir}")
    probes = re.findall(spec.get("probe", "@@(.*?)@@"), log)
    files = {n: c.replace(bytes(work), b"{dir}") for n, c in read_tree(work / "out").items()}
    if spec.get("unordered"):
        probes.sort()
        files = {name: b"\n".join(sorted(content.split(b"\n"))) for name, content in files.items()}
    expected = json.loads((case / "expected/outcome.json").read_bytes())
    assert (code, probes) == (expected["exit"], expected["probes"]), log
    assert files == read_tree(case / "expected/out")
