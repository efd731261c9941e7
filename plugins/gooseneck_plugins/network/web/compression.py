"""Unpacking a reply. httpx would take one that is cut short for whole, and stop after one part."""

import zlib
from collections.abc import Iterator

import httpx

ACCEPTED = "gzip, deflate"

_GZIP_START = b"\x1f\x8b"
_WITHOUT_BODY = (204, 304)


def unpacked(response: httpx.Response) -> Iterator[bytes]:
    listed = response.headers.get_list("Content-Encoding", split_commas=True)
    codings = [name.lower() for name in listed if name.lower() != "identity"]
    if not codings or not {"gzip", "x-gzip", "deflate"}.issuperset(codings):
        return response.iter_bytes()
    has_no_body = response.request.method == "HEAD" or response.status_code in _WITHOUT_BODY
    has_marked_end = "Content-Length" in response.headers or "Transfer-Encoding" in response.headers
    chunks = response.iter_raw()
    for _ in codings:
        chunks = _inflated(chunks, may_be_empty=has_no_body or has_marked_end)
    return chunks


def _inflated(chunks: Iterator[bytes], *, may_be_empty: bool) -> Iterator[bytes]:
    part, waiting = None, b""
    for chunk in chunks:
        waiting += chunk
        while len(waiting) >= len(_GZIP_START) or (waiting and part and not part.eof):
            if part and part.eof and not waiting.startswith(_GZIP_START):
                waiting = waiting[: len(_GZIP_START)]  # Padding, as is all that follows.
                break
            if part is None or part.eof:
                part = zlib.decompressobj(_format(waiting))
            try:
                yield part.decompress(waiting)
            except zlib.error as error:
                raise httpx.DecodingError(f"the compressed reply is damaged: {error}") from None
            waiting = part.unused_data
    is_whole = part.eof and waiting != _GZIP_START[:1] if part else may_be_empty and not waiting
    if not is_whole:
        raise httpx.DecodingError("the compressed reply is cut short")


def _format(start: bytes) -> int:
    """Servers mean either of two formats by `deflate`: zlib's, or the bare one."""
    if start.startswith(_GZIP_START):
        return zlib.MAX_WBITS + 16
    is_zlib = start[0] % 16 == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
    return zlib.MAX_WBITS if is_zlib else -zlib.MAX_WBITS
