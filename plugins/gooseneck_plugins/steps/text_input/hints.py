"""The likely cause of a value's not fitting its field, or of a line's not splitting."""

import re

from gooseneck_plugins.rows import parser
from gooseneck_plugins.rows.fields import NUMERIC, TEMPORAL
from gooseneck_plugins.sdk import Field, RowError

SEPARATORS = ",;\t|"

_DATE_MASKS = ["yyyy-MM-dd", "yyyy/MM/dd", "dd/MM/yyyy", "MM/dd/yyyy", "dd.MM.yyyy", "dd-MM-yyyy"]
_DATE_MASKS += ["dd-MMM-yyyy", "d MMM yyyy", "MMM d, yyyy"]
_GROUPED = "#,##0.###"
_GROUPS = re.compile(r"-?[0-9]{1,3}(,[0-9]{3})+(\.[0-9]+)?")


def hint(field: Field, text: str) -> str:
    """A clause to add to a message, or nothing."""
    if text.strip().lower() == field.name.lower():
        return "; this line is a header, so the step skips too few lines"
    if text != text.strip() and _fits(field._replace(trim="both", lenient_date=False), text):
        return "; set the field to trim its spaces"
    if field.type in TEMPORAL:
        masks = [repr(mask) for mask in _DATE_MASKS if mask != field.mask and _is_date(mask, text)]
        return f"; it would fit {' or '.join(masks)}" if masks else ""
    if field.type in NUMERIC and "," in text:
        comma_is_last = text.rfind(",") > text.rfind(".")
        ways = []
        if comma_is_last and _fits(field._replace(mask=_GROUPED, decimal=",", grouping="."), text):
            ways.append("',' as the decimal symbol")
        if _GROUPS.fullmatch(text):
            ways.append(f"the mask {_GROUPED!r}")
        return f"; it would fit {' or '.join(ways)}" if ways else ""
    return ""


def separator_hint(separator: str, line: str) -> str:
    other = max(SEPARATORS.replace(separator, ""), key=line.count)
    return f"; the separator {other!r} would fit" * (other in line)


def _fits(field: Field, text: str) -> bool:
    try:
        parser(field)(text)
    except RowError:
        return False
    return True


def _is_date(mask: str, text: str) -> bool:
    field = Field("", "Date", mask=mask)
    return _fits(field, text) and parser(field)(text).year >= 1000
