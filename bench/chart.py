"""Draws the main ratios as an SVG of bars."""

from html import escape

from bench.comparison import MAIN
from bench.markdown import ratio_text
from bench.results import Results

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 200, 90, 64, 28
INK, BAR = "#1f2328", "#54aeff"


def _text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{INK}" {attributes}>{escape(content)}</text>'


def _line(x: float, top: float, bottom: float, attributes: str) -> str:
    return f'<path d="M{x:.1f} {top:.0f}V{bottom:.0f}" stroke="{INK}" {attributes}/>'


def svg(results: Results) -> str | None:
    """None until both servers have run one of the workloads."""
    bars = [
        (measure.label, ratio, measure.target or 0) for measure in MAIN if (ratio := measure.ratio(results))
    ]
    if not bars:
        return None
    unit = (WIDTH - LEFT - RIGHT) / max(max(ratio, target) for _, ratio, target in bars)
    bottom = TOP + ROW * len(bars)
    shapes = [
        f'<rect width="{WIDTH}" height="{bottom + 12}" fill="#fff"/>',
        _text(16, 24, "Sibila's operations per second of server CPU, over Cassandra's", 'font-weight="bold"'),
        _text(16, 44, "The dashed line is Cassandra; each solid mark is a target."),
    ]
    for index, (label, ratio, target) in enumerate(bars):
        top = TOP + ROW * index
        shapes += [
            _text(LEFT - 10, top + 15, label, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{top}" width="{ratio * unit:.1f}" height="20" fill="{BAR}"/>',
            _line(LEFT + target * unit, top - 2, top + 22, 'stroke-width="2"'),
            _text(WIDTH - 12, top + 15, ratio_text(ratio), 'text-anchor="end"'),
        ]
    shapes.append(_line(LEFT + unit, TOP - 6, bottom, 'stroke-dasharray="3 3"'))
    frame = f'viewBox="0 0 {WIDTH} {bottom + 12}" width="{WIDTH}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *shapes, "</svg>\n"])
