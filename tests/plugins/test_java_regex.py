import pytest

from gooseneck import GooseneckError
from gooseneck_plugins.base.java_regex import compile_java, java_replacement


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        (r"\d\w\s", "1a ", "٣é "),
        (r"(?U)\w", "é", "-"),
        (r"(?i)aé", "Aé", "AÉ"),
        (r"(?iu)ßé", "ßÉ", "SSÉ"),
        (r"a.", "ab", "a\r"),
        (r"(?s:.).", "\na", "\n\n"),
        (r"a$\s*", "a\r\n", "a\n\n"),
        (r"\Q1+1\E+", "1+11", "11"),
        (r"[a-z&&[^aeiou]]", "b", "e"),
        (r"[[:alpha:]]", ":", "b"),
        (r"\p{Alpha}\p{IsLatin}\p{javaUpperCase}", "aéÉ", "ééÉ"),
        (r"(?<x>a)\k<x>\x{1F600}\011", "aa😀\t", "ab😀\t"),
        ("(?x) a [b c] # comment\n d", "abd", "a d"),
    ],
)
def test_patterns_mean_what_they_do_in_java(pattern, matching, other):
    assert compile_java(pattern).fullmatch(matching)
    assert not compile_java(pattern).fullmatch(other)


@pytest.mark.parametrize("pattern", ["(", "a{x}", r"\y", "[a", "(?P<x>a)", "*"])
def test_a_bad_pattern_is_named(pattern):
    with pytest.raises(GooseneckError, match="is not a regular expression"):
        compile_java(pattern)


def test_replacements():
    pattern = compile_java("(?<first>a)(x)?")
    assert pattern.sub(java_replacement(r"$10${first}$2\$\\\n", pattern), "a") == "a0a$\\n"
    with pytest.raises(GooseneckError, match=r"names \$3, which is not a group"):
        java_replacement("$3", pattern)
