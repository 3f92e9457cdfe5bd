import pytest

from tagger.cli import main
from tagger.pages.steps import steps_page
from tests.pages.looks import NARROW, boxes, cut_off, lowest_contrast

STEPS = [("start", -0.25, 0.931), ("<b>", 0.52, 0.935), ("third", 0.561, 0.902)]


def page_of(steps, kept=0):
    return steps_page(steps, kept=kept, tokens=1234, likelihood_is="in nats")


def plotted(page, chart):
    """The values of the points, as read off the labels of the axis."""
    labels = [float(t.rstrip("%")) for t in page.locator(f".{chart} .tick").all_text_contents()]
    lines = [box["top"] for box in boxes(page, f".{chart} .grid")]
    per_pixel = (labels[-1] - labels[0]) / (lines[-1] - lines[0])
    heights = [(box["top"] + box["bottom"]) / 2 for box in boxes(page, f".{chart} .point")]
    return [labels[0] + per_pixel * (height - lines[0]) for height in heights]


@pytest.mark.parametrize("window", [{}, *NARROW])
def test_the_plots_show_each_steps_scores(show, window):
    page = show(page_of(STEPS, kept=1), **window)
    assert plotted(page, "likelihood") == pytest.approx([-0.25, 0.52, 0.561], abs=0.01)
    assert plotted(page, "accuracy") == pytest.approx([93.1, 93.5, 90.2], abs=0.05)
    assert page.locator("tr.kept").inner_text().split() == ["1", "<b>", "0.5200", "93.50%"]
    ring, point = page.locator(".accuracy .ring"), page.locator(".accuracy .point").nth(1)
    assert ring.get_attribute("cx") == point.get_attribute("cx")
    assert not cut_off(page)
    assert lowest_contrast(page) >= 4.5


@pytest.mark.parametrize("values", [[0.5], [0, 0, 0], [float("-inf"), 1.25], [-3] + [2.5] * 99])
def test_flat_single_and_unscored_steps_are_plotted(show, values):
    page = show(page_of([("step", value, None) for value in values]))
    finite = [value for value in values if value > -10]
    assert plotted(page, "likelihood") == pytest.approx(finite, abs=0.05)
    assert page.locator(".accuracy").count() == 0
    assert page.get_by_text("No step was scored").is_visible()


def test_refine_writes_a_page_under_an_html_name(show, toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy.save("toy.tagger")
    (tmp_path / "raw.txt").write_text("the wombat sleeps. a wombat jumped.\n")
    (tmp_path / "dev.txt").write_text("a/DT numbat/NN walked/VBD ./.\n")
    options = "-o new.tagger --dev dev.txt --method textbook --steps 2 --report steps.html"
    assert main(f"refine raw.txt -m toy.tagger {options}".split()) == 0
    page = show((tmp_path / "steps.html").read_text(encoding="utf-8"))
    assert (
        page.locator(".likelihood .point").count() == page.locator(".accuracy .point").count() == 3
    )
