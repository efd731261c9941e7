"""Kettle's "Encrypted" passwords, which are only obscured."""

from gooseneck import GooseneckError, Place

_PREFIX = "Encrypted"
_SEED = "0933910847463829827159347601486730416058"


def reveal(stored: str, place: Place) -> str:
    """The password that a setting stands for. From here on it is hidden in all output."""
    word, _, digits = stored.partition(" ")
    password = stored
    if word == _PREFIX:
        seed = place.engine.globals.text("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED") or _SEED
        try:
            number = int(digits, 16) ^ int(seed) if digits.strip() else 0
            password = number.to_bytes((number.bit_length() + 7) // 8).decode()
        except (ValueError, OverflowError):
            raise GooseneckError("the encrypted password is damaged, or has another seed") from None
    place.engine.secrets.add(password)
    return password
