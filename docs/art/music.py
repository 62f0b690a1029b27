"""Plays tunes.py into scripts/music. Needs NumPy and vorbis-tools: `python3 docs/art/music.py`.

Each file starts in silence and then goes once round. Its loop starts a little way in, where the echoes of the last
bar would have died away, so the samples at the loop's two ends are the same.
"""

import re
import subprocess
from pathlib import Path

import numpy as np

from tunes import CHORDS, PIECES

OUT = Path(__file__).resolve().parents[2] / "scripts" / "music"
RATE = 16000
RING_SECONDS, ECHO_SECONDS = 2.5, 2.0


def partials(hertz, time, levels, decay=0.0):
    """Sines at multiples of a pitch. The higher ones die sooner."""
    heard = [(ratio, level) for ratio, level in levels.items() if ratio * hertz < 0.45 * RATE]
    phase = 2 * np.pi * hertz * time
    return sum(level * np.sin(ratio * phase) * np.exp(-decay * ratio * time) for ratio, level in heard)


def envelope(time, attack, held, release):
    rise, fall = np.clip(time / attack, 0, 1), np.clip((held + release - time) / release, 0, 1)
    return np.sin(rise * np.pi / 2) ** 2 * fall**2


def wavering(time, depth):
    """Time that runs unevenly, for a vibrato that sets in as the note is held."""
    return time + depth * np.clip(time - 0.2, 0, 0.5) * np.sin(2 * np.pi * 5 * time)


def flute(hertz, time, held):
    levels = {1: 0.7, 2: 0.2, 3: 0.1, 4: 0.03}
    return partials(hertz, wavering(time, 3e-4), levels) * envelope(time, 0.06, held - 0.05, 0.15)


def horn(hertz, time, held):
    levels = {1: 0.7, 2: 0.4, 3: 0.3, 4: 0.12, 5: 0.08}
    return partials(hertz, wavering(time, 2e-4), levels, 0.15) * envelope(time, 0.025, held - 0.06, 0.09)


def strings(hertz, time, held):
    levels = {1: 0.5, 2: 0.25, 3: 0.12, 4: 0.06}
    chorus = partials(hertz, time, levels) + 0.4 * partials(hertz * 1.003, time, levels)
    return chorus * envelope(time, 0.7, held, 0.7)


def harp(hertz, time, held):
    levels = {ratio: 0.8 / ratio**1.4 for ratio in range(1, 11)}
    return partials(hertz, time, levels, 2.4) * envelope(time, 0.004, held + 0.3, 0.5)


def bell(hertz, time, held):
    return partials(hertz, time, {1: 0.8, 2: 0.2, 3: 0.1, 4.2: 0.06}, 1.1) * envelope(time, 0.005, held + 0.4, 1)


def bass(hertz, time, held):
    # Small speakers give only its overtones.
    levels = {1: 0.6, 2: 0.55, 3: 0.35, 4: 0.25, 5: 0.15, 6: 0.1}
    return partials(hertz, time, levels, 2) * envelope(time, 0.006, held - 0.06, 0.06)


def drum(hertz, time, held):
    slackening = time + 0.04 * (1 - np.exp(-time / 0.025))
    return partials(hertz, slackening, {1: 1, 1.5: 0.5, 2: 0.35, 2.4: 0.2}, 9) * envelope(time, 0.002, held, 0.1)


VOICES = {voice.__name__: voice for voice in (flute, horn, strings, harp, bell, bass, drum)}


def pitch(name):
    letter, accidental, octave = re.fullmatch(r"([A-G])([#b]?)(\d)", name).groups()
    semitones = "C D EF G A B".index(letter) + {"#": 1, "b": -1, "": 0}[accidental] + 12 * int(octave)
    return 440 * 2 ** ((semitones - 57) / 12)


def notes(piece, part):
    """Each note's first beat, length in beats and pitch."""
    chords = piece["chords"].split()
    bars = part["notes"].split("|") if "notes" in part else [part["pattern"]] * len(chords)
    beat = 0
    for number, (bar, chord) in enumerate(zip(bars, chords, strict=True), 1):
        for note in bar.split():
            name, _, beats = note.partition(":")
            if name != "-":
                name = CHORDS[chord].split()[int(name) - 1] if name.isdigit() else name
                yield beat, float(beats or 1), pitch(name) * 2 ** part.get("octave", 0)
            beat += float(beats or 1)
        assert beat == number * piece["beats"], f"bar {number} of the {part['voice']} has the wrong length"


def echoed(dry, amount):
    """Adds a stone room: dull noise that dies away."""
    time = np.arange(int(ECHO_SECONDS * RATE)) / RATE
    noise = np.convolve(np.random.RandomState(1).randn(len(time)), np.hanning(9), "same")
    room = noise * np.exp(-7 * time / ECHO_SECONDS) * (time > 0.02)
    room *= 0.5 * amount / np.linalg.norm(room)
    room[0] = 1
    size = len(dry) + len(room)
    return np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(room, size), size)


def perform(piece):
    """The samples, and the earliest start and the length of their loop."""
    per_beat = round(RATE * 60 / piece["tempo"])
    length = per_beat * piece["beats"] * len(piece["chords"].split())
    dry = np.zeros(length + int(RING_SECONDS * RATE))
    for part in piece["parts"]:
        for beat, beats, hertz in notes(piece, part):
            start, held = round(beat * per_beat), beats * per_beat / RATE
            time = np.arange(int((held + RING_SECONDS - 0.1) * RATE)) / RATE
            stress = 1 if beat % piece["beats"] == 0 else 0.85 if beat % 1 == 0 else 0.72
            dry[start : start + len(time)] += part["level"] * stress * VOICES[part["voice"]](hertz, time, held)
    once = echoed(dry, piece["echo"])
    twice = np.pad(once, (0, length)) + np.pad(once, (length, 0))
    start = len(once) - length
    samples = twice[: start + length + RATE]
    return samples * 10 ** (piece["loudness"] / 20) / np.sqrt(np.mean(samples**2)), start, length


def best_seam(file, earliest, length):
    """The encoder's noise differs at the loop's two ends, which would click. Finds where it differs least."""
    heard = np.frombuffer(subprocess.check_output(["oggdec", "--quiet", "--raw", "-o", "-", file]), "<i2").astype(float)
    starts = np.arange(earliest, earliest + RATE * 3 // 4)
    mismatch = np.convolve((heard[starts] - heard[starts + length]) ** 2, np.ones(8), "valid")
    return earliest + 4 + int(mismatch.argmin())


def main():
    OUT.mkdir(exist_ok=True)
    for name, piece in PIECES.items():
        samples, start, length = perform(piece)
        assert np.abs(samples).max() < 0.9, f"{name} is too loud"
        form = ["--raw", "--raw-chan=1", f"--raw-rate={RATE}", "--quality=1", "--serial=1"]
        file, pcm = OUT / f"{name}.ogg", np.round(samples * 32767).astype("<i2").tobytes()
        subprocess.run(["oggenc", "--quiet", *form, "-o", file, "-"], input=pcm, check=True)
        loop = ["-t", f"LOOPSTART={best_seam(file, start, length)}", "-t", f"LOOPLENGTH={length}"]
        subprocess.run(["vorbiscomment", "--write", *loop, file], check=True)


if __name__ == "__main__":
    main()
