from typing import Annotated

from gooseneck_plugins.rows.specs import TypeSetting
from gooseneck_plugins.sdk import Raw, Settings, setting


class Validation(Settings):
    name: Raw = setting("validation_name", inject="NAME", no_effect="it only labels the rule")
    field: Raw = setting("name", inject="FIELD_NAME")
    code: str = setting("error_code", inject="ERROR_CODE")
    description: str = setting("error_description", inject="ERROR_CODE_DESCRIPTION")

    type: Annotated[TypeSetting, setting("data_type", inject="DATA_TYPE")] = "None"
    check_type: bool = setting("data_type_verified", inject="DATA_TYPE_VERIFIED")
    format: Raw = setting("conversion_mask", inject="CONVERSION_MASK")
    decimal: Raw = setting("decimal_symbol", inject="DECIMAL_SYMBOL")
    group: Raw = setting("grouping_symbol", inject="GROUPING_SYMBOL")

    null_allowed: bool = setting(inject="NULL_ALLOWED")
    only_null: bool = setting("only_null_allowed", inject="ONLY_NULL_ALLOWED")
    only_numeric: bool = setting("only_numeric_allowed", inject="ONLY_NUMERIC_ALLOWED")
    min_length: int = setting(default=-1, inject="MIN_LENGTH")
    max_length: int = setting(default=-1, inject="MAX_LENGTH")
    minimum: str = setting("min_value", inject="MIN_VALUE")
    maximum: str = setting("max_value", inject="MAX_VALUE")
    start: str = setting("start_string", inject="START_STRING")
    end: str = setting("end_string", inject="END_STRING")
    forbidden_start: str = setting("start_string_not_allowed", inject="START_STRING_NOT_ALLOWED")
    forbidden_end: str = setting("end_string_not_allowed", inject="END_STRING_NOT_ALLOWED")
    pattern: str = setting("regular_expression", inject="REGULAR_EXPRESSION_EXPECTED")
    forbidden_pattern: str = setting(
        "regular_expression_not_allowed", inject="REGULAR_EXPRESSION_NOT_ALLOWED"
    )

    allowed: list[str] = setting("allowed_value/value")
    allowed_from_step: bool = setting("is_sourcing_values", inject="SOURCING_VALUES")
    source_step: Raw = setting("sourcing_step", inject="SOURCING_STEP_NAME")
    source_field: Raw = setting("sourcing_field", inject="SOURCING_FIELD")


class Validator(Settings):
    validations: list[Validation] = setting("validator_field")
    report_all: bool = setting("validate_all", inject="VALIDATE_ALL")
    in_one_row: bool = setting("concat_errors", inject="CONCATENATE_ERRORS")
    separator: Raw = setting("concat_separator", inject="CONCATENATION_SEPARATOR")
