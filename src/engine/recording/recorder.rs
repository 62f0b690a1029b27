//! Writing a recording as a game is played: to memory, and to a file if there is one.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{SIGNATURE, Start, VERSION, event_text, quoted};
use crate::engine::input::Event;
use crate::engine::stopwatch::Readings;
use crate::engine::time_zone::{Zone, Zones};

/// Past this, the copy in memory is given up. That is days of play.
const MAX_KEPT: usize = 64 << 20;
/// Clones of a tape share all of it but less than this many bytes.
const PIECE: usize = 16 << 10;

/// A recording so far, less its closing line.
#[derive(Clone, Default)]
pub struct Tape {
    pieces: Vec<Rc<str>>,
    end: String,
    bytes: usize,
    frames: u64,
}

impl Tape {
    fn push(&mut self, lines: &str) {
        self.bytes = self.bytes.saturating_add(lines.len());
        if self.bytes >= MAX_KEPT {
            (self.pieces, self.end) = Default::default();
            return;
        }
        self.end += lines;
        if self.end.len() >= PIECE {
            self.pieces.push(std::mem::take(&mut self.end).into());
        }
    }

    fn text(&self) -> Option<String> {
        (self.bytes < MAX_KEPT).then(|| self.pieces.concat() + &self.end)
    }
}

pub struct Recorder {
    tape: Tape,
    /// With where its closing line starts.
    file: Option<(PathBuf, File, u64)>,
    /// While it is, the file is left as it is.
    pub is_held: bool,
}

impl Recorder {
    pub fn new(start: &Start, path: Option<&Path>) -> Result<Recorder, String> {
        let Start { seed, date, size: (width, height), shipped, saves } = start;
        let mut header = format!("{SIGNATURE} {VERSION}\nseed {seed}\ndate {date}\nsize {width}x{height}\n");
        header.extend(shipped.then_some("shipped\n"));
        for (name, bytes) in saves {
            let _ = writeln!(header, "save {} {}", quoted(name), BASE64_STANDARD.encode(bytes));
        }
        let create = |path: &Path| {
            File::create(path).map(|file| (path.into(), file, 0)).map_err(|error| cannot_write(path, &error))
        };
        let mut recorder = Recorder { tape: Tape::default(), file: path.map(create).transpose()?, is_held: false };
        recorder.append(header)?;
        Ok(recorder)
    }

    /// Adds a frame, before it runs, so that the file holds the frame that kills the game.
    pub fn add_frame(&mut self, events: &[Event]) -> Result<(), String> {
        self.tape.frames += 1;
        self.append(events.iter().map(|event| format!("{} {}\n", self.tape.frames, event_text(event))).collect())
    }

    /// Of the last frame, or before any of start-up.
    pub fn add_readings(&mut self, readings: &Readings) -> Result<(), String> {
        let words: String = readings.iter().map(|(call, passed)| format!(" {call}:{passed}")).collect();
        if words.is_empty() { Ok(()) } else { self.append(format!("clock {}{words}\n", self.tape.frames)) }
    }

    pub fn add_zones(&mut self, zones: &Zones) -> Result<(), String> {
        let line = |(start, zone): (&i64, &Zone)| {
            format!("zone {start} {} {} {}\n", zone.offset, zone.is_summer, quoted(&zone.name))
        };
        if zones.is_empty() { Ok(()) } else { self.append(zones.iter().map(line).collect()) }
    }

    /// Makes way for a new recording: `bug.txt`, if it has any frames, becomes `bug.1.txt` or the next that is free.
    pub fn move_aside(&mut self) -> Result<(), String> {
        let Some((path, ..)) = self
            .file
            .take_if(|(path, ..)| (self.tape.frames > 0 || self.is_held) && path.is_file() && !path.is_symlink())
        else {
            return Ok(());
        };
        let numbered = |number: u32| {
            path.with_extension(number.to_string()).with_added_extension(path.extension().unwrap_or_default())
        };
        let free =
            (1..).map(numbered).find(|free| free.symlink_metadata().is_err()).expect("the numbers do not run out");
        std::fs::rename(&path, &free).map_err(|error| cannot_write(&free, &error))
    }

    /// The whole recording so far, unless it has grown too long to keep.
    pub fn text(&self) -> Option<String> {
        self.tape.text().map(|text| format!("{text}frames {}\n", self.tape.frames))
    }

    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// Goes on from an earlier or a later moment, and makes the file say the same.
    pub fn wind_to(&mut self, tape: &Tape) -> Result<(), String> {
        self.tape.clone_from(tape);
        if self.is_held { Ok(()) } else { self.release() }
    }

    /// Makes the file say what the tape does, and follow it from now on.
    pub fn release(&mut self) -> Result<(), String> {
        self.is_held = false;
        let Some((path, file, _)) = self.file.take() else { return Ok(()) };
        let text =
            self.tape.text().ok_or_else(|| format!("the recording {} ends here: it is too long", path.display()))?;
        file.set_len(0).map_err(|error| cannot_write(&path, &error))?;
        self.file = Some((path, file, 0));
        self.write(&text)
    }

    fn append(&mut self, lines: String) -> Result<(), String> {
        self.tape.push(&lines);
        self.write(&lines)
    }

    /// One write replaces the file's closing line with the new lines and a new closing line, so it is always whole.
    fn write(&mut self, lines: &str) -> Result<(), String> {
        let Some((path, mut file, end)) = self.file.take_if(|_| !self.is_held) else { return Ok(()) };
        let tail = format!("{lines}frames {}\n", self.tape.frames);
        file.seek(SeekFrom::Start(end))
            .and_then(|_| file.write_all(tail.as_bytes()))
            .map_err(|error| cannot_write(&path, &error))?;
        self.file = Some((path, file, end + lines.len() as u64));
        Ok(())
    }
}

fn cannot_write(path: &Path, error: &std::io::Error) -> String {
    format!("cannot write the recording {}: {error}", path.display())
}
