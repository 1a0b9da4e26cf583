"""Several models' KL and accuracy by hop, as an SVG picture."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
_WIDTH, _HEIGHT, _MARGIN, _LINE = 280, 200, 56, 18
_TICKS = 4


def plot(results: Mapping[str, Mapping[str, Any]]) -> str:
    """`results` are the probe's, by the model's name."""
    highest = max((high for each in results.values() for _, high in each["kl_intervals"].values()), default=0)
    accuracy = "balanced_accuracy", "Accuracy on steps and their negations, in per cent"
    if not all(accuracy[0] in each for each in results.values()):
        accuracy = "step_accuracy", "Steps believed, in per cent"
    parts = [
        *_panel(results, "kl", "KL in nats, with 95% intervals", highest or 1, _MARGIN),
        *_panel(results, *accuracy, 100, 2 * _MARGIN + _WIDTH),
    ]
    top = _HEIGHT + 2 * _MARGIN
    for index, name in enumerate(results):
        parts.append(
            f'<text x="{_MARGIN}" y="{top + _LINE * index}" fill="{_colour(index)}">● {escape(name)}</text>'
        )
    size = f'width="{2 * _WIDTH + 3 * _MARGIN}" height="{top + _LINE * len(results)}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def _panel(
    results: Mapping[str, Mapping[str, Any]], key: str, title: str, top: float, left: int
) -> Iterator[str]:
    hops = sorted({hop for each in results.values() for hop in each[key]}, key=int)
    x_of = {hop: round(left + _WIDTH * (place + 0.5) / len(hops)) for place, hop in enumerate(hops)}

    def y_of(value: float) -> int:
        return round(_MARGIN + _HEIGHT * (1 - value / top))

    yield f'<text x="{left}" y="{_MARGIN - _LINE}" font-weight="bold">{title}</text>'
    for value in (top * tick / _TICKS for tick in range(_TICKS + 1)):
        yield f'<path d="M{left} {y_of(value)}h{_WIDTH}" stroke="#ddd"/>'
        yield f'<text x="{left - 6}" y="{y_of(value) + 4}" text-anchor="end">{value:.3g}</text>'
    for hop, x in x_of.items():
        yield f'<text x="{x}" y="{y_of(0) + _LINE}" text-anchor="middle">hop {hop}</text>'
    for index, each in enumerate(results.values()):
        points = [(x_of[hop], y_of(value)) for hop, value in each[key].items()]
        line = " ".join(f"{x},{y}" for x, y in points)
        yield f'<polyline points="{line}" fill="none" stroke="{_colour(index)}" stroke-width="2"/>'
        yield from (f'<circle cx="{x}" cy="{y}" r="3" fill="{_colour(index)}"/>' for x, y in points)
        for hop, (low, high) in each["kl_intervals"].items() if key == "kl" else ():
            yield f'<path d="M{x_of[hop]} {y_of(low)}V{y_of(high)}" stroke="{_colour(index)}"/>'


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]
