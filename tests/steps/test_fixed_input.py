import pytest

FIELDS = [{"name": "k", "width": 3}, {"name": "n", "type": "Integer", "width": 2}]


def read(kit, content, **settings):
    kit.write("in.txt", content)
    return kit.step("FixedInput", {"filename": "in.txt", "fields": FIELDS} | settings)


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_widths_are_in_bytes(kit, end):
    report = read(kit, end.join(["k  n ", "éa01", "bcd23\n"]), header=True, line_ends=bool(end))
    assert report.rows == [{"k": "éa", "n": 1}, {"k": "bcd", "n": 23}]


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_bytes_outside_the_encoding_are_named(kit, end):
    report = read(kit, b"abc01" + end + b"\xe9bc02", line_ends=bool(end))
    assert "in.txt:2: the line has bytes that are not utf-8" in report.error


def test_widths_that_do_not_add_up_are_named(kit):
    report = read(kit, "abc01\nabcd01\n", line_ends=True)
    assert "in.txt:2: the line is 6 long, but the fields' widths add up to 5" in report.error
    assert "does it have line ends?" in read(kit, "abc01\nabc02\n").error
