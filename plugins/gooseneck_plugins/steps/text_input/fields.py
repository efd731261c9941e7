"""The settings of a field that is read from text."""

from gooseneck_plugins.rows.specs import TrimmedField, TrimSetting, TypeSetting
from gooseneck_plugins.sdk import Raw, setting


class InputField(TrimmedField):
    name: Raw = setting(inject="FIELD_NAME")
    type: TypeSetting = setting(inject="FIELD_TYPE")
    length: int = setting(default=-1, inject="FIELD_LENGTH")
    precision: int = setting(default=-1, inject="FIELD_PRECISION")
    format: Raw = setting(inject="FIELD_FORMAT")
    currency: Raw = setting(inject="FIELD_CURRENCY")
    decimal: Raw = setting(inject="FIELD_DECIMAL")
    group: Raw = setting(inject="FIELD_GROUP")
    trim: TrimSetting = setting("trim_type", inject="FIELD_TRIM_TYPE")
