"""Draws the Cloud, which is twice the size of the other monsters, as shaded puffs under a hand-placed face."""

import math

import grids

SIZE = 30
PUFFS = [(15, 7, 6.2), (8, 10, 5.2), (22, 9.5, 5.2), (4.6, 15, 4.2), (25.4, 15, 4.2), (9, 18, 4.6), (21, 18, 4.6), (15, 15, 7.6)]
FACE = [
    "kk..........kk",
    "kYkk......kkYk",
    "kYwYkk..kkYwYk",
    ".kyYYyk.kyYyk.",
    "..kkkk...kkk..",
    "..............",
    "...kkkkkkkk...",
    "..kwkwkkwkwk..",
    "..kk.k..k.kk..",
]
BOLT = ["..Yy", ".Yy.", "YwYy", ".Yy.", ".Y..", "y..."]


def stamp(canvas, rows, left, top):
    for y, row in enumerate(rows):
        for x, c in enumerate(row):
            if c != ".":
                canvas[top + y][left + x] = c


def cloud(phase, swell=1.0, face=FACE, bolts=()):
    canvas = [["."] * SIZE for _ in range(SIZE)]
    for index, (cx, cy, radius) in enumerate(PUFFS):
        radius = radius * swell + 0.45 * math.sin(phase + index * 2.1)
        for y in range(SIZE):
            for x in range(SIZE):
                dx, dy = (x + 0.5 - cx) / radius, (y + 0.5 - cy) / radius
                if math.hypot(dx, dy) <= 1:
                    shade = 0.35 * dx + 0.9 * dy + (cy - 12) / 16
                    canvas[y][x] = "54321"[sum(shade > limit for limit in (-0.85, -0.35, 0.35, 0.95))]
    stamp(canvas, face, 8, 11)
    for left in bolts:
        stamp(canvas, BOLT, left, 23)
    return ["".join(row) for row in canvas]


def draw():
    frames = {
        "cloud1": cloud(0, bolts=[7]),
        "cloud2": cloud(2.1),
        "cloud3": cloud(4.2, bolts=[19]),
        "cloudHit": grids.lean(cloud(1, face=grids.swap(FACE, "Yw"))),
        "cloudFall": cloud(0, swell=0.65, face=[]),
        "cloudDead": cloud(2, swell=0.3, face=[]),
    }
    return {name: grids.outline(rows) for name, rows in frames.items()}
