//! What a `.aseprite` or `.ase` file holds, with its pixels still packed.

use std::rc::Rc;

use aseprite_loader::binary::chunk_type::ChunkType;
use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::slice::{SliceKey, parse_slice_chunk};
use aseprite_loader::binary::chunks::tags::{AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::scalars::{dword, parse_string, word};

use super::{Key, Part, Rgba, Slice, Tag};

const HEADER: usize = 128;
const FRAME_HEADER: usize = 16;
const CUT_SHORT: &str = "the file is cut short";

pub struct Document<'a> {
    pub(super) header: Header,
    pub(super) layers: Vec<LayerChunk<'a>>,
    pub(super) tilesets: Vec<TilesetChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
}

pub struct Frame<'a> {
    pub milliseconds: u32,
    /// In the order of their layers.
    pub(super) cels: Vec<CelChunk<'a>>,
    pub(super) palette: Rc<[Rgba; 256]>,
}

pub fn is_document(data: &[u8]) -> bool {
    data.get(4..6) == Some(&[0xE0, 0xA5])
}

/// The width and height, from the header alone.
pub fn size_of_document(data: &[u8]) -> Result<[u32; 2], String> {
    let (_, header) = parse_header(data).map_err(|_| CUT_SHORT)?;
    Ok([header.width.into(), header.height.into()])
}

/// Takes a frame or a chunk, each of which starts with its length, from the front of `data`.
fn block<'a>(data: &mut &'a [u8], least: usize) -> Option<&'a [u8]> {
    let length = dword(data).ok()?.1 as usize;
    data.split_off(..length).filter(|_| length >= least)
}

impl<'a> Document<'a> {
    /// The crate's reader of whole files refuses a palette of over 256 colours, and follows user data to any depth. So
    /// it is given only the chunks that matter here.
    pub fn parse(data: &'a [u8]) -> Result<Self, String> {
        let (_, header) = parse_header(data).map_err(|_| CUT_SHORT)?;
        if header.color_depth.pixel_size().is_none() || header.frames == 0 {
            return Err("its header is not valid".into());
        }
        let (layers, tilesets, frames, tags, slices) = Default::default();
        let mut document = Document { header, layers, tilesets, frames, tags, slices };
        let (mut rest, mut palette, mut has_new_palette) = (&data[HEADER..], Rc::new([[0; 4]; 256]), false);
        for number in 1..=header.frames {
            let bytes = block(&mut rest, FRAME_HEADER).ok_or_else(|| format!("{CUT_SHORT} in frame {number}"))?;
            let frame = document.read_frame(bytes, palette, &mut has_new_palette);
            let frame = frame.ok_or_else(|| format!("frame {number} cannot be read"))?;
            palette = frame.palette.clone();
            document.frames.push(frame);
        }
        // Removing frames can leave a tag behind.
        let last = document.frames.len() - 1;
        document.tags.iter_mut().for_each(|tag| tag.span = tag.span.map(|frame| frame.min(last)));
        Ok(document)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.header.width.into(), self.header.height.into()]
    }

    fn read_frame(&mut self, bytes: &'a [u8], palette: Rc<[Rgba; 256]>, has_new: &mut bool) -> Option<Frame<'a>> {
        let at = |offset: usize| word(&bytes[offset..]).ok().map(|(_, value)| u32::from(value));
        at(4).filter(|magic| *magic == 0xF1FA)?;
        #[expect(deprecated, reason = "the oldest files have only this")]
        let milliseconds = Some(at(8)?).filter(|own| *own > 0).unwrap_or(self.header.speed.max(1).into());
        let count = Some(dword(&bytes[12..]).ok()?.1).filter(|count| *count > 0).unwrap_or(at(6)?);
        let (mut frame, mut rest) = (Frame { milliseconds, cels: Vec::new(), palette }, &bytes[FRAME_HEADER..]);
        let mut follows_slice = false;
        for _ in 0..count {
            let (body, kind) = word(&block(&mut rest, 6)?[4..]).ok()?;
            let kind = ChunkType::from_repr(kind.into());
            match kind {
                Some(ChunkType::Layer) => self.layers.push(parse_layer_chunk(body).ok()?.1),
                Some(ChunkType::Cel) => frame.cels.push(parse_cel_chunk(body).ok()?.1),
                Some(ChunkType::Tileset) => self.tilesets.push(parse_tileset_chunk(body).ok()?.1),
                Some(ChunkType::Tags) => self.read_tags(body)?,
                Some(ChunkType::Slice) => {
                    let (_, slice) = parse_slice_chunk(body).ok()?;
                    let keys = slice.slice_keys.iter().map(key).collect();
                    self.slices.push(Slice { name: slice.name.into(), data: None, keys });
                }
                Some(ChunkType::UserData) if follows_slice => {
                    let (text, flags) = dword(body).ok()?;
                    let text = parse_string(text).ok().filter(|_| flags & 1 != 0);
                    self.slices.last_mut()?.data = text.map(|(_, text)| text.into());
                }
                Some(ChunkType::Palette) => {
                    *has_new = true;
                    read_palette(body, Rc::make_mut(&mut frame.palette))?;
                }
                Some(ChunkType::Palette0004) if !*has_new => read_old_palette(body, &mut frame.palette, 255)?,
                Some(ChunkType::Palette0011) if !*has_new => read_old_palette(body, &mut frame.palette, 63)?,
                _ => {}
            }
            follows_slice = matches!(kind, Some(ChunkType::Slice));
        }
        frame.cels.sort_by_key(|cel| cel.layer_index);
        Some(frame)
    }

    fn read_tags(&mut self, body: &[u8]) -> Option<()> {
        use AnimationDirection::{PingPong, PingPongReverse, Reverse};
        self.tags.extend(parse_tags_chunk(body).ok()?.1.tags.iter().map(|tag| Tag {
            name: tag.name.into(),
            span: [*tag.frames.start(), *tag.frames.end()].map(usize::from),
            is_reversed: matches!(tag.animation_direction, Reverse | PingPongReverse),
            is_ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
            passes: tag.animation_repeat,
        }));
        Some(())
    }
}

fn key(key: &SliceKey) -> Key {
    let center = key.nine_patch.map(|part| Part { x: part.x, y: part.y, w: part.width, h: part.height });
    Key {
        frame: key.frame_number,
        bounds: Part { x: key.x, y: key.y, w: key.width, h: key.height },
        center: center.filter(|part| part.w > 0 && part.h > 0),
        // A key without a pivot, in a slice that has some, holds the least integer.
        pivot: key.pivot.filter(|pivot| pivot.x != i32::MIN).map(|pivot| Part { x: pivot.x, y: pivot.y, w: 0, h: 0 }),
    }
}

/// A pixel can name only the first 256 colours.
fn read_palette(body: &[u8], palette: &mut [Rgba; 256]) -> Option<()> {
    let (rest, first) = dword(body.get(4..)?).ok()?;
    let (rest, last) = dword(rest).ok()?;
    let mut rest = rest.get(8..)?;
    for index in first..=last.min(255) {
        let (after, entry) = parse_palette_entry(rest).ok()?;
        let color = entry.color;
        (palette[index as usize], rest) = ([color.red, color.green, color.blue, color.alpha], after);
    }
    Some(())
}

/// `full` is the value of a channel at its brightest.
fn read_old_palette(body: &[u8], palette: &mut Rc<[Rgba; 256]>, full: u8) -> Option<()> {
    let widen = |value: u8| if full == 255 { value } else { value << 2 | value >> 4 };
    let mut start = 0;
    for packet in parse_old_palette_chunk(body).ok()?.1.packets {
        start += usize::from(packet.entries_to_skip);
        for (entry, color) in Rc::make_mut(palette).iter_mut().skip(start).zip(packet.colors) {
            *entry = [widen(color.red), widen(color.green), widen(color.blue), 255];
        }
    }
    Some(())
}
