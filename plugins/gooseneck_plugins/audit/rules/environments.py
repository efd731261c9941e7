"""Files that give the same variables for different environments."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from gooseneck import GooseneckError, Location
from gooseneck.substitution import references, substitute
from gooseneck_plugins.audit.project import Project
from gooseneck_plugins.audit.roots import OWN_FOLDER
from gooseneck_plugins.audit.rule import Finding, rule
from gooseneck_plugins.base.properties import Property, read_properties
from gooseneck_plugins.inspection.showing import short
from gooseneck_plugins.project.config import config_of
from gooseneck_plugins.sources.files import READERS

Family = dict[Path, set[str]]
"""The keys of each environment's file."""

_ENVIRONMENT = re.compile(
    r"(?<![a-z])(dev(el(op(ment)?)?)?|local|test(ing)?|qa|uat|sit|int(egration)?|acc(eptance)?"
    r"|stag(e|ing)|pre-?prod|prod(uction)?|live)\d*(?![a-z])",
    re.IGNORECASE,
)
_SHARED = re.compile("base|common|default|example|global|sample|secret|shared", re.IGNORECASE)
_CHOOSER = re.compile("env|stage|profile", re.IGNORECASE)


@rule(
    "environment-mismatch",
    bad="""
        --- config/dev/project.properties
        WAREHOUSE=dw_dev
        REGION=north
        --- config/prod/project.properties
        WAREHOUSE=dw
        """,
    good="""
        --- config/prod/project.properties
        WAREHOUSE=dw
        REGION=all
        """,
)
def environment_mismatch(project: Project) -> Iterator[Finding]:
    """One environment's file lacks a key that another's has.

    Properties files are compared if their paths differ only in a word such as `dev`, `test` or
    `prod`. So are the files that a source or a Set variables entry chooses between, by a variable
    folder or by a variable such as `ENV`: `config/${ENV}.toml`.
    """
    for family in (*_named_alike(project), *_chosen_between(project)):
        holders = {name: file for file, names in family.items() for name in names}
        for file, names in family.items():
            for name in sorted(holders.keys() - names):
                message = f"{name} is missing here, but {short(holders[name])} has it"
                finding = Finding("warning", Location(file), message, f"add {name}", name)
                yield finding.lowered(name not in project.mentioned_names)


def _named_alike(project: Project) -> Iterable[Family]:
    families: dict[str, Family] = defaultdict(dict)
    for file, keys in project.properties.items():
        if isinstance(keys, list) and file.is_relative_to(project.folder):
            pattern = _ENVIRONMENT.sub("*", file.relative_to(project.folder).as_posix())
            families[pattern][file] = {key.name for key in keys}
    return families.values()


def _chosen_between(project: Project) -> Iterator[Family]:
    config = config_of(project.engine)
    for source in config.whole.settings.get("sources", ()):
        if source["type"] in READERS:
            yield _family(config.folder, source["path"], READERS[source["type"]])
    for file, node in project.nodes():
        for site in project.scan(node).holding["properties-file"]:
            name, beside = OWN_FOLDER.subn(".", site.text)
            if beside:
                yield _family(file.path.parent, name, read_properties)


def _family(folder: Path, name: str, read: Callable[[Path], Iterable[Property]]) -> Family:
    """Files that another variable names, such as that of the job, need not be alike."""
    folders, _, last = name.replace("\\", "/").rpartition("/")
    is_rooted_elsewhere = references(folders.partition("/")[0])
    if is_rooted_elsewhere or not all(map(_CHOOSER.search, references(last))):
        return {}
    pattern = substitute(glob.escape(name.replace("\\", "/")), lambda _: "*")
    family = {}
    for match in sorted(glob.glob(pattern, root_dir=folder)):
        if _SHARED.search(Path(match).stem) and references(last):
            continue
        path = Path(os.path.normpath(folder / match))
        with suppress(GooseneckError, OSError):
            family[path] = {key.name for key in read(path)}
    return family
