"""The game's colours, each named by the character that stands for it in a grid."""


def rgb(code):
    return tuple(bytes.fromhex(code)) + (255,)


def ramp(characters, codes):
    return dict(zip(characters, map(rgb, codes.split()), strict=True))


# Each ramp runs from dark to light, and turns from violet towards yellow as it does.
PALETTE = {
    ".": (0, 0, 0, 0),
    "s": (20, 15, 31, 100),  # a shadow
    **ramp("kE", "140f1f 140f1f"),  # E is an eye, which the `wince` step whitens
    **ramp("12345w", "262038 3d3654 5d5878 8b89a6 c1c3d6 f6f2e8"),
    **ramp("abcde", "3f2529 6b3d2e 9c6239 cf965a f3c99a"),
    **ramp("mrRoyY", "6e1b36 c0303f f0604d f28b2e ffcb47 fff3a3"),
    **ramp("fgGL", "1c4a3f 2f8a4c 74c850 c8ee7a"),
    **ramp("nuUC", "22306b 3462b8 55a6ea aeeaf5"),
    **ramp("vVX", "432463 7d44a8 b884e0"),
    **ramp("qpP", "a8326e e8609c ffa9c6"),
}

# Each depth is built of its own stone, which takes the place of the greys.
STONES = {
    "cellars": ramp("12345", "2b2233 4a3c4a 6b5a62 94817f c4b2a2"),
    "cistern": ramp("12345", "1b2a30 33494a 527064 7d9a80 bccfa4"),
    "catacombs": ramp("12345", "33222a 573c38 7f5f48 ad8a60 dcc08c"),
    "deeps": ramp("12345", "1f2445 37456f 566d9a 84a3c8 c6e2f2"),
    "roost": ramp("12345", "24162f 43264d 653c69 935f8a c996ae"),
}


def mix(first, second, amount):
    return tuple(round(a + (b - a) * amount) for a, b in zip(first, second))
