"""The dungeon's music, as notes. All of it is in D minor and shares one theme, so that any two pieces can cross.

A line of notes has `|` between bars. `A4` lasts one beat, `A4:1.5` a beat and a half, and `-` is a rest.
A pattern is played over each bar's chord, and gives its notes by their place in the chord, from 1.
"""

# The bass, then the chord's notes upwards.
CHORDS = {
    "Dm": "D3 A3 D4 F4",
    "Dm/A": "A2 A3 D4 F4",
    "Bb": "Bb2 Bb3 D4 F4",
    "F": "F3 A3 C4 F4",
    "C": "C3 G3 C4 E4",
    "Gm": "G2 Bb3 D4 G4",
    "A": "A2 A3 C#4 E4",
    "Asus": "A2 A3 D4 E4",
    "Eb": "Eb3 Bb3 Eb4 G4",
}

PIECES = {
    # A lullaby in three-time.
    "village": {
        "tempo": 88,
        "beats": 3,
        "echo": 0.3,
        "loudness": -21,
        "chords": "Dm Bb F C Dm Bb Gm A F C Dm Bb Gm Dm/A A Dm",
        "parts": [
            {
                "voice": "flute",
                "level": 0.8,
                "notes": """A4 D5:1.5 E5:.5 | F5:2 D5 | C5:1.5 D5:.5 C5:.5 A4:.5 | G4:2.5 -:.5 |
                            A4 D5:1.5 E5:.5 | F5:1.5 G5:.5 F5 | D5 Bb4 D5 | C#5:1.5 -:.5 E5 |
                            F5 A5:1.5 G5:.5 | G5:2 E5 | F5:1.5 E5:.5 D5 | D5:1.5 -:.5 F5 |
                            G5 D5 Bb4 | A4 D5 F5 | E5:2 C#5 | D5:2 -""",
            },
            {"voice": "harp", "level": 0.55, "pattern": "1:.5 2:.5 3:.5 4:.5 3:.5 2:.5"},
            {"voice": "strings", "level": 0.25, "pattern": "1:3"},
        ],
    },
    # Slow chords, with the theme in scraps on a far bell.
    "depths": {
        "tempo": 64,
        "beats": 4,
        "echo": 0.6,
        "loudness": -25,
        "chords": "Dm Dm Bb Gm Dm Dm Eb Dm Gm Bb Asus A",
        "parts": [
            {
                "voice": "bell",
                "level": 0.7,
                "notes": """-:2 A4 D5 | E5 F5:3 | -:2 D5:2 | Bb4:4 | -:2 A4 D5 | F5:1.5 E5:.5 D5:2 |
                            -:1 Eb5:2 Bb4 | A4:4 | -:2 G4 Bb4 | D5:2 F5:2 | E5:3 D5 | C#5:4""",
            },
            {"voice": "strings", "level": 0.45, "pattern": "1:4"},
            {"voice": "strings", "level": 0.2, "pattern": "2:4"},
            {"voice": "strings", "level": 0.16, "pattern": "3:4"},
            {"voice": "strings", "level": 0.14, "pattern": "4:4"},
            {"voice": "harp", "level": 0.35, "pattern": "1:1.5 2:2.5"},
        ],
    },
    # The theme in a hurry, over a bass in threes against four. The flattened second is the threat.
    "danger": {
        "tempo": 136,
        "beats": 4,
        "echo": 0.18,
        "loudness": -21,
        "chords": "Dm Dm Eb Dm Dm Dm Bb A Gm Gm Dm Dm Eb Eb Asus A",
        "parts": [
            {
                "voice": "horn",
                "level": 0.55,
                "notes": """-:4 | -:2 A3:.5 D4 E4:.5 | G4:1.5 F4:.5 Eb4:2 | D4:3 - |
                            A4:.5 D5 E5:.5 F5:1.5 E5:.5 | D5:1.5 A4:1.5 - | Bb4:.5 D5 F5:.5 D5 Bb4 | C#5:1.5 A4:1.5 - |
                            G4:.5 Bb4 C5:.5 D5:1.5 Eb5:.5 | D5:1.5 Bb4:1.5 G4 | A4:.5 D5 E5:.5 F5:1.5 E5:.5 | D5:3 - |
                            Eb5:1.5 Bb4:1.5 G4 | Eb5:1.5 G5:1.5 Eb5 | D5:2 E5:2 | C#5:3 -""",
            },
            {"voice": "bass", "level": 0.8, "octave": -1, "pattern": "1:.5 1:.5 2:.5 1:.5 1:.5 2:.5 1:.5 2:.5"},
            {"voice": "harp", "level": 0.3, "pattern": "-:.5 3:.5 4:1 3:.5 4:1 3:.5"},
            {"voice": "drum", "level": 0.7, "octave": -1, "pattern": "1:1.5 1:1.5 1"},
        ],
    },
}
