"""What the steps of a transformation, and of its mappings, have done to each file."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from gooseneck_plugins.base.file_path import FilePath

if TYPE_CHECKING:
    from gooseneck_plugins.runners.flow.step import Step


@dataclass
class Uses:
    owner: Step | None = None
    """The last step that opened it to replace its content."""
    parts: list[tuple[Step, Any]] = field(default_factory=list)
    """In a format that several steps can add to, what each has claimed."""


def uses_of(step: Step, path: FilePath) -> Uses:
    known: dict[FilePath, Uses] = step.flow.scheduler.shared.setdefault(Uses, {})
    return known.setdefault(path.resolve(), Uses())
