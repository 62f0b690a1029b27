//! Reads the JSON that Aseprite or LibreSprite exports beside a sprite sheet, with its frames as a hash or as an array.

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::names::{self, Frame};
use super::{Part, Slice, Tag};
use crate::engine::project::{Files, GamePath};

#[derive(Deserialize)]
struct Export {
    #[serde(deserialize_with = "in_order")]
    frames: Vec<Piece>,
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<WrittenTag>,
    layers: Vec<Value>,
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
struct WrittenTag {
    name: String,
    from: u64,
    to: u64,
    #[serde(default)]
    direction: String,
    #[serde(default)]
    repeat: Value,
}

pub struct Sheet {
    image: Option<String>,
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
}

/// A frame, or one layer of a frame.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Piece {
    #[serde(default)]
    pub(super) filename: String,
    /// Where it is in the image.
    pub frame: Part,
    /// In milliseconds.
    pub duration: u32,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Part>,
    source_size: Option<Part>,
}

/// Keeps every entry of a hash. A format with no frame number gives many the same name.
fn in_order<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Piece>, D::Error> {
    struct Pieces;
    impl<'de> Visitor<'de> for Pieces {
        type Value = Vec<Piece>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a hash or an array of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Piece>, A::Error> {
            std::iter::from_fn(|| list.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut hash: A) -> Result<Vec<Piece>, A::Error> {
            let entries = std::iter::from_fn(|| hash.next_entry::<String, Piece>().transpose());
            entries.map(|entry| entry.map(|(filename, piece)| Piece { filename, ..piece })).collect()
        }
    }
    input.deserialize_any(Pieces)
}

impl Piece {
    /// Its left and bottom within the whole frame, and that frame's width and height.
    pub fn place(&self) -> [f64; 4] {
        let (Some(kept), Some(whole)) = (self.sprite_source_size, self.source_size) else {
            return [0.0, 0.0, self.frame.w.into(), self.frame.h.into()];
        };
        // Inner padding makes the part of the image larger than what was kept, by the same amount on each side.
        let padding =
            [(self.frame.w, kept.w), (self.frame.h, kept.h)].map(|(a, b)| (f64::from(a) - f64::from(b)) / 2.0);
        let left = f64::from(kept.x) - padding[0];
        let bottom = f64::from(whole.h) - f64::from(kept.y) - f64::from(kept.h) - padding[1];
        [left, bottom, whole.w.max(1).into(), whole.h.max(1).into()]
    }
}

impl From<WrittenTag> for Tag {
    fn from(tag: WrittenTag) -> Tag {
        let passes = tag.repeat.as_u64().or_else(|| tag.repeat.as_str()?.parse().ok());
        Tag {
            name: tag.name,
            span: [tag.from.min(tag.to), tag.from.max(tag.to)].map(|frame| frame.min(1 << 30) as usize),
            is_reversed: tag.direction.ends_with("reverse") != (tag.from > tag.to),
            is_ping_pong: tag.direction.starts_with("pingpong"),
            passes: passes.and_then(|passes| passes.try_into().ok()).unwrap_or(0),
        }
    }
}

impl Sheet {
    /// The image of the sheet in `file`, which may not exist. Older versions wrote its path as the artist gave it, whole
    /// or from any folder. So the end of that path is also looked for, beside the JSON and in each folder above it.
    pub fn image(&self, files: &Files, file: &GamePath) -> Result<GamePath, String> {
        let written = self.image.clone().unwrap_or_else(|| format!("{}.png", file.stem()));
        let as_written = file.parent().join(&written);
        let separators = written.rmatch_indices(['/', '\\']).map(|(at, _)| at + 1);
        let starts: Vec<usize> = separators.chain([0]).take(16).collect();
        let above = |folder: &GamePath| (!folder.relative().is_empty()).then(|| folder.parent());
        let folders = || std::iter::successors(Some(file.parent()), above);
        let written = written.as_str();
        let beside = file.parent().join(&written[starts[0]..]);
        let others = starts.iter().rev().flat_map(|&start| folders().map(move |folder| folder.join(&written[start..])));
        let mut candidates = [as_written.clone(), beside].into_iter().chain(others).flatten();
        candidates.find(|path| files.is_file(path)).map_or(as_written, Ok)
    }
}

/// With `layer`, only that layer of a sheet that was split by layer.
pub fn parse(text: &str, layer: Option<&str>) -> Result<Sheet, String> {
    let Export { frames, meta } = serde_json::from_str(text).map_err(|error| match error.is_data() {
        true => format!("this is not a sprite sheet's JSON from Aseprite: {error}"),
        false => format!("the JSON is damaged: {error}"),
    })?;
    for (number, piece) in (1..).zip(&frames) {
        if piece.rotated {
            return Err(format!("frame {number} is rotated; export the sheet without rotation"));
        } else if piece.duration == 0 {
            return Err(format!("frame {number} lasts no time"));
        }
    }
    if frames.is_empty() {
        return Err("it has no frames".into());
    }
    let layers: Vec<&str> = meta.layers.iter().filter_map(|layer| layer["name"].as_str()).collect();
    let (frames, tags) = names::arrange(frames, meta.frame_tags.into_iter().map(Tag::from).collect(), &layers, layer)?;
    Ok(Sheet { image: meta.image, frames, tags, slices: meta.slices })
}
