"""What steps ask of inputs whose rows they put in one stream."""

from gooseneck_plugins.sdk import GooseneckError, Layout


def require_alike(first: Layout, second: Layout) -> None:
    def shape(layout: Layout) -> list[tuple[str, str]]:
        return [(field.name.lower(), field.type) for field in layout]

    if shape(first) != shape(second):
        shown = (", ".join(f"{one.name} {one.type}" for one in each) for each in (first, second))
        raise GooseneckError(
            "the inputs need the same fields, but have ({}) and ({})".format(*shown)
        )
