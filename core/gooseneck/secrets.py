"""Knowing which texts are secret, and hiding them in everything that is not data."""

import re
from functools import lru_cache
from urllib.parse import quote, quote_plus

MASK = "***"
SHORT = 8
"""A secret below this length is hidden only where it stands as a whole word."""

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])")
_SECRET_ENDING = re.compile(
    r"(PASSWORD|PASSWD|PASSPHRASE|.PWD|._PASS|SECRET|(^|_)TOKEN|(API|ACCESS|SECRET|PRIVATE)_?KEY)"
    r"_?\d*$"
)
_ONE_REFERENCE = re.compile(r"\$\{[\w.-]+\}|%%[\w.-]+%%")


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Whether a name ends in a word such as PASSWORD. `TOKEN_COUNT` and a bare `PWD` do not."""
    return bool(_SECRET_ENDING.search(_WORD_BREAK.sub("_", name).upper()))


class Redactor:
    """Replaces every known secret, in each spelling that it is likely to be printed in."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._compiled: tuple[int, re.Pattern[str]] | None = None

    @property
    def known(self) -> frozenset[str]:
        return frozenset(self._secrets)

    def add(self, secret: str) -> None:
        if secret.strip() and not _ONE_REFERENCE.fullmatch(secret):
            self._secrets.add(secret)

    def redact(self, text: str) -> str:
        if not self._secrets:
            return text
        if self._compiled is None or self._compiled[0] != len(self._secrets):
            secrets = self.known
            self._compiled = len(secrets), _pattern(secrets)
        return self._compiled[1].sub(MASK, text)


def _pattern(secrets: frozenset[str]) -> re.Pattern[str]:
    spellings = {spelling for secret in secrets for spelling in _spellings(secret)}
    return re.compile(
        "|".join(
            re.escape(text) if len(text) >= SHORT else rf"(?<![^\W_]){re.escape(text)}(?![^\W_])"
            for text in sorted(spellings, key=len, reverse=True)
        )
    )


def _spellings(secret: str) -> tuple[str, ...]:
    raw = secret.encode(errors="replace")
    return secret, secret.strip(), repr(secret)[1:-1], quote(raw), quote(raw, ""), quote_plus(raw)
