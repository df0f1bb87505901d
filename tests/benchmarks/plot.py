"""Draws the speed table of `./dev bench rows`, from standard input, as SVG on standard output."""

import re
import sys
from html import escape

ROW = re.compile(r"(.{35}) (\w+) +[\d.]+ +[\d.]+ +([\d.]+) ")
LEFT, WIDTH, STEP = 290, 420, 24


def main() -> None:
    table = sys.stdin.read().split("Speed against blst")[1].split("\n\n")[0]
    rows = [
        (f"{row[1].strip()} ({row[2]})", float(row[3]))
        for row in map(ROW.match, table.splitlines())
        if row and "callers" not in row[1] and "never seen" not in row[1]
    ]
    scale = WIDTH / max(ratio for _, ratio in rows)
    height = STEP * (len(rows) + 2)
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {LEFT + WIDTH + 60} {height}"'
        ' font-family="sans-serif" font-size="13">\n'
        '<rect width="100%" height="100%" fill="white"/>\n'
        f'<text x="{LEFT}" y="18">Times as fast as blst.</text>'
    )
    for number, (name, ratio) in enumerate(rows):
        y = STEP * (number + 1) + 8
        end = LEFT + ratio * scale
        print(
            f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{escape(name)}</text>'
            f'<rect x="{LEFT}" y="{y}" width="{ratio * scale:.0f}" height="16" fill="#6aa5d8"/>'
            f'<text x="{end + 6:.0f}" y="{y + 13}">{ratio:.2f}</text>'
        )
    print("</svg>")


if __name__ == "__main__":
    main()
