//! Recordings: everything that a run depends on, as lines of text. `docs/testing.md` gives the format.

use std::collections::VecDeque;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::engine::input::{Button, Event, ParameterValue, Stick};
use crate::engine::project::parse_size;
use crate::engine::storage::Snapshot;
use crate::engine::time_zone::{Zone, Zones};

const SIGNATURE: &str = "sconce recording";
const VERSION: u32 = 1;
/// Past this, the copy in memory is given up. That is days of play.
const MAX_KEPT: usize = 64 << 20;

/// How a run began.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    pub seed: i64,
    pub date: i64,
    pub size: (u32, u32),
    pub saves: Snapshot,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    pub start: Start,
    /// Each event with the number of the frame, from 1, that took it.
    events: VecDeque<(u64, Event)>,
    pub frames: u64,
    pub zones: Zones,
}

/// The lines that count, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// The format that the text is in, if it is a recording.
pub fn version_of(text: &str) -> Option<u32> {
    lines(text).next()?.1.strip_prefix(SIGNATURE)?.trim().parse().ok()
}

impl Recording {
    /// `name` is what errors call the file.
    pub fn parse(name: &str, text: &str) -> Result<Recording, String> {
        match version_of(text) {
            Some(VERSION) => {}
            Some(version) => {
                return Err(format!("{name} is in recording format {version}, which needs a newer Sconce"));
            }
            None => {
                return Err(format!("{name} is not a recording: it should start with '{SIGNATURE} {VERSION}'"));
            }
        }
        let mut recording = Recording::default();
        let mut missing = vec!["seed", "date", "size", "frames"];
        for (number, line) in lines(text).skip(1) {
            let mut words = Words(line);
            let first = words.word().unwrap_or_default();
            missing.retain(|key| *key != first);
            let understood = recording.read_line(first, &mut words).filter(|()| words.0.trim().is_empty());
            understood.ok_or_else(|| format!("{name}:{number}: cannot read this line: {line:.80}"))?;
        }
        match missing.first() {
            Some(key) => Err(format!("{name} has no '{key}' line: it may have been cut short")),
            None => Ok(recording),
        }
    }

    /// The events of this frame, which must come after the last one asked for.
    pub fn take_events(&mut self, frame: u64) -> Vec<Event> {
        std::iter::from_fn(|| self.events.pop_front_if(|(at, _)| *at <= frame)).map(|(_, event)| event).collect()
    }

    fn read_line(&mut self, first: &str, words: &mut Words) -> Option<()> {
        match first {
            "seed" => self.start.seed = words.parsed()?,
            "date" => self.start.date = words.parsed()?,
            "size" => self.start.size = parse_size(words.word()?).ok()?,
            "frames" => self.frames = words.parsed()?,
            "zone" => {
                let start = words.parsed()?;
                self.zones
                    .insert(start, Zone { offset: words.parsed()?, is_summer: words.parsed()?, name: words.text()? });
            }
            "save" => drop(
                self.start.saves.insert(words.text()?, BASE64_STANDARD.decode(words.word().unwrap_or_default()).ok()?),
            ),
            _ => {
                let frame =
                    first.parse().ok().filter(|frame| self.events.back().is_none_or(|(last, _)| last <= frame))?;
                self.events.push_back((frame, read_event(words)?));
            }
        }
        Some(())
    }
}

/// The rest of a line.
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    fn word(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start();
        let (word, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        self.0 = rest;
        Some(word).filter(|word| !word.is_empty())
    }

    fn parsed<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.word()?.parse().ok()
    }

    fn button(&mut self) -> Option<Button> {
        Button::named(self.word()?)
    }

    /// A string quoted as in JSON.
    fn text(&mut self) -> Option<String> {
        let mut stream = serde_json::Deserializer::from_str(self.0).into_iter();
        let text = stream.next()?.ok()?;
        self.0 = &self.0[stream.byte_offset()..];
        Some(text)
    }
}

fn read_event(words: &mut Words) -> Option<Event> {
    Some(match words.word()? {
        "down" => Event::Down(words.button()?),
        "up" => Event::Up(words.button()?),
        "text" => Event::Text(words.text()?),
        "mouse" => Event::Mouse(words.parsed()?, words.parsed()?),
        "wheel" => Event::Wheel(words.parsed()?, words.parsed()?),
        "focus" => Event::Focus(words.parsed()?),
        "gamepad" => Event::Gamepad(words.parsed()?, words.parsed()?),
        "button" => Event::GamepadButton(words.parsed()?, words.button()?, words.parsed()?),
        "lstick" => Event::Stick(words.parsed()?, Stick::Left, words.parsed()?, words.parsed()?),
        "rstick" => Event::Stick(words.parsed()?, Stick::Right, words.parsed()?, words.parsed()?),
        "parameter" => Event::Parameter(words.text()?, read_parameter(words)?),
        _ => return None,
    })
}

fn read_parameter(words: &mut Words) -> Option<ParameterValue> {
    Some(match words.word()? {
        "number" => ParameterValue::Number(words.parsed()?),
        "boolean" => ParameterValue::Boolean(words.parsed()?),
        "text" => ParameterValue::Text(words.text()?),
        "color" => ParameterValue::Color([words.parsed()?, words.parsed()?, words.parsed()?, words.parsed()?]),
        "action" => ParameterValue::Action,
        _ => return None,
    })
}

fn quoted(text: &str) -> serde_json::Value {
    text.into()
}

fn event_text(event: &Event) -> String {
    match event {
        Event::Down(button) => format!("down {}", button.name()),
        Event::Up(button) => format!("up {}", button.name()),
        Event::Text(text) => format!("text {}", quoted(text)),
        Event::Mouse(x, y) => format!("mouse {x} {y}"),
        Event::Wheel(x, y) => format!("wheel {x} {y}"),
        Event::Focus(focused) => format!("focus {focused}"),
        Event::Gamepad(pad, connected) => format!("gamepad {pad} {connected}"),
        Event::GamepadButton(pad, button, down) => format!("button {pad} {} {down}", button.name()),
        Event::Stick(pad, Stick::Left, x, y) => format!("lstick {pad} {x} {y}"),
        Event::Stick(pad, Stick::Right, x, y) => format!("rstick {pad} {x} {y}"),
        Event::Parameter(name, value) => {
            let value = match value {
                ParameterValue::Number(number) => format!("number {number}"),
                ParameterValue::Boolean(boolean) => format!("boolean {boolean}"),
                ParameterValue::Text(text) => format!("text {}", quoted(text)),
                ParameterValue::Color([r, g, b, a]) => format!("color {r} {g} {b} {a}"),
                ParameterValue::Action => "action".into(),
            };
            format!("parameter {} {value}", quoted(name))
        }
    }
}

/// Writes a recording as a game is played: to memory, and to a file if there is one.
pub struct Recorder {
    /// All but the closing line.
    text: Option<String>,
    frames: u64,
    /// With where its closing line starts.
    file: Option<(PathBuf, File, u64)>,
}

impl Recorder {
    pub fn new(start: &Start, path: Option<&Path>) -> Result<Recorder, String> {
        let Start { seed, date, size: (width, height), saves } = start;
        let mut header = format!("{SIGNATURE} {VERSION}\nseed {seed}\ndate {date}\nsize {width}x{height}\n");
        for (name, bytes) in saves {
            let _ = writeln!(header, "save {} {}", quoted(name), BASE64_STANDARD.encode(bytes));
        }
        let create = |path: &Path| {
            File::create(path).map(|file| (path.into(), file, 0)).map_err(|error| cannot_write(path, &error))
        };
        let mut recorder = Recorder { text: Some(String::new()), frames: 0, file: path.map(create).transpose()? };
        recorder.append(header)?;
        Ok(recorder)
    }

    /// Adds a frame, before it runs, so that the file holds the frame that kills the game.
    pub fn add_frame(&mut self, events: &[Event]) -> Result<(), String> {
        self.frames += 1;
        self.append(events.iter().map(|event| format!("{} {}\n", self.frames, event_text(event))).collect())
    }

    pub fn add_zones(&mut self, zones: &Zones) -> Result<(), String> {
        let line = |(start, zone): (&i64, &Zone)| {
            format!("zone {start} {} {} {}\n", zone.offset, zone.is_summer, quoted(&zone.name))
        };
        if zones.is_empty() { Ok(()) } else { self.append(zones.iter().map(line).collect()) }
    }

    /// Makes way for a new recording: `bug.txt`, if it has any frames, becomes `bug.1.txt` or the next that is free.
    pub fn move_aside(&mut self) -> Result<(), String> {
        let Some((path, ..)) = self.file.take_if(|(path, ..)| self.frames > 0 && path.is_file() && !path.is_symlink())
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
        self.text.as_ref().map(|text| format!("{text}frames {}\n", self.frames))
    }

    /// One write replaces the file's closing line with the new lines and a new closing line, so it is always whole.
    fn append(&mut self, lines: String) -> Result<(), String> {
        self.text = self.text.take().map(|text| text + &lines).filter(|text| text.len() < MAX_KEPT);
        let Some((path, mut file, end)) = self.file.take() else { return Ok(()) };
        let tail = format!("{lines}frames {}\n", self.frames);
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
