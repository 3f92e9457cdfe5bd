import shutil

import pytest

import tagger

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def sample(pytestconfig):
    return tagger.read_corpus(pytestconfig.rootpath / "data" / "sample.tsv")


@pytest.fixture(scope="session")
def counts(sample):
    """One HMM, which has seen the first 32 of the sample's 42 sentences."""
    return tagger.train(sample[:32], preset="counts")


# Playwright keeps an event loop running, so it must stop before other modules' tests start theirs.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def show(browser, tmp_path):
    """show(html) opens it from a file. The test fails if it loads, logs or pops up anything."""
    page = browser.new_page(offline=True, viewport={"width": 1100, "height": 800})
    path = tmp_path / "page.html"
    events = []
    page.on("request", lambda request: request.url == path.as_uri() or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))

    def show(html):
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert events == []
