"""Reading an expression by the grammar of its language."""

from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from gooseneck import GooseneckError

Node = Tree[Token]


def parse(language: str, text: str) -> Node:
    try:
        return _parser(language).parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise GooseneckError(f"{text!r} ends too soon") from None
        rest = text[error.pos_in_stream :][:20]
        raise GooseneckError(f"{text!r} cannot be read from {rest!r} on") from None


@cache
def _parser(language: str) -> Lark:
    grammar = Path(__file__).parent / language / "grammar.lark"
    return Lark(grammar.read_text(encoding="utf-8"), parser="lalr")
