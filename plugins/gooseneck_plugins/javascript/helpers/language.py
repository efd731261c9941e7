from datetime import datetime

from gooseneck_plugins.javascript.patterns import widened, word_spellings
from gooseneck_plugins.rows.casing import has_dotless_i, to_lower, to_upper
from gooseneck_plugins.rows.collation import collator
from gooseneck_plugins.rows.date_masks import date_mask
from gooseneck_plugins.rows.locales import LONG, locale_data
from gooseneck_plugins.rows.text_functions import capitalised


class Language:
    """What JavaScript's own functions need of Java, for `lib/shims.js` and others."""

    widened = staticmethod(widened)
    word_spellings = staticmethod(word_spellings)
    has_dotless_i = staticmethod(has_dotless_i)
    to_upper = staticmethod(to_upper)
    to_lower = staticmethod(to_lower)
    capitalised = staticmethod(capitalised)

    @staticmethod
    def collation_key(text: str) -> str:
        return collator(3)(text)

    @staticmethod
    def zone_name(moment: datetime) -> str:
        return date_mask("z").format(moment)

    @staticmethod
    def long_mask(part: str) -> str:
        """Of the run's locale, for a "Date", a "Time", or both."""
        style = locale_data().style(LONG)
        return {"Date": style.day, "Time": style.time}.get(part, style.moment)
