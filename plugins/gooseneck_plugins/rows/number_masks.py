"""Numbers to text and back, by the patterns of Java's `DecimalFormat`."""

import math
import re
from copy import copy
from decimal import MAX_PREC, ROUND_HALF_EVEN, Context, Decimal
from functools import lru_cache

from gooseneck import GooseneckError
from gooseneck_plugins.base.conventions import conventions
from gooseneck_plugins.base.machine import ENGLISH
from gooseneck_plugins.rows.locales import locale_data
from gooseneck_plugins.rows.loose_numbers import misplaced

EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_EVEN)

_AFFIX = r"(?:'[^']*'|[^#0,.;'])*"
_PART = re.compile(rf"({_AFFIX})((?:[#0,.]+(?:E0+)?)?)((?:'[^']*'|[^;'])*)")
_DIGITS = re.compile(r"(?P<whole>[#,]*[0,]*)(?P<point>\.(?P<fraction>0*#*))?(?:E(?P<power>0+))?")
_AFFIX_TOKEN = re.compile(r"'([^']*)'|(¤¤|.)", re.DOTALL)

UNROUNDED = 50
"""As many decimals as Kettle allows a number that it does not mean to round."""

Numeric = int | float | Decimal


class NumberMask:
    """A pattern such as `#,##0.00;(#)`, with the symbols that stand for its `.`, `,` and `¤`."""

    def __init__(
        self, pattern: str, decimal: str, grouping: str, currency: str, locale: str
    ) -> None:
        self._locale = usual = locale_data(locale)
        if usual.has_own_digits:
            raise usual.refusal("digits")
        if pattern.count("'") % 2:
            raise GooseneckError(f"{pattern!r} is not a valid number mask: a quote is not closed")
        # With a currency sign, Java uses the locale's decimal symbol for money.
        is_money = "¤" in re.sub("'[^']*'", "", pattern)
        self.decimal = usual.money_decimal if is_money else decimal[:1] or usual.decimal
        self.grouping = grouping[:1] or usual.grouping
        self._currency = currency or usual.currency
        self.multiplier = 1

        positive = _PART.match(pattern)
        assert positive is not None
        self._read_digits(positive[2], pattern)
        # Java counts digit characters after the suffix has begun as part of the number.
        self.positive = self._affix(positive[1]), self._affix(positive[3])
        self.negative = "-" + self.positive[0], self.positive[1]
        if rest := pattern[positive.end() :].removeprefix(";"):
            negative = _PART.match(rest)
            assert negative is not None
            if (affixes := (self._affix(negative[1]), self._affix(negative[3]))) != self.positive:
                self.negative = affixes

        group = re.escape(self.grouping) if self.group and self.grouping != self.decimal else ""
        whole = rf"(?:[0-9{group}]*[0-9])?" if group else "[0-9]*"
        self._number = re.compile(
            rf"({whole})(?:{group}{'*' if group else ''}{re.escape(self.decimal)}([0-9]*))?"
            r"(?:E(-?[0-9]{1,6}))?"
        )

    def unrounded(self) -> "NumberMask":
        mask = copy(self)
        mask.max_fraction = UNROUNDED
        return mask

    def format(self, value: Numeric) -> str:
        if isinstance(value, float) and not math.isfinite(value):
            if math.isnan(value):
                return "NaN"
            prefix, suffix = self.negative if value < 0 else self.positive
            return f"{prefix}∞{suffix}"
        is_negative = value < 0 or (isinstance(value, float) and math.copysign(1, value) < 0)
        prefix, suffix = self.negative if is_negative else self.positive
        if isinstance(value, Decimal):
            size: Numeric = EXACT.multiply(value.copy_abs(), self.multiplier)
        else:
            size = abs(value) * self.multiplier
        return prefix + (self._scientific(size) if self.power else self._plain(size)) + suffix

    def parse(self, text: str, lenient: bool = False, checks_groups: bool = False) -> Decimal:
        """Raises ValueError unless the whole text fits or, if lenient, its start."""
        if text == "NaN":
            return Decimal(text)
        signs = ("", self.positive), ("-", self.negative)
        for sign, (prefix, suffix) in sorted(signs, key=lambda one: -len("".join(one[1]))):
            if not text.startswith(prefix):
                continue
            match = self._number.match(text, len(prefix))
            assert match is not None
            rest = text[match.end() :]
            if (match[1] or match[2]) and (rest.startswith(suffix) if lenient else rest == suffix):
                if checks_groups and self._is_misgrouped(match[0]):
                    raise misplaced(self.grouping)
                whole = match[1].replace(self.grouping, "") if self.group else match[1]
                number = Decimal(f"{sign}0{whole}.{match[2] or ''}E{match[3] or 0}")
                return number.scaleb(1 - len(str(self.multiplier)), EXACT)
        raise ValueError(text)

    def in_groups(self, symbol: str) -> str:
        """A regular expression for digits in the mask's groups, in thousands or in India's way."""
        # 0,125 is an eighth, unless the mask itself pads with zeros.
        lead, size = "[0-9]" if self.min_whole > self.group else "[1-9]", self.group
        own = f"[0-9]{{0,{size - 1}}}(?:{symbol}[0-9]{{{size}}})+"
        return f"{lead}(?:[0-9]{{0,2}}(?:{symbol}[0-9]{{2,3}})*{symbol}[0-9]{{3}}|{own})"

    def _is_misgrouped(self, number: str) -> bool:
        if not self.group or self.grouping not in number or self.grouping == self.decimal:
            return False
        whole = number.partition(self.decimal)[0].partition("E")[0]
        first, *groups = whole.split(self.grouping)
        may_be_fraction = not first.strip("0") and len(groups) == 1 and self.decimal not in number
        if first.startswith("0") and not may_be_fraction:
            whole = f"1{whole[1:]}"  # Zeros that only pad are digits like any others.
        return not re.fullmatch(self.in_groups(re.escape(self.grouping)), whole)

    def _read_digits(self, digits: str, pattern: str) -> None:
        parts = _DIGITS.fullmatch(digits)
        if parts is None or parts["whole"].endswith(","):
            raise GooseneckError(f"{pattern!r} is not a valid number mask")
        whole, fraction = parts["whole"], parts["fraction"] or ""
        self.group = len(whole.rpartition(",")[2]) if "," in whole else 0
        self.min_whole, self.max_whole = whole.count("0"), len(whole.replace(",", ""))
        self.min_fraction, self.max_fraction = fraction.count("0"), len(fraction)
        self.power = len(parts["power"] or "")
        self.always_point = bool(parts["point"]) and not (whole and fraction)
        if parts["point"] and "0" not in whole + fraction:
            if whole:
                self.min_whole = 1
            elif fraction:
                self.min_fraction = 1

    def _affix(self, text: str) -> str:
        def expand(token: re.Match[str]) -> str:
            if token[2] is None:
                return token[1] or "'"
            self.multiplier = {"%": 100, "‰": 1000}.get(token[2], self.multiplier)
            signs = {"¤": self._currency, "¤¤": self._locale.currency_code}
            return signs.get(token[2], token[2].strip("#0,."))

        return _AFFIX_TOKEN.sub(expand, text)

    def _plain(self, size: Numeric) -> str:
        if isinstance(size, int):
            return self._join(str(size), "")
        # A double shows its shortest digits, and is rounded by its binary value if they don't fit.
        text = _shortest(size) if isinstance(size, float) else f"{size:f}"
        if "e" in text:
            text = f"{Decimal(text):f}"
        whole, _, fraction = text.partition(".")
        if isinstance(size, float) and size < 1e-3 and fraction[self.max_fraction :] == "5":
            # Java takes a lone 5 for an exact tie, although the double is a little off.
            fraction = fraction if fraction[:-1].strip("0") else ""
        if len(fraction) > self.max_fraction:
            unit = Decimal(1).scaleb(-self.max_fraction)
            rounded = size if isinstance(size, float) else size.quantize(unit, context=EXACT)
            whole, _, fraction = f"{rounded:.{self.max_fraction}f}".partition(".")
        return self._join(whole, fraction)

    def _scientific(self, size: Numeric) -> str:
        significant = max(self.max_whole + self.max_fraction, 1)
        number = Decimal(_shortest(size) if isinstance(size, float) else size).normalize(EXACT)
        if len(number.as_tuple().digits) > significant:
            number = Context(prec=significant, rounding=ROUND_HALF_EVEN).plus(Decimal(size))
        # With optional digits before the point, the power is a multiple of their count.
        steps = self.max_whole > max(self.min_whole, 1)
        width = 1 if steps else self.min_whole
        if not number:
            power = 0
        elif steps:
            power = number.adjusted() // self.max_whole * self.max_whole
        else:
            power = number.adjusted() + 1 - width
        whole, _, fraction = f"{number.scaleb(-power, EXACT):f}".partition(".")
        whole = whole.lstrip("0").rjust(width, "0")
        fraction = fraction.rstrip("0").ljust(self.min_whole + self.min_fraction - len(whole), "0")
        point = self.decimal * bool(fraction or self.always_point)
        return f"{whole}{point}{fraction}E{'-' * (power < 0)}{abs(power):0{self.power}}"

    def _join(self, whole: str, fraction: str) -> str:
        whole = whole.lstrip("0").rjust(self.min_whole, "0")
        fraction = fraction.rstrip("0").ljust(self.min_fraction, "0")
        if self.group and len(whole) > self.group:
            ends = range(len(whole) % self.group or self.group, len(whole) + 1, self.group)
            whole = self.grouping.join(whole[max(end - self.group, 0) : end] for end in ends)
        if fraction:
            return whole + self.decimal + fraction
        return (whole or "0") + self.decimal * self.always_point


def _shortest(size: float) -> str:
    """Java spells out the doubles that fill a long, but for the digits that mean nothing."""
    if not 2**53 <= size < 2**63:
        return repr(size)
    whole = int(size)
    unit = 10 ** (len(str(2 ** max(whole.bit_length() - 55, 0))) - 1)
    return str((whole + unit // 2) // unit * unit)


def number_mask(
    pattern: str, decimal: str = "", grouping: str = "", currency: str = "", locale: str = ""
) -> NumberMask:
    """Symbols that are not given are those of the locale, which by default is the run's."""
    return _number_mask(pattern, decimal, grouping, currency, locale or conventions().locale)


_number_mask = lru_cache(maxsize=512)(NumberMask)


def java_double(value: float) -> str:
    """A double as Java prints it with no mask: `1.0`, `1.0E7`."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "-Infinity" if value < 0 else "Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    return number_mask("0.0################E0", locale=ENGLISH).format(value)
