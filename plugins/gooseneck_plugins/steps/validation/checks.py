"""The checks that one validation stands for, in the order that Kettle makes them."""

import operator
from collections.abc import Iterator
from typing import NamedTuple

from gooseneck_plugins.rows import converter
from gooseneck_plugins.rows.conditions import negation
from gooseneck_plugins.rows.fields import NUMERIC
from gooseneck_plugins.rows.predicates import among, comparison, empty_as_null, null_test
from gooseneck_plugins.rows.terms import Function, Term, apply, choose, constant, otherwise, parsed
from gooseneck_plugins.sdk import Batch, Field
from gooseneck_plugins.steps.validation.settings import Validation

_NO = constant("Boolean", False)


class Check(NamedTuple):
    number: int
    complaint: str
    fails: Term


def checks_of(
    rule: Validation, value: Term, source: Batch | None, *, empty_is_null: bool
) -> Iterator[Check]:
    """`source` has the rows of the step that lists the allowed values, if one does."""
    value = empty_as_null(value) if empty_is_null else value
    is_null = null_test(value, empty_is_null=False)
    if not rule.null_allowed:
        yield Check(1, "but it must have a value", is_null)
    if rule.only_null:
        yield Check(15, "but it must be null", negation(is_null))
    if rule.check_type and rule.type not in ("None", value.type):
        yield Check(4, f"which is a {value.type}, not a {rule.type}", constant("Boolean", True))
    text = value.to("String")
    for check in (
        *_length_checks(rule, text),
        *_value_checks(rule, value, source),
        *_text_checks(rule, text, is_number=value.type in NUMERIC),
    ):
        yield check._replace(fails=choose(is_null, _NO, otherwise(check.fails, _NO)))


def _test(term: Term, function: Function, shortcut: Function | None = None) -> Term:
    return apply("Boolean", function, term, shortcut=shortcut)


def _length_checks(rule: Validation, text: Term) -> Iterator[Check]:
    length = apply("Integer", len, text, shortcut=lambda texts: texts.str.len_chars().cast(int))
    for number, word, test, limit in (
        (3, "shorter", operator.lt, rule.min_length),
        (2, "longer", operator.gt, rule.max_length),
    ):
        if limit >= 0:
            fails = apply("Boolean", test, length, constant("Integer", limit), shortcut=test)
            yield Check(number, f"which is {word} than {limit}", fails)


def _value_checks(rule: Validation, value: Term, source: Batch | None) -> Iterator[Check]:
    type_ = "String" if rule.type == "None" else rule.type
    field = Field(rule.field, type_, -1, -1, rule.format, rule.decimal, rule.group)
    for number, word, test, limit in (
        (5, "less", operator.lt, rule.minimum),
        (6, "more", operator.gt, rule.maximum),
    ):
        if limit:
            bound = parsed(constant("String", limit), field)
            fails = comparison(test, value, bound, empty_is_null=False)
            yield Check(number, f"which is {word} than {limit}", fails)

    if source is None:
        listed = list(map(converter(field._replace(type="String"), type_), rule.allowed))
    elif len(source):
        field = source.layout[at := source.layout.position(rule.source_field)]
        listed = [row[at] for row in source.rows]
    else:
        listed = []
    if listed or source is not None:
        value = value.to(
            "Number" if (value.type, field.type) == ("Integer", "Number") else value.type
        )
        allowed = set(map(converter(field, value.type), listed)) - {None}
        yield Check(7, "which is not an allowed value", negation(among(value, allowed)))


def _text_checks(rule: Validation, text: Term, *, is_number: bool) -> Iterator[Check]:
    def starts(part: str) -> Term:
        return _test(
            text, lambda one: one.startswith(part), lambda all_: all_.str.starts_with(part)
        )

    def ends(part: str) -> Term:
        return _test(text, lambda one: one.endswith(part), lambda all_: all_.str.ends_with(part))

    def matches(pattern: str) -> Term:
        from gooseneck_plugins.base.java_regex import compile_java

        match = compile_java(pattern).fullmatch
        return _test(text, lambda one: match(one) is not None)

    if rule.only_numeric and not is_number:
        has_other = _test(
            text,
            lambda one: bool(one.strip("0123456789")),
            lambda all_: all_.str.contains("[^0-9]"),
        )
        yield Check(8, "which is not all digits", has_other)
    for number, verb, test, argument, is_wanted in (
        (9, "does not start with", starts, rule.start, True),
        (10, "does not end with", ends, rule.end, True),
        (11, "starts with", starts, rule.forbidden_start, False),
        (12, "ends with", ends, rule.forbidden_end, False),
        (13, "does not match", matches, rule.pattern, True),
        (14, "matches", matches, rule.forbidden_pattern, False),
    ):
        if argument:
            fails = negation(test(argument)) if is_wanted else test(argument)
            yield Check(number, f"which {verb} {argument!r}", fails)
