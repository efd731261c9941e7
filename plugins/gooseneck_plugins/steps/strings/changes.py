"""What the steps that rewrite a text field have in common."""

from collections.abc import Sequence

from gooseneck_plugins.rows.terms import Term
from gooseneck_plugins.sdk import Field, GooseneckError, Layout, Raw, Settings, setting


def text_position(layout: Layout, name: str) -> int:
    field = layout[position := layout.position(name)]
    if field.type != "String":
        raise GooseneckError(f"field {name!r} is a {field.type}, not a String")
    return position


class Change(Settings):
    field: Raw = setting("in_stream_name", inject="FIELD_IN_STREAM")
    new_field: str = setting(
        "out_stream_name", inject="FIELD_OUT_STREAM", doc="With none, the field is overwritten."
    )

    def text(self, layout: Layout, terms: Sequence[Term]) -> Term:
        return terms[text_position(layout, self.field)].to("String")

    def store(self, result: Term, layout: Layout, terms: list[Term], length: int = -1) -> None:
        """Put the result among the output's terms; `length` is that of a new field."""
        if self.new_field:
            terms.append(result.described(Field.made(self.new_field, "String", length)))
        else:
            at = layout.position(self.field)
            terms[at] = result.described(terms[at].field)
