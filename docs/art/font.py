"""Turns the glyphs of font.txt into a TrueType font whose squares fall on whole pixels at size 10."""

import re

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

import grids

PIXEL = 128
EM, ASCENT, DESCENT, CAP_HEIGHT = 10, 9, 3, 7
GLYPHS = grids.read("font.txt", outlined=False) | {" ": [".."]}


def trace(rows):
    pen = TTGlyphPen(None)
    for y, row in enumerate(rows):
        top, bottom = (CAP_HEIGHT - y) * PIXEL, (CAP_HEIGHT - y - 1) * PIXEL
        for run in re.finditer("#+", row):
            left, right = run.start() * PIXEL, run.end() * PIXEL
            pen.moveTo((left, bottom))
            for corner in ((left, top), (right, top), (right, bottom)):
                pen.lineTo(corner)
            pen.closePath()
    return pen.glyph()


def save(path):
    names = {ord(character): f"uni{ord(character):04X}" for character in sorted(GLYPHS)}
    shapes = {".notdef": GLYPHS["?"]} | {name: GLYPHS[chr(code)] for code, name in names.items()}
    builder = FontBuilder(EM * PIXEL, isTTF=True)
    builder.updateHead(created=3_800_000_000, modified=3_800_000_000)  # fixed, so that every run gives the same file
    builder.setupGlyphOrder(list(shapes))
    builder.setupCharacterMap(names)
    builder.setupGlyf({name: trace(rows) for name, rows in shapes.items()})
    glyf = builder.font["glyf"]
    builder.setupHorizontalMetrics({name: ((len(rows[0]) + 1) * PIXEL, glyf[name].xMin) for name, rows in shapes.items()})
    builder.setupHorizontalHeader(ascent=ASCENT * PIXEL, descent=-DESCENT * PIXEL)
    builder.setupNameTable({"familyName": "Lamplighter", "styleName": "Regular"})
    builder.setupOS2(
        sTypoAscender=ASCENT * PIXEL,
        sTypoDescender=-DESCENT * PIXEL,
        usWinAscent=ASCENT * PIXEL,
        usWinDescent=DESCENT * PIXEL,
        fsType=0,
    )
    builder.setupPost()
    builder.save(path)
