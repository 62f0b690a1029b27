"""Reads pixel grids from the text files beside this one, and paints them.

A line `: a b c` starts a block of grids side by side, which runs to the next blank or `=` line. They get a dark outline
unless the line ends in `bare`. A line `= name source step step` derives a grid from another by the STEPS below.
"""

from pathlib import Path

from PIL import Image

from palette import PALETTE

HERE = Path(__file__).parent


def lean(rows):
    """Tips a figure backwards."""
    third = len(rows) // 3
    return [row[1:] + "." if y < third else "." + row[:-1] if y > 2 * third else row for y, row in enumerate(rows)]


def crush(rows):
    """Drops every third row, for a figure that is collapsing."""
    return [row for y, row in enumerate(rows) if y % 3 != 1 and row.strip(".")]


def swap(rows, pair):
    return [row.replace(pair[0], pair[1]) for row in rows]


STEPS = {"lean": lean, "crush": crush, "swap": swap, "flip": lambda rows: rows[::-1], "wince": lambda rows: swap(rows, "Ew")}


def outline(rows):
    width = len(rows[0]) + 2
    padded = ["." * width] + [f".{row}." for row in rows] + ["." * width]

    def touches(x, y):
        around = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        return any(0 <= i < width and 0 <= j < len(padded) and padded[j][i] != "." for i, j in around)

    return ["".join("k" if c == "." and touches(x, y) else c for x, c in enumerate(row)) for y, row in enumerate(padded)]


def read(filename, outlined=True):
    """Returns the file's grids by name, each a list of rows from the top."""
    grids, bare, names = {}, set(), []
    for number, line in enumerate((HERE / filename).read_text(encoding="utf-8").splitlines(), 1):
        words = line.split()
        if not words:
            names = []
        elif words[0] == ":":
            names = [word for word in words[1:] if word != "bare"]
            grids.update({name: [] for name in names})
            bare.update(names if words[-1] == "bare" else [])
        elif words[0] == "=":
            rows = grids[words[2]]
            for step in words[3:]:
                name, *arguments = step.split(":")
                rows = STEPS[name](rows, *arguments)
            grids[words[1]] = rows
        elif names:
            for name, row in zip(names, words, strict=True):
                if grids[name] and len(row) != len(grids[name][0]):
                    raise ValueError(f"{filename}:{number}: this row of {name} is not as wide as its first")
                grids[name].append(row)
    return {name: outline(rows) if outlined and name not in bare else rows for name, rows in grids.items()}


def paint(rows, palette=PALETTE):
    picture = Image.new("RGBA", (len(rows[0]), len(rows)))
    picture.putdata([palette[c] for row in rows for c in row])
    return picture


def in_cell(picture, size, centred=False):
    """Stands a picture in the middle of the bottom edge of a square cell, or in its centre."""
    if max(picture.size) > size:
        raise ValueError(f"a picture of {picture.size} does not fit a cell of {size}")
    cell = Image.new("RGBA", (size, size))
    cell.paste(picture, ((size - picture.width) // 2, (size - picture.height) // (2 if centred else 1)))
    return cell


def sheet(cells, columns):
    size = cells[0].width
    picture = Image.new("RGBA", (columns * size, -(-len(cells) // columns) * size))
    for index, cell in enumerate(cells):
        picture.paste(cell, (index % columns * size, index // columns * size))
    return picture
