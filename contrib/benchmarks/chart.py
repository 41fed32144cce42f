"""Draws doc/speed.svg from the tables of doc/performance.md."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "doc"
KOLA, PEER, GRID = "#b4451f", "#6b747e", "#dde1e5"
WIDTH, LINE = 720, 17
LEFT, DECADE, LEAST = 150, 150, 10  # the axis starts at LEFT, with LEAST ms


@dataclass(frozen=True)
class Row:
    """The times are cells of a table. Both of the peer's are empty if none was run."""

    kind: str
    time: str
    peer: str
    peer_time: str


def milliseconds(cell: str) -> float:
    return float(re.split(r"[† ]", cell)[0])


def first_table(page: str, heading: str) -> list[list[str]]:
    section = page.split(f"\n## {heading}\n")[1]
    table = next(paragraph for paragraph in section.split("\n\n") if paragraph.startswith("|"))
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.splitlines() if "---" not in line]


def gpu_rows(page: str) -> list[Row]:
    return [Row(cells[0], cells[3], cells[6], cells[7]) for cells in first_table(page, "The zoo")[1:]]


def cpu_rows(page: str) -> list[Row]:
    lines = {cells[0]: cells[1:] for cells in first_table(page, "On a CPU")}
    rows = []
    for i, kind in enumerate(lines[""]):
        time, peer = min((milliseconds(lines[name][i]), name) for name in ("BoomerAMG", "GAMG"))
        rows.append(Row(kind, lines["Kola on 2 ranks"][i].split()[0], peer, f"{time:.0f}"))
    return rows


def label(x: float, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 4}" {style}>{words}</text>'


def draw_row(row: Row, y: int) -> list[str]:
    """The quicker one's label stands on the left of its dot."""
    dots = [(milliseconds(row.time), row.time, KOLA)]
    if row.peer:
        dots.append((milliseconds(row.peer_time), f"{row.peer_time} {row.peer}", PEER))
    dots.sort()
    places = [LEFT + DECADE * math.log10(dot[0] / LEAST) for dot in dots]
    shapes = [
        label(LEFT - 10, y, row.kind, 'text-anchor="end"'),
        f'<path d="M{places[0]:.0f} {y}H{places[-1]:.0f}" stroke="{GRID}" stroke-width="4"/>',
    ]
    for x, (_, words, colour), side in zip(places, dots, (-1, 1), strict=False):
        shapes.append(f'<circle cx="{x:.0f}" cy="{y}" r="5" fill="{colour}"/>')
        shapes.append(label(x + 9 * side, y, words, f'fill="{colour}" text-anchor="{"end" if side < 0 else "start"}"'))
    return shapes


def main() -> None:
    page = (MANUAL / "performance.md").read_text(encoding="utf-8")
    title = f'Setup + solve in ms, on a logarithmic scale: <tspan fill="{KOLA}">Kola</tspan> and the best peer'
    shapes, y = [label(16, 20, title, 'font-size="15" font-weight="bold"')], 20
    for machine, rows in (("One H100", gpu_rows(page)), ("Two CPU ranks", cpu_rows(page))):
        y += LINE + 10
        shapes.append(label(LEFT - 10, y, machine, 'text-anchor="end" font-weight="bold"'))
        for row in rows:
            y += LINE
            shapes += draw_row(row, y)
    y += LINE + 10
    shapes.append(label(16, y, "† From an earlier revision. A lone dot has no peer's time.", f'fill="{PEER}"'))
    size = f'width="{WIDTH}" height="{y + LINE}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    lines = [opening, f'<rect {size} fill="#fff"/>', *shapes, "</svg>\n"]
    (MANUAL / "speed.svg").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
