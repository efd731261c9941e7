from gooseneck_plugins.rows.terms import Term, apply, choose, constant, otherwise, read_all
from gooseneck_plugins.rows.text_functions import text_function
from gooseneck_plugins.runners.flow.deriving import derive
from gooseneck_plugins.sdk import Settings, Step, setting, step
from gooseneck_plugins.steps.strings.changes import Change


class Cut(Change):
    """Positions count from 0. Negative ones count from the end, and then `start` is the later."""

    start: int = setting("cut_from", inject="CUT_FROM")
    end: int = setting("cut_to", inject="CUT_TO")


class StringCut(Settings):
    fields: list[Cut] = setting("fields/field")


@step("StringCut", effect="pure", sets=())
async def strings_cut(settings: StringCut, step: Step) -> None:
    """Strings cut: takes a part of a text."""
    layout = await step.input.layout()
    given, terms = read_all(layout), read_all(layout)
    for one in settings.fields:
        one.store(_cut(one.text(layout, given), one.start, one.end), layout, terms, length=100)
    await derive(step, terms, "StringCut001")


def _cut(text: Term, start: int, end: int) -> Term:
    if start == end == 0 or start * end < 0 or (start < 0 and end == 0):
        return text
    if abs(end) < abs(start):
        return _null_if_shorter(text, text, 2**62)
    first, last = (start, end) if end > 0 else (end, start)
    part = text_function(
        lambda one: one[first : last or None], lambda texts: texts.str.slice(first, last - first)
    )
    return _null_if_shorter(text, part(text), abs(start))


def _null_if_shorter(text: Term, result: Term, least: int) -> Term:
    """An empty text stays empty."""
    if least < 2:
        return result
    is_short = apply(
        "Boolean",
        lambda one: 0 < len(one) < least,
        text,
        shortcut=lambda texts: texts.str.len_chars().cast(int).is_between(1, least - 1),
    )
    return choose(otherwise(is_short, constant("Boolean", False)), constant("String", None), result)
