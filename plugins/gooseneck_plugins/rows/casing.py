"""Upper and lower case in a locale. Turkish and Azeri have a dotted and a dotless i in each."""

from gooseneck_plugins.base.conventions import conventions

_DOTTED = "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}"
_DOTLESS = "\N{LATIN SMALL LETTER DOTLESS I}"


def has_dotless_i(locale: str = "") -> bool:
    """Here and below, no locale means the run's."""
    return (locale or conventions().locale).partition("_")[0] in ("tr", "az")


def to_upper(text: str, locale: str = "") -> str:
    return (text.replace("i", _DOTTED) if has_dotless_i(locale) else text).upper()


def to_lower(text: str, locale: str = "") -> str:
    if has_dotless_i(locale):
        text = text.replace("I", _DOTLESS).replace(_DOTTED, "i")
    return text.lower()
