import re
import shlex
import shutil
from datetime import date

import pytest
from python_calamine import CalamineWorkbook


@pytest.fixture
def commands(kit, repository):
    example = repository / "contrib/examples/job-for-each-row"
    shutil.copytree(example, kit.folder, dirs_exist_ok=True)
    lines = re.findall("^gooseneck (.*)", (example / "README.md").read_text(), re.MULTILINE)
    return [shlex.split(line) for line in lines]


@pytest.mark.parametrize("line", [0, 2])
def test_every_day_until_yesterday_is_imported(commands, gooseneck, line):
    code, output = gooseneck(*commands[line])
    ordinals = range(date(2010, 1, 1).toordinal(), date.today().toordinal())
    assert code == 0
    assert re.findall("Importing (.*)", output) == [str(date.fromordinal(n)) for n in ordinals]


def test_each_file_becomes_a_workbook(commands, gooseneck):
    assert gooseneck(*commands[3])[0] == 0
    with CalamineWorkbook.from_path("south.csv.xlsx") as book:
        assert book.get_sheet_by_name("Sales", load_merged_cells=False).to_python() == [
            ["product", "quantity"],
            ["kettle", 8],
        ]
