"""Draws the large pictures: the title's lettering, a flame's glow, and the village by night and at dawn."""

import math
import random

from PIL import Image, ImageDraw

import grids
from palette import PALETTE, mix

WIDTH, HEIGHT = 480, 270
BAYER = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]


def dithered(shades, position, x, y):
    """Picks from a list of shades at a position from 0 to 1, with an ordered dither between neighbours."""
    step = min(max(position, 0), 1) * (len(shades) - 1)
    return shades[min(int(step + (BAYER[y % 4][x % 4] + 0.5) / 16), len(shades) - 1)]


def logo():
    letters = grids.read("logo.txt", outlined=False)
    small = [".".join(letters[letter][y] for letter in "EMBER") for y in range(len(letters["E"]))]
    shape = ["".join(c * 3 for c in row) for row in small for _ in range(3)] + ["." * len(small[0]) * 3] * 3

    def colour(x, y):
        if shape[y][x] == ".":
            return "m" if "#" in (shape[y - up][x] for up in (1, 2, 3) if y >= up) else "."
        if y == 0 or shape[y - 1][x] == ".":
            return "w" if y < 20 else "y"
        return dithered("YyyoRr", y / 40, x, y)

    return grids.paint(grids.outline(["".join(colour(x, y) for x in range(len(shape[0]))) for y in range(len(shape))]))


def glow(size, alpha):
    picture = Image.new("RGBA", (size, size))
    for y in range(size):
        for x in range(size):
            strength = max(0, 1 - math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2) / (size / 2))
            picture.putpixel((x, y), PALETTE["o"][:3] + (round(alpha * strength**2),))
    return picture


def ridge(pen, height, roughness, phase, colour):
    def top(x):
        waves = sum(math.sin(x / length + phase * length) * length for length in (61, 29, 13, 5))
        return round(height + waves * roughness)

    for x in range(WIDTH):
        pen.line((x, top(x), x, HEIGHT), colour)
    return top


def pine(pen, x, ground, height, colour):
    for y in range(height):
        half = y // 4 + y % 4 // 2
        pen.line((x - half, ground - height + y, x + half, ground - height + y), colour)


def house(pen, x, ground, width, height, wall, roof, window):
    eaves = ground - height
    pen.rectangle((x, eaves, x + width, ground + 8), wall)
    pen.rectangle((x + width - 6, eaves - width // 2, x + width - 4, eaves), wall)
    pen.polygon([(x - 2, eaves), (x + width // 2, eaves - width // 2 - 2), (x + width + 2, eaves)], roof)
    for left in range(x + 3, x + width - 3, 7):
        pen.rectangle((left, eaves + 4, left + 2, eaves + 7), window)


def beacon(pen, x, ground, wall, edge, window):
    top = ground - 78
    pen.polygon([(x - 13, ground + 8), (x - 8, top), (x + 8, top), (x + 13, ground + 8)], wall)
    pen.line((x - 13, ground + 8, x - 8, top), edge)
    for y in range(top + 7, ground, 7):
        pen.line((x - 6 + y % 5, y, x - 2 + y % 5, y), edge)
    pen.rectangle((x - 12, top - 3, x + 12, top), wall)
    pen.line((x - 12, top - 3, x + 12, top - 3), edge)
    for post in (x - 9, x + 8):
        pen.rectangle((post, top - 20, post + 1, top - 3), wall)
    pen.polygon([(x - 14, top - 20), (x, top - 34), (x + 14, top - 20)], wall)
    pen.line((x - 14, top - 20, x, top - 34), edge)
    for y in (top + 17, top + 45):
        pen.rectangle((x - 1, y, x + 1, y + 5), window)


def gateway(pen, x, ground):
    """The way down, in the near hillside."""
    pen.ellipse((x - 52, ground - 50, x + 44, ground + 50), PALETTE["k"])
    pen.rounded_rectangle((x - 19, ground - 40, x + 19, ground), 18, PALETTE["2"], corners=(True, True, False, False))
    for degrees in range(0, 181, 30):
        dx, dy = math.cos(math.radians(degrees)), -math.sin(math.radians(degrees))
        pen.line((x, ground - 21, x + 19 * dx, ground - 21 + 19 * dy), PALETTE["1"])
    for y in (ground - 14, ground - 7):
        pen.line((x - 19, y, x + 19, y), PALETTE["1"])
    pen.rounded_rectangle((x - 12, ground - 33, x + 12, ground), 11, (8, 5, 14), corners=(True, True, False, False))
    for step, shade in enumerate("321"):
        pen.line((x - 11 + 2 * step, ground - 3 * step, x + 11 - 2 * step, ground - 3 * step), PALETTE[shade])


def village(dawn):
    chance = random.Random(4).random
    stops = [PALETTE[c] for c in ("nvqRoy" if dawn else "kk1nnV")]
    sky = [mix(a, b, part / 3) for a, b in zip(stops, stops[1:]) for part in range(3)]
    picture = Image.new("RGBA", (WIDTH, HEIGHT))
    picture.putdata([dithered(sky, y / 190, x, y) for y in range(HEIGHT) for x in range(WIDTH)])
    pen = ImageDraw.Draw(picture)
    for _ in range(130):
        x, y, shade = int(chance() * WIDTH), int(chance() ** 1.5 * 150), "33445w"[int(chance() * 6)]
        if not dawn or y < 30:
            pen.point((x, y), PALETTE[shade])
    if not dawn:
        moon = Image.new("L", (25, 25))
        ImageDraw.Draw(moon).ellipse((0, 0, 24, 24), 255)
        ImageDraw.Draw(moon).ellipse((7, -3, 29, 19), 0)
        picture.paste(PALETTE["5"], (48, 34), moon)

    far, middle, near = (PALETTE[c] for c in ("qv1" if dawn else "v11"))
    window = PALETTE["y" if dawn else "2"]
    ridge(pen, 176, 0.22, 0.7, mix(far, PALETTE["n"], 0.35))
    hills = ridge(pen, 200, 0.1, 0.33, mix(middle, far, 0.35))
    for x in range(3, WIDTH, 7):
        if chance() < 0.6:
            pine(pen, x, hills(x) + 3, 9 + int(chance() * 9), mix(middle, far, 0.35))
    street = ridge(pen, 222, 0.03, 0.1, near)
    beacon(pen, 410, 218, near, PALETTE["q" if dawn else "2"], window)
    for x, width, height in ((318, 20, 12), (344, 26, 17), (376, 18, 12), (430, 24, 15), (459, 19, 11)):
        house(pen, x, street(x), width, height, near, PALETTE["m" if dawn else "2"], window)
    pen.rectangle((0, 240, WIDTH, HEIGHT), PALETTE["k"])
    for x in range(WIDTH):
        pen.line((x, 240 - int(chance() ** 3 * 5), x, 240), PALETTE["k"])
    for x, height in ((8, 92), (128, 44), (474, 48)):
        pine(pen, x, 241, height, PALETTE["k"])
    gateway(pen, 66, 240)
    return picture
