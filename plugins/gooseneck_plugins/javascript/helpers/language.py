from datetime import datetime

from gooseneck.errors import UnsupportedError
from gooseneck_plugins.base.conventions import conventions
from gooseneck_plugins.javascript.patterns import widened, word_spellings
from gooseneck_plugins.rows.collation import collation_key
from gooseneck_plugins.rows.date_masks import date_mask
from gooseneck_plugins.rows.locales import LONG, locale_data

# Java sorts the letters of these languages by rules of their own.
_OWN_ORDERS = """ar be bg ca cs da el et fi he hi hr hu is iw ja ko lt lv mk nb nn no pl ro ru sk sl
    sq sr sv th tr uk vi zh"""
_AFTER_N = str.maketrans({"ñ": "n\uffff", "Ñ": "N\uffff"})


class Language:
    """What JavaScript's own functions need of Java, for `lib/shims.js` and `lib/spellings.js`."""

    widened = staticmethod(widened)
    word_spellings = staticmethod(word_spellings)

    @staticmethod
    def collation_key(text: str) -> str:
        language = conventions().locale.partition("_")[0]
        if language in _OWN_ORDERS.split() and not text.isascii():
            raise UnsupportedError(
                f"localeCompare in the alphabet of {language!r} is not supported"
            )
        key = collation_key(text.translate(_AFTER_N) if language == "es" else text, 3)
        if language != "fr":
            return key
        # French weighs the last accent first.
        letters, accents, rest = key.split("\0", 2)
        return "\0".join((letters, accents[::-1], rest))

    @staticmethod
    def zone_name(moment: datetime) -> str:
        return date_mask("z").format(moment)

    @staticmethod
    def long_mask(part: str) -> str:
        """Of the run's locale, for a "Date", a "Time", or both."""
        style = locale_data().style(LONG)
        return {"Date": style.day, "Time": style.time}.get(part, style.moment)
