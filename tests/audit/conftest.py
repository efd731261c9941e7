import json

import pytest


@pytest.fixture
def audit(gooseneck):
    """The JSON report of `gooseneck audit .`, and its findings as (rule, severity, variable)."""

    def run(*words):
        code, output = gooseneck("audit", ".", *words, "--format", "json")
        assert code in (0, 1), output
        report = json.loads(output)
        found = [(one["rule"], one["severity"], one["variable"]) for one in report["findings"]]
        return report | {"found": found, "code": code}

    return run
