"""How Kettle's kinds of caller differ. `docs/variables.md` says the same in prose."""

from dataclasses import dataclass
from enum import Enum, auto


class Inherits(Enum):
    """What a child's table starts with, on top of the current globals."""

    NOTHING = auto()
    GLOBAL_NAMES = auto()
    """The caller's values, for the names that are global and for `Internal.Job.*`."""
    ALL = auto()
    """The caller's table, as it was before the first call."""
    OUTER_TRANSFORMATION = auto()
    """The current table of the caller's transformation, with its `Internal.*` names."""


class Link(Enum):
    """Whether a child's writes can climb to its caller."""

    ALWAYS = auto()
    SCRIPTS_WITH_PASS_ALL = auto()
    NOT_SCRIPTS = auto()
    NEVER = auto()


@dataclass(frozen=True)
class Rules:
    child: str
    with_pass_all: Inherits
    without_pass_all: Inherits
    link: Link
    one_table: bool = False
    """Whether all the calls use one table, so that variables last from row to row."""
    field_beats_value: bool = False
    """Which wins when a mapping has both."""
    maps_through_table: bool = True
    """Whether each mapping is written into the caller's table in turn. Then later mappings see
    it, an undeclared one is set, and pass-all fills parameters from current variables. Otherwise
    an undeclared one is dropped, and pass-all fills them from the caller's own parameters."""
    listing_passes_variable: bool = True
    """Whether a name listed with no value takes the caller's variable, even without pass-all."""
    unknown_field_fails: bool = True
    row_of_group: int = 0


JOB_ENTRY = Rules(
    "job",
    Inherits.ALL,
    Inherits.ALL,
    Link.ALWAYS,
    one_table=True,
    field_beats_value=True,
    maps_through_table=False,
)
TRANSFORMATION_ENTRY = Rules("transformation", Inherits.ALL, Inherits.GLOBAL_NAMES, Link.ALWAYS)
JOB_EXECUTOR = Rules("job", Inherits.ALL, Inherits.GLOBAL_NAMES, Link.NEVER, one_table=True)
TRANSFORMATION_EXECUTOR = Rules(
    "transformation",
    Inherits.OUTER_TRANSFORMATION,
    Inherits.NOTHING,
    Link.SCRIPTS_WITH_PASS_ALL,
    field_beats_value=True,
    listing_passes_variable=False,
    unknown_field_fails=False,
    row_of_group=-1,
)
MAPPING = Rules("transformation", Inherits.ALL, Inherits.NOTHING, Link.NOT_SCRIPTS)
INJECTION = Rules(
    "transformation",
    Inherits.OUTER_TRANSFORMATION,
    Inherits.OUTER_TRANSFORMATION,
    Link.NOT_SCRIPTS,
    maps_through_table=False,
)

RULES = {
    "JOB": JOB_ENTRY,
    "TRANS": TRANSFORMATION_ENTRY,
    "JobExecutor": JOB_EXECUTOR,
    "TransExecutor": TRANSFORMATION_EXECUTOR,
    "Mapping": MAPPING,
    "SimpleMapping": MAPPING,
    "MetaInject": INJECTION,
}
"""By Kettle's type id."""
