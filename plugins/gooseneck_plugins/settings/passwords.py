"""Kettle's "Encrypted" passwords, which are only obscured."""

from contextlib import suppress

from gooseneck import Engine, GooseneckError, Place

_PREFIX = "Encrypted"
_SEED = "0933910847463829827159347601486730416058"


def decode(stored: str, engine: Engine) -> str:
    """The text that a setting stands for, encrypted or not. It is not hidden: see `reveal`."""
    word, _, digits = stored.partition(" ")
    if word != _PREFIX:
        return stored
    seed = engine.globals.text("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED") or _SEED
    try:
        number = int(digits, 16) ^ int(seed) if digits.strip() else 0
        return number.to_bytes((number.bit_length() + 7) // 8).decode()
    except (ValueError, OverflowError):
        raise GooseneckError("the encrypted password is damaged, or has another seed") from None


def reveal(stored: str, place: Place) -> str:
    """The password that a setting stands for. From here on it is hidden in all output."""
    password = decode(stored, place.engine)
    place.engine.secrets.add(password)
    return password


def hide(stored: str, engine: Engine) -> None:
    """Hide a password that no run may use, both as it is stored and as it is meant."""
    engine.secrets.add(stored)
    with suppress(GooseneckError):
        engine.secrets.add(decode(stored, engine))
