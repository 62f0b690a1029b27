//! The `.sav` file: a version line, a line for each key, and a checksum line.
//!
//! ```text
//! sconce save 1
//! "hero" = {"sword", "torch", ["at"] = vec2(3.0, 4.5), ["level"] = 2}
//! checksum 5d0c1f3a
//! ```
//!
//! The checksum is the CRC-32 of the lines above it, each ended by a line feed. Strings escape
//! every control character, so a file still reads after a tool has changed its line endings.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};
use std::sync::Arc;

use super::{Value, parse};
use crate::engine::text;

const MAGIC: &str = "sconce save ";
const CHECKSUM: &str = "checksum ";
const VERSION: u32 = 1;

/// The keys and values of one file. Values are shared, so the writer's copy is cheap to take.
pub type Entries = BTreeMap<Vec<u8>, Arc<Value>>;

/// Why a save cannot be read.
#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Damaged(String),
    Newer(u32),
}

impl Display for Unreadable {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Unreadable::Damaged(cause) => write!(f, "is damaged ({cause})"),
            Unreadable::Newer(version) => {
                write!(f, "is from a newer Sconce (save format {version}; this one reads {VERSION})")
            }
        }
    }
}

pub fn encode(entries: &Entries) -> Vec<u8> {
    let mut text = format!("{MAGIC}{VERSION}\n");
    // Writing to a string cannot fail.
    for (key, value) in entries {
        let _ = writeln!(text, "{} = {value}", Quoted(key));
    }
    let checksum = crc32fast::hash(text.as_bytes());
    let _ = writeln!(text, "{CHECKSUM}{checksum:08x}");
    text.into_bytes()
}

pub fn decode(bytes: &[u8]) -> Result<Entries, Unreadable> {
    let damaged = |cause: &str| Unreadable::Damaged(cause.to_owned());
    // The checksum finds whatever is not text.
    let text = text::lossy_lines(bytes);
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();

    let first = lines.first().ok_or_else(|| damaged("it is empty"))?;
    match first.strip_prefix(MAGIC).and_then(|version| version.parse().ok()) {
        Some(VERSION) => {}
        Some(version) if version > VERSION => return Err(Unreadable::Newer(version)),
        _ => return Err(damaged("it does not start as a save does")),
    }

    let (last, covered) = lines.split_last().ok_or_else(|| damaged("it is empty"))?;
    let stated = last.strip_prefix(CHECKSUM).ok_or_else(|| damaged("it is cut short"))?;
    let mut checksum = crc32fast::Hasher::new();
    for line in covered {
        checksum.update(line.as_bytes());
        checksum.update(b"\n");
    }
    if stated != format!("{:08x}", checksum.finalize()) {
        return Err(damaged("its checksum does not match"));
    }

    let mut entries = Entries::new();
    for (index, line) in covered.iter().enumerate().skip(1) {
        let (key, value) = parse::entry(line).ok_or_else(|| damaged(&format!("line {} is malformed", index + 1)))?;
        entries.insert(key, Arc::new(value));
    }
    Ok(entries)
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        // `{:?}` prints the shortest digits that read back exactly, and never as an integer.
        match self {
            Value::Boolean(boolean) => write!(f, "{boolean}"),
            Value::Integer(integer) => write!(f, "{integer}"),
            Value::Float(float) => write!(f, "{float:?}"),
            Value::String(bytes) => Quoted(bytes).fmt(f),
            Value::Vec2([x, y]) => write!(f, "vec2({x:?}, {y:?})"),
            Value::Vec3([x, y, z]) => write!(f, "vec3({x:?}, {y:?}, {z:?})"),
            Value::Vec4([x, y, z, w]) => write!(f, "vec4({x:?}, {y:?}, {z:?}, {w:?})"),
            Value::Color([r, g, b, a]) => write!(f, "color({r:?}, {g:?}, {b:?}, {a:?})"),
            Value::Table { list, fields } => {
                let mut separator = "";
                f.write_char('{')?;
                for value in list {
                    write!(f, "{separator}{value}")?;
                    separator = ", ";
                }
                for (key, value) in fields {
                    write!(f, "{separator}[{key}] = {value}")?;
                    separator = ", ";
                }
                f.write_char('}')
            }
        }
    }
}

/// Bytes as a string literal: readable where they are text, `\xNN` where they are not.
struct Quoted<'a>(&'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_char('"')?;
        for chunk in self.0.utf8_chunks() {
            for character in chunk.valid().chars() {
                match character {
                    '"' | '\\' => write!(f, "\\{character}")?,
                    '\n' => f.write_str("\\n")?,
                    _ if character.is_ascii_control() => write!(f, "\\x{:02x}", character as u8)?,
                    _ => f.write_char(character)?,
                }
            }
            for byte in chunk.invalid() {
                write!(f, "\\x{byte:02x}")?;
            }
        }
        f.write_char('"')
    }
}
