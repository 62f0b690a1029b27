//! Reads the JSON that Aseprite exports beside a sprite sheet, with its frames as a hash or as an array.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Document {
    frames: Value,
    meta: Meta,
}

#[derive(Deserialize)]
struct Meta {
    image: String,
    #[serde(default, rename = "frameTags")]
    tags: Vec<Tag>,
}

pub struct Sheet {
    /// Relative to the JSON file.
    pub image: String,
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// Where it is in the image.
    pub frame: Part,
    /// In milliseconds.
    pub duration: u32,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Part>,
    source_size: Option<Part>,
}

/// In pixels from the top left.
#[derive(Clone, Copy, Deserialize)]
pub struct Part {
    #[serde(default)]
    pub x: u32,
    #[serde(default)]
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

#[derive(Deserialize)]
pub struct Tag {
    pub name: String,
    from: u64,
    to: u64,
    #[serde(default)]
    direction: String,
    #[serde(default)]
    repeat: Value,
}

impl Frame {
    /// If it was trimmed: its left and bottom within the whole frame, and that frame's width and height.
    pub fn trim(&self) -> Option<[f64; 4]> {
        let (kept, whole) = (self.sprite_source_size?, self.source_size?);
        // Inner padding makes the part of the image larger than what was kept, by the same amount on each side.
        let padding =
            [(self.frame.w, kept.w), (self.frame.h, kept.h)].map(|(a, b)| (f64::from(a) - f64::from(b)) / 2.0);
        let left = f64::from(kept.x) - padding[0];
        let bottom = f64::from(whole.h) - f64::from(kept.y) - f64::from(kept.h) - padding[1];
        let is_whole = (left, bottom, self.frame.w, self.frame.h) == (0.0, 0.0, whole.w, whole.h);
        (!is_whole).then_some([left, bottom, whole.w.max(1).into(), whole.h.max(1).into()])
    }
}

impl Tag {
    /// The frames that it starts and ends with, from 0.
    pub fn ends(&self) -> (u64, u64) {
        if self.direction.ends_with("reverse") { (self.to, self.from) } else { (self.from, self.to) }
    }

    pub fn is_ping_pong(&self) -> bool {
        self.direction.starts_with("pingpong")
    }

    /// How many times it plays, unless that is for ever.
    pub fn passes(&self) -> Option<u16> {
        let written = self.repeat.as_u64().or_else(|| self.repeat.as_str()?.parse().ok())?;
        u16::try_from(written).ok().filter(|&passes| passes > 0)
    }
}

pub fn parse(text: &str) -> Result<Sheet, String> {
    let Document { frames, meta } = serde_json::from_str(text).map_err(|error| match error.is_data() {
        true => format!("this is not a sprite sheet's JSON from Aseprite: {error}"),
        false => format!("the JSON is damaged: {error}"),
    })?;
    let frames = match frames {
        Value::Array(list) if !list.is_empty() => list,
        Value::Object(hash) if !hash.is_empty() => hash.into_iter().map(|(_, frame)| frame).collect(),
        _ => return Err("it has no frames".to_owned()),
    };
    let read = |(number, frame): (usize, Value)| match serde_json::from_value::<Frame>(frame) {
        Ok(frame) if frame.rotated => Err(format!("frame {number} is rotated; export the sheet without rotation")),
        Ok(frame) if frame.duration == 0 => Err(format!("frame {number} lasts no time")),
        frame => frame.map_err(|error| format!("frame {number}: {error}")),
    };
    let frames: Vec<Frame> = (1..).zip(frames).map(read).collect::<Result<_, _>>()?;
    if let Some(tag) = meta.tags.iter().find(|tag| tag.from.max(tag.to) >= frames.len() as u64) {
        return Err(format!("the tag \"{}\" goes past the last of its {} frames", tag.name, frames.len()));
    }
    Ok(Sheet { image: meta.image, frames, tags: meta.tags })
}
