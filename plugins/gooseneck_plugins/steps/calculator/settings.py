from typing import Annotated, Literal

from gooseneck_plugins.rows.specs import TypeSetting
from gooseneck_plugins.sdk import Raw, Settings, setting

FunctionName = Literal[
    "-", "CONSTANT", "COPY_FIELD", "NVL",
    "ADD", "ADD3", "SUBTRACT", "MULTIPLY", "DIVIDE", "REMAINDER", "SQUARE", "SQUARE_ROOT", "ABS",
    "PERCENT_1", "PERCENT_2", "PERCENT_3", "COMBINATION_1", "COMBINATION_2",
    "ROUND_1", "ROUND_2", "ROUND_STD_1", "ROUND_STD_2", "ROUND_CUSTOM_1", "ROUND_CUSTOM_2",
    "CEIL", "FLOOR",
    "ADD_MONTHS", "ADD_DAYS", "ADD_HOURS", "ADD_MINUTES", "ADD_SECONDS", "ADD_TIME_TO_DATE",
    "REMOVE_TIME_FROM_DATE", "YEAR_OF_DATE", "YEAR_OF_DATE_ISO8601", "QUARTER_OF_DATE",
    "MONTH_OF_DATE", "WEEK_OF_YEAR", "WEEK_OF_YEAR_ISO8601", "DAY_OF_YEAR", "DAY_OF_MONTH",
    "DAY_OF_WEEK", "HOUR_OF_DAY", "MINUTE_OF_HOUR", "SECOND_OF_MINUTE",
    "DATE_DIFF", "DATE_DIFF_HR", "DATE_DIFF_MN", "DATE_DIFF_SEC", "DATE_DIFF_MSEC",
    "DATE_WORKING_DIFF",
    "INIT_CAP", "UPPER_CASE", "LOWER_CASE", "STRING_LEN", "SUBSTITUTE_VARIABLE",
    "REMOVE_CR", "REMOVE_LF", "REMOVE_CRLF", "REMOVE_TAB", "GET_ONLY_DIGITS", "REMOVE_DIGITS",
    "MASK_XML", "UNESCAPE_XML", "USE_CDATA", "ESCAPE_HTML", "UNESCAPE_HTML", "ESCAPE_SQL",
    "BYTE_TO_HEX_ENCODE", "HEX_TO_BYTE_DECODE", "CHAR_TO_HEX_ENCODE", "HEX_TO_CHAR_DECODE",
    "LEVENSHTEIN_DISTANCE", "DAMERAU_LEVENSHTEIN", "NEEDLEMAN_WUNSH", "JARO", "JARO_WINKLER",
    "SOUNDEX", "REFINED_SOUNDEX", "METAPHONE", "DOUBLE_METAPHONE",
    "CRC32", "ADLER32", "MD5", "SHA1", "LOAD_FILE_CONTENT_BINARY", "GET_FILE_ENCODING",
    "CHECK_XML_FILE_WELL_FORMED", "CHECK_XML_WELL_FORMED",
]  # fmt: skip

OLD_FORMAT = "(none saved)"
"""Stands for the mask in files from before calculations had one."""


class Calculation(Settings):
    name: Raw = setting("field_name")
    function: FunctionName = setting("calc_type")
    a: Raw = setting("field_a", doc="A field's name, or for CONSTANT the value.")
    b: Raw = setting("field_b")
    c: Raw = setting("field_c")
    type: Annotated[TypeSetting, setting("value_type")] = "None"
    length: int = setting("value_length", default=-1)
    precision: int = setting("value_precision", default=-1)
    remove: bool = setting(doc="The field serves later calculations and is then dropped.")
    format: Raw = setting("conversion_mask", absent=OLD_FORMAT)
    decimal: Raw = setting("decimal_symbol")
    group: Raw = setting("grouping_symbol")
    currency: Raw = setting("currency_symbol")


class Calculator(Settings):
    calculations: list[Calculation] = setting("calculation")
    fail_if_no_file: bool = setting("failIfNoFile")
