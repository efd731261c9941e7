"""Which lines of a file hold data: headers, filters, footers, pages and wrapped lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from gooseneck_plugins.steps.text_input.lines import NO_LINES, Lines, take, without_empty
from gooseneck_plugins.steps.text_input.text_settings import LineFilter, TextInput


def data_lines(settings: TextInput, blocks: Iterator[Lines]) -> tuple[Lines, Iterator[Lines]]:
    """The header, and a line for each row."""
    header_lines = max(settings.header_lines, 1) * settings.header
    footer_lines = max(settings.footer_lines, 0) * settings.footer
    row_lines = 1 + max(settings.wraps, 0) * settings.wrapped
    if settings.paged:
        _, blocks = take(max(settings.cover_lines, 0), blocks)
    if settings.skip_empty_lines:
        blocks = without_empty(blocks)
    header, blocks = take(header_lines, blocks)
    if settings.filters:
        blocks = _filtered(settings.filters, blocks)
    if settings.paged:
        body = max(settings.page_lines, 1) * row_lines
        blocks = _page_bodies(body, body + footer_lines + header_lines, blocks)
    elif footer_lines:
        blocks = _without_last(footer_lines, blocks)
    return header, _unwrapped(row_lines, blocks) if row_lines > 1 else blocks


def first_lines(count: int, blocks: Iterable[Lines]) -> Iterator[Lines]:
    for lines in blocks:
        yield lines[:count]
        if (count := count - len(lines)) <= 0:
            return


def _filtered(filters: Sequence[LineFilter], blocks: Iterable[Lines]) -> Iterator[Lines]:
    tests = [(one, _test(one)) for one in filters if one.plain_text]
    needs_match = any(one.keeps for one in filters)
    for lines in blocks:
        verdicts: list[bool | None] = [None] * len(lines)
        end = len(lines)
        for one, matches in tests:
            for at in matches(lines.texts):
                if verdicts[at] is not False:
                    verdicts[at] = one.keeps
                    end = min(end, at) if one.stops and not one.keeps else end
        wanted = verdicts if needs_match else [verdict is None for verdict in verdicts]
        yield lines[:end].only(wanted[:end])
        if end < len(lines):
            return


def _test(one: LineFilter) -> Callable[[list[str]], list[int]]:
    """Finds the lines that match. Only at a given position is case ignored."""
    text = one.plain_text
    if one.position < 0:
        return lambda lines: [at for at, line in enumerate(lines) if text in line]
    part, lower = slice(one.position, one.position + len(text)), text.lower()
    return lambda lines: [at for at, line in enumerate(lines) if line[part].lower() == lower]


def _page_bodies(body: int, page: int, blocks: Iterable[Lines]) -> Iterator[Lines]:
    seen = 0
    for lines in blocks:
        yield lines.only([at % page < body for at in range(seen, seen + len(lines))])
        seen += len(lines)


def _without_last(count: int, blocks: Iterable[Lines]) -> Iterator[Lines]:
    held = NO_LINES
    for block in blocks:
        lines = held + block
        yield lines[:-count]
        held = lines[-count:]


def _unwrapped(size: int, blocks: Iterable[Lines]) -> Iterator[Lines]:
    def joined(lines: Lines) -> Lines:
        texts = ["".join(lines.texts[at : at + size]) for at in range(0, len(lines), size)]
        return Lines(texts, lines.numbers[::size])

    held = NO_LINES
    for block in blocks:
        lines = held + block
        complete = len(lines) // size * size
        yield joined(lines[:complete])
        held = lines[complete:]
    yield joined(held)
