"""The manual's charts. They are written to build/, from where they can be copied to docs/images."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

FOLDER = Path("build")
OURS, THEIRS = "#0b6bcb", "#6b6b6b"


@contextmanager
def _chart(name: str) -> Iterator[Any]:
    figure = Figure(figsize=(6.8, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    yield axes
    FOLDER.mkdir(exist_ok=True)
    figure.savefig(FOLDER / name, dpi=110, metadata={"Software": None})
    print(f"\nChart: {FOLDER / name}")


def _label(axes: Any, text: str, point: Sequence[float], colour: str, below: bool = False) -> None:
    offset = (0, -15 if below else 8)
    axes.annotate(text, point, offset, textcoords="offset points", ha="center", color=colour)


def draw_speed(points: Mapping[str, tuple[float, float]], ours: Sequence[str]) -> None:
    """`points` has each tagger's tokens a second and accuracy."""
    with _chart("accuracy-and-speed.png") as axes:
        for name, point in points.items():
            colour = OURS if name in ours else THEIRS
            axes.scatter(*point, color=colour, zorder=3)
            _label(axes, name, point, colour, below=name in ("fast", "NLTK TnT"))
        axes.set(xscale="log", xlabel="tokens a second, one core", ylabel="accuracy on EWT, %")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.margins(0.12)


def draw_steps(curves: Mapping[str, Sequence[float]]) -> None:
    with _chart("refinement.png") as axes:
        for (method, curve), colour in zip(curves.items(), (OURS, THEIRS), strict=True):
            axes.plot(curve, "o-", color=colour)
            _label(axes, method, (len(curve) - 1, curve[-1]), colour)
        axes.set(xlabel="step", ylabel="held-out accuracy, %")
        axes.margins(0.1)
