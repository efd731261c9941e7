import pytest


@pytest.fixture
def script(kit):
    """Runs the JavaScript step. Each field is its type, or all of its settings."""

    def run(text, rows=({"a": 1},), fields=(), *, tabs=(), compatible=False, **options):
        scripts = [{"name": "main", "script": text}]
        for name, other in dict(tabs).items():
            role = name if name in ("start", "end") else "none"
            scripts.append({"role": role, "name": name, "script": other})
        listed = [
            {"name": name, **({"type": spec} if isinstance(spec, str) else spec)}
            for name, spec in dict(fields).items()
        ]
        settings = {"scripts": scripts, "fields": listed, "compatible": compatible}
        return kit.step("ScriptValueMod", settings, rows, **options)

    return run


@pytest.fixture
def text_of(script):
    """What a JavaScript expression gives, as text."""

    def run(expression, row=None, **options):
        report = script(f"var out = {expression};", [row or {"a": 1}], {"out": "String"}, **options)
        assert report.success, report.error
        return report.column("out")[0]

    return run
