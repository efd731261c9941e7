import json

import pytest


@pytest.fixture
def reads(gooseneck):
    """The reads of `gooseneck explain`, by node; each is a list with one item for each value."""

    def explain(*words):
        code, output = gooseneck("explain", *words, "--format", "json")
        assert code == 0, output
        by_node = {}
        for read in json.loads(output)["reads"]:
            by_node.setdefault(read["node"], []).append(read)
        return by_node

    return explain
