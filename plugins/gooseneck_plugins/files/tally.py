"""Working through many files in a job entry, of which some may fail."""

from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

from gooseneck import GooseneckError
from gooseneck_plugins.base.effects import ExternalError
from gooseneck_plugins.runners.job.entry import Entry

Item = TypeVar("Item")

SuccessCondition = Literal[
    "success_if_no_errors", "success_when_at_least", "success_if_errors_less"
]


class Tally:
    """Counts successes and errors. With no condition, all items are tried and none may fail."""

    def __init__(
        self, entry: Entry, condition: SuccessCondition | None = None, limit: int = 0
    ) -> None:
        self.entry = entry
        self.condition = condition
        self.limit = limit
        self.done = 0
        self.errors = 0
        self._gave_up = False

    def each(self, items: Iterable[Item], work: Callable[[Item], object]) -> None:
        """Errors are logged and counted, until there are too many to go on."""
        for item in items:
            if self.entry.run.stopped or self._has_too_many_errors():
                self._gave_up = True
                return
            try:
                work(item)
            except ExternalError:
                raise
            except (GooseneckError, OSError) as error:
                self.entry.log_error(error)
                self.errors += 1

    def outcome(self, counted_as: str = "") -> bool:
        result = self.entry.result
        result.errors = self.errors
        if counted_as:
            result.counts = {**result.counts, counted_as: self.done}
        if self._gave_up:
            return False
        if self.condition == "success_when_at_least":
            return self.done >= self.limit
        return self.errors <= (self.limit if self.condition == "success_if_errors_less" else 0)

    def _has_too_many_errors(self) -> bool:
        if self.condition == "success_if_errors_less":
            return self.errors >= max(self.limit, 1)
        return self.condition == "success_if_no_errors" and self.errors > 0
