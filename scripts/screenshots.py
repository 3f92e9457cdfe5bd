"""Remake the screenshots in docs/images. Needs chromium, and English-EWT in UD_DATA."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

IMAGES = Path(__file__).parents[1] / "docs" / "images"
TEXT = """The night ferry leaves Holm at 9:40 p.m. and reaches the island early.
Most passengers sleep, but some watch the gulls or book a table."""


def shoot(browser: Browser, name: str, width: int, selector: str, *arguments: str) -> None:
    """The last of the command's arguments is the option that names the page."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        command = [sys.executable, "-m", "tagger", *arguments, str(path)]
        subprocess.run(command, input=TEXT, text=True, stdout=subprocess.DEVNULL, check=True)
        page = browser.new_page(offline=True, viewport={"width": width, "height": 900})
        page.goto(path.as_uri())
        page.locator(selector).screenshot(path=IMAGES / f"{name}.png")


def main() -> None:
    ewt = str(Path(os.environ.get("UD_DATA", "")) / "en_ewt-ud-dev.conllu")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        shoot(browser, "tagged", 850, "main", "tag", "--format", "html", "-o")
        sentence = "Time flies like an arrow."
        shoot(browser, "trellis", 760, ".explanation", "explain", sentence, "--html")
        shoot(browser, "heat-map", 850, ".heat-map", "evaluate", ewt, "-m", "en-upos", "--html")


if __name__ == "__main__":
    main()
