"""Fields that are read from a part of a text."""

from typing import Annotated

from gooseneck_plugins.rows.specs import TrimmedField, TrimSetting, TypeSetting
from gooseneck_plugins.rows.terms import Term, apply, parsed
from gooseneck_plugins.sdk import Raw, setting


class Part(TrimmedField):
    name: Raw = setting(inject="NAME")
    type: Annotated[TypeSetting, setting(inject="DATA_TYPE")] = "None"
    length: int = setting(default=-1, inject="LENGTH")
    precision: int = setting(default=-1, inject="PRECISION")
    format: Raw = setting(inject="FORMAT")
    currency: Raw = setting(inject="CURRENCY")
    decimal: Raw = setting(inject="DECIMAL")
    group: Raw = setting(inject="GROUPING")
    trim: Annotated[TrimSetting, setting("trimtype", inject="TRIM_TYPE")] = "none"
    null_if: Raw = setting("nullif", inject="NULL_IF")
    default: Raw = setting("ifnull", inject="DEFAULT")

    def value(self, text: Term, *, empty_is_null: bool) -> Term:
        field, null_if, default = self.field(), self.null_if.lower(), self.default
        missing = "" if field.type == "String" and not empty_is_null else None

        def cleaned(one: str | None) -> str | None:
            if default and (not one or one.rstrip(" ").lower() == null_if):
                one = default
            if one is None:
                return missing
            return "" if one.rstrip(" ").lower() == null_if else one

        is_plain = not (null_if or default) and missing is None
        shortcut = (lambda texts: texts.str.replace("^ +$", "")) if is_plain else None
        return parsed(apply("String", cleaned, text, shortcut=shortcut, takes_null=True), field)
