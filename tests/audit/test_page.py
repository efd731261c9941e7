import shutil

import pytest

from gooseneck_plugins.testing.build import node

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium).new_page()


def test_choosing_a_variable_lights_up_who_sets_and_reads_it(kit, gooseneck, page):
    kit.save("child.kjb", node("WRITE_TO_LOG", MARKUP, message="${DAY} ${OOPS} " + MARKUP))
    kit.save("idle.kjb", node("SUCCESS"))
    setting = node("SET_VARIABLES", variables=[{"name": "DAY", "value": MARKUP}])
    calls = [node("JOB", name, filename=f"{name}.kjb") for name in ("child", "idle")]
    kit.save("main.kjb", setting, *calls)
    gooseneck("audit", ".", "--format", "html", "-o", "report.html")
    problems, requests = [], []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((kit.folder / "report.html").as_uri())

    assert MARKUP in page.inner_text("#findings")
    page.fill("#search", "da")
    page.click("#variables button")
    assert page.locator("#graph .sets text").all_text_contents() == ["main.kjb"]
    assert page.locator("#graph .reads text").all_text_contents() == ["child.kjb"]
    assert MARKUP in page.inner_text("#details")
    assert page.locator("#graph g").count() == 3
    page.check("#focus")
    assert page.locator("#graph g").count() == 2
    assert (page.locator("img").count(), problems, len(requests)) == (0, [], 1)
