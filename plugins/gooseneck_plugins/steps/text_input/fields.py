"""The settings of a field that is read from text."""

from gooseneck_plugins.rows.specs import TrimmedField, field_keys


class InputField(TrimmedField):
    _injection_keys = field_keys("FIELD_")
