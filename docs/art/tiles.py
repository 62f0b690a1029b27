"""Draws one depth's tile sheet: a wall for each of the 256 ways to surround it, then floors, shadows and scenery."""

import functools
import random

from PIL import Image

import grids
from palette import PALETTE, mix

SIZE = 16
FACE = 11  # how much of a wall's cell is its front, when there is floor to the south
COPING = ["54", "43", "43", "22"]  # the top of a wall from its edge inwards: the shades of its stones and their joints
# A wall's tile is 1 plus the sum of 2^i over the open neighbours i. Here y runs down the picture.
NEIGHBOURS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]

BRICKS = [
    "1111111111111111",
    "3332133333321333",
    "3332133333321333",
    "2222122222221222",
    "1444443314444431",
    "1433333314333331",
    "1333333213333321",
    "1111111111111111",
    "4431444443314444",
    "3321433333214333",
    "2221222222212222",
]

# The flagstones of each floor tile, as (x, y, width, height).
FLAGSTONES = [
    [(0, 0, 16, 16)],
    [(0, 0, 16, 8), (0, 8, 8, 8), (8, 8, 8, 8)],
    [(0, 0, 8, 8), (8, 0, 8, 8), (0, 8, 16, 8)],
    [(0, 0, 8, 16), (8, 0, 8, 8), (8, 8, 8, 8)],
    [(0, 0, 16, 16)],
    [(0, 0, 8, 8), (8, 0, 8, 8), (0, 8, 8, 8), (8, 8, 8, 8)],
]
COBBLES = [
    [(0, 0, 6, 5), (6, 0, 5, 5), (11, 0, 5, 5), (0, 5, 4, 6), (4, 5, 7, 6), (11, 5, 5, 6), (0, 11, 8, 5), (8, 11, 8, 5)],
    [(0, 0, 8, 6), (8, 0, 8, 6), (0, 6, 5, 5), (5, 6, 6, 5), (11, 6, 5, 5), (0, 11, 4, 5), (4, 11, 7, 5), (11, 11, 5, 5)],
]


@functools.cache
def wall(mask):
    open_cells = {cell for bit, cell in enumerate(NEIGHBOURS) if mask >> bit & 1}

    def is_top(x, y):
        return (x // SIZE, y // SIZE) not in open_cells and (x // SIZE, (y + FACE) // SIZE) not in open_cells

    def shade(x, y):
        if not is_top(x, y):
            at_end = (x == 0 and (-1, 0) in open_cells) or (x == SIZE - 1 and (1, 0) in open_cells)
            return "1" if at_end else BRICKS[y - SIZE + FACE][x]
        for depth, (stone, joint) in enumerate(COPING, 1):
            if not all(is_top(x + dx * depth, y + dy * depth) for dx, dy in NEIGHBOURS):
                runs_across = not is_top(x, y - depth) or not is_top(x, y + depth)
                return joint if (x if runs_across else y) % 8 == 3 else stone
        return "k"

    return ["".join(shade(x, y) for x in range(SIZE)) for y in range(SIZE)]


def floor(stones, stone, seed, brightness):
    """Floors keep to a narrow band of tones, so that whatever stands on them reads clearly."""
    chance = random.Random(seed).random
    tile = Image.new("RGBA", (SIZE, SIZE), mix(stone["1"], stone["2"], 0.6))
    for left, top, width, height in stones:
        base = mix(stone["2"], stone["3"], brightness + 0.25 * chance())
        for y in range(height - 1):
            for x in range(width - 1):
                if x in (0, width - 2) and y in (0, height - 2):
                    colour = mix(base, stone["2"], 0.7)
                elif y == 0:
                    colour = mix(base, stone["4"], 0.3)
                else:
                    colour = mix(base, stone["2"], 0.5) if chance() < 0.06 else base
                tile.putpixel((left + x, top + y), colour)
    return tile


def shadow():
    """What a wall casts on the floor in front of it."""
    tile = Image.new("RGBA", (SIZE, SIZE))
    for y, alpha in enumerate((150, 110, 70, 35)):
        tile.paste(PALETTE["k"][:3] + (alpha,), (0, y, SIZE, y + 1))
    return tile


def draw(stone):
    """Returns the sheet, and the names of the cells that follow the walls."""
    named = {f"floor{i}": floor(stones, stone, i, 0.4) for i, stones in enumerate(FLAGSTONES, 1)}
    named |= {f"cobbles{i}": floor(stones, stone, i, 0.2) for i, stones in enumerate(COBBLES, 1)}
    named["shade"] = shadow()
    for name, rows in grids.read("decor.txt").items():
        named[name] = grids.in_cell(grids.paint(rows, PALETTE | stone), SIZE)
    walls = [grids.paint(wall(mask), PALETTE | stone) for mask in range(256)]
    return grids.sheet(walls + list(named.values()), 16), list(named)
