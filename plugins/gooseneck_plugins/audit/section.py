"""The `[audit]` table of `gooseneck.toml`."""

from gooseneck_plugins.settings.declaration import Raw, Settings, setting
from gooseneck_plugins.settings.kinds import declare


class Ignored(Settings):
    """Findings to leave out. Each key is a pattern with `*` and `?`; all must match."""

    rule: Raw = "*"
    file: Raw = setting(default="*", doc="Relative to this file.")
    node: Raw = "*"
    variable: Raw = "*"


class AuditSettings(Settings):
    roots: list[Raw] = setting(doc="The entry points, relative to this file.")
    baseline: Raw = setting(doc="A file of findings that are known, relative to this file.")
    ignore: list[Ignored] = setting()


class AuditSection(Settings):
    audit: AuditSettings = setting()


audit_section = declare("section", "audit")(AuditSection)
