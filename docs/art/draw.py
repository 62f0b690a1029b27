"""Draws all of the dungeon's art into scripts/art. Needs Pillow and fontTools: `python3 docs/art/draw.py`."""

import textwrap

from PIL import Image

import cloud
import font
import grids
import scenes
import tiles
from palette import STONES

OUT = grids.HERE.parent.parent / "scripts" / "art"


def cells(named_grids, size, centred=False):
    return {name: grids.in_cell(grids.paint(rows), size, centred) for name, rows in named_grids.items()}


def save_names(sheets):
    lines = ["-- The names of each sheet's cells, in reading order. Written by docs/art/draw.py.", "", "return {"]
    for sheet, names in sheets.items():
        lines += [f"  {sheet} = [[", *("    " + line for line in textwrap.wrap(" ".join(names), 112)), "  ]],"]
    (OUT / "names.lua").write_text("\n".join(lines) + "\n}\n", newline="\n")


def main():
    small = cells(grids.read("people.txt") | grids.read("monsters.txt"), 16)
    small |= cells(grids.read("things.txt") | grids.read("fixtures.txt"), 16, centred=True)
    large = cells(cloud.draw(), 32) | {"sconceHalo": scenes.glow(32, 150)}
    grids.sheet(list(small.values()), 16).save(OUT / "sprites.png", optimize=True)
    grids.sheet(list(large.values()), 8).save(OUT / "giants.png", optimize=True)
    for name, stone in STONES.items():
        sheet, tile_names = tiles.draw(stone)
        sheet.save(OUT / f"{name}.png", optimize=True)
    save_names({"sprites": small, "giants": large, "tiles": tile_names})

    pictures = {
        "logo": scenes.logo(),
        "glow": scenes.glow(64, 255),
        "night": scenes.village(dawn=False),
        "dawn": scenes.village(dawn=True),
        "icon": small["hero1"].resize((128, 128), Image.Resampling.NEAREST),
    }
    for name, picture in pictures.items():
        picture.save(OUT / f"{name}.png", optimize=True)
    font.save(OUT / "lamplighter.ttf")


if __name__ == "__main__":
    main()
