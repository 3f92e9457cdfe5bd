import shutil

import pytest

import tagger
from tests.evaluation.conftest import counts, pets, sample, treebank  # noqa: F401 (fixtures)
from tests.pages.looks import MARKUP

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


# Playwright keeps an event loop running, so it must stop before other tests start theirs.
@pytest.fixture(scope="package")
def tab():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield chromium.new_page(offline=True, has_touch=True)
        chromium.close()


@pytest.fixture
def show(tab, tmp_path):
    """show(html) opens it from a file. The test fails if it loads, logs or pops up anything."""
    path = tmp_path / "page.html"
    events = []
    listeners = {
        "request": lambda request: request.url == path.as_uri() or events.append(request.url),
        "console": lambda message: events.append(message.text),
        "dialog": lambda dialog: (events.append(dialog.message), dialog.dismiss()),
    }
    for name, listener in listeners.items():
        tab.on(name, listener)

    def show(html, width=1280, scheme="light", media="screen"):
        path.write_text(html, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(color_scheme=scheme, media=media)
        tab.goto(path.as_uri())
        return tab

    yield show
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert events == []


@pytest.fixture(scope="package")
def markup_model():
    """Its words and its tags are all markup."""
    return tagger.train([list(zip(MARKUP, MARKUP, strict=True))] * 3, preset="counts")
