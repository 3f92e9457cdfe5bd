"""Remake the screenshots in docs/images. Needs chromium, and English-EWT in UD_DATA."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
EVERYDAY = Path(__file__).resolve().parents[1] / "data" / "everyday.conllu"
TEXT = """The night ferry leaves Holm at 9:40 p.m. and reaches the island early. Most passengers \
sleep, but some watch the gulls or book a table.

“Don't miss the lighthouse,” the purser says."""


def run(*arguments: str) -> None:
    command = [sys.executable, "-m", "tagger", *arguments]
    subprocess.run(command, input=TEXT.encode(), stdout=subprocess.DEVNULL, check=True)


def show(page: Page, width: int, height: int, *arguments: str) -> None:
    """The last of the command's arguments is the option that names the page."""
    run(*arguments, "page.html")
    page.set_viewport_size({"width": width, "height": height})
    page.goto(Path("page.html").resolve().as_uri())


def main() -> None:
    dev = str(Path(os.environ.get("UD_DATA", ""), "en_ewt-ud-dev.conllu").resolve())
    with tempfile.TemporaryDirectory() as folder, chdir(folder), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)

        show(page, 1040, 620, "tag", "-m", "en-upos", "--format", "html", "-o")
        page.get_by_text("leaves", exact=True).click()
        page.screenshot(path=IMAGES / "tagged.png")

        run("train", str(EVERYDAY), "--preset", "counts", "-o", "m")
        show(page, 960, 900, "explain", "They water the zorbs.", "-m", "m", "--html")
        page.locator(".trellis").screenshot(path=IMAGES / "trellis.png")

        show(page, 1100, 900, "evaluate", dev, "-m", "en-upos", "--html")
        page.locator(".confusions").screenshot(path=IMAGES / "heat-map.png")


if __name__ == "__main__":
    main()
