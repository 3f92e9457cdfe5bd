"""The steps of a refinement as one HTML page, which plots likelihood and held-out accuracy."""

from collections.abc import Sequence
from math import ceil, floor, isfinite, log10
from typing import NamedTuple

from tagger.pages.rendering import render

_WIDTH, _HEIGHT = 300, 200  # of the area inside a chart's axes


class Chart(NamedTuple):
    points: dict[int, tuple[float, float]]  # x and y, by step
    x_ticks: list[tuple[float, str]]  # where, and the label
    y_ticks: list[tuple[float, str]]


def steps_page(
    steps: Sequence[tuple[str, float, float | None]], *, kept: int, tokens: int, likelihood_is: str
) -> str:
    """Each step is its name, its log-likelihood and its accuracy. The first is the start."""
    return render(
        "steps",
        "Refinement, step by step",
        steps=steps,
        kept=kept,
        tokens=tokens,
        likelihood_is=likelihood_is,
        likelihood=_chart([likelihood for _, likelihood, _ in steps], ""),
        accuracy=_chart([None if share is None else 100 * share for _, _, share in steps], "%"),
        width=_WIDTH,
        height=_HEIGHT,
    )


def _chart(values: Sequence[float | None], unit: str) -> Chart | None:
    drawn = {step: v for step, v in enumerate(values) if v is not None and isfinite(v)}
    if not drawn:
        return None
    least, most, last = min(drawn.values()), max(drawn.values()), max(1, len(values) - 1)
    spacing = _round_up(max(most - least, 0.004) / 5)
    top = ceil(most / spacing)  # in ticks, like `bottom`
    bottom = min(floor(least / spacing), top - 1)
    decimals = max(0, -floor(log10(spacing)))

    def x(step: int) -> float:
        return round(_WIDTH * step / last, 1)

    def y(value: float) -> float:
        return round(_HEIGHT * (top - value / spacing) / (top - bottom), 1)

    ticks = [spacing * number for number in range(bottom, top + 1)]
    return Chart(
        {step: (x(step), y(value)) for step, value in drawn.items()},
        [(x(step), str(step)) for step in range(0, len(values), ceil(_round_up(last / 10)))],
        [(y(tick), f"{tick:z.{decimals}f}{unit}") for tick in ticks],
    )


def _round_up(spacing: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(spacing))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= spacing)
