//! Unpacks one cel on to a frame. Rows are read one at a time, so the size that a cel claims costs no memory.

use std::io::Read;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::CelContent;
use flate2::bufread::ZlibDecoder;

use super::blend::blend;
use super::{MAX_WORK, Rgba};

const DAMAGED: &str = "a layer's pixels are damaged";

/// The pixels that may still be unpacked or blended.
pub struct Allowance(u64);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_WORK)
    }
}

impl Allowance {
    pub fn spend(&mut self, pixels: u64) -> Result<(), String> {
        let refusal = || format!("its layers and frames come to more than {MAX_WORK} pixels");
        self.0.checked_sub(pixels).map(|left| self.0 = left).ok_or_else(refusal)
    }
}

/// A tileset's tiles, each below the last.
pub struct Tiles {
    pub size: [usize; 2],
    pub bytes: Vec<u8>,
}

/// How a cel's pixels reach a frame.
pub struct Brush<'a> {
    pub canvas: &'a mut [Rgba],
    pub size: [usize; 2],
    pub origin: [i64; 2],
    pub mode: BlendMode,
    pub opacity: i32,
    /// The bytes of a pixel.
    pub depth: usize,
    pub palette: &'a [Rgba; 256],
    /// The index that is transparent. A background has none.
    pub clear: Option<u8>,
}

impl Brush<'_> {
    pub fn paint(&mut self, content: &CelContent, tiles: Option<&Tiles>, work: &mut Allowance) -> Result<(), String> {
        match *content {
            CelContent::Image(ref image) => {
                let [width, height] = [image.width, image.height].map(usize::from);
                work.spend((width as u64).max(1) * height as u64)?;
                let mut source: Box<dyn Read> =
                    if image.compressed { Box::new(ZlibDecoder::new(image.data)) } else { Box::new(image.data) };
                let mut row = vec![0; width * self.depth];
                for y in 0..height as i64 {
                    source.read_exact(&mut row).map_err(|_| DAMAGED)?;
                    let seen = self.seen(0, 0, width);
                    seen.for_each(|x| self.plot([x as i64, y], &row[x * self.depth..]));
                }
                Ok(())
            }
            // The crate reads the masks of the two flips in the wrong order.
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id,
                bitmask_x_flip: y_mask,
                bitmask_y_flip: x_mask,
                bitmask_diagonal_flip,
                data,
            } => {
                let tiles = tiles.ok_or("a tilemap layer has no tileset")?;
                work.spend(u64::from(width).max(1) * u64::from(height))?;
                let (mut source, mut row) = (ZlibDecoder::new(data), vec![0; usize::from(width) * 4]);
                for y in 0..i64::from(height) {
                    source.read_exact(&mut row).map_err(|_| DAMAGED)?;
                    for (x, cell) in (0..).zip(row.as_chunks().0.iter().map(|cell| u32::from_le_bytes(*cell))) {
                        let flips = [x_mask, y_mask, bitmask_diagonal_flip].map(|mask| cell & mask != 0);
                        self.tile(tiles, cell & bitmask_tile_id, [x, y], flips, work)?;
                    }
                }
                Ok(())
            }
            _ => Err("it has a kind of cel that is not known".into()),
        }
    }

    /// A number that is not in the tileset draws nothing.
    fn tile(
        &mut self,
        tiles: &Tiles,
        id: u32,
        cell: [i64; 2],
        flips: [bool; 3],
        work: &mut Allowance,
    ) -> Result<(), String> {
        let [width, height] = tiles.size;
        let Some(tile) = tiles.bytes.chunks_exact(width * height * self.depth).nth(id as usize) else { return Ok(()) };
        let [left, top] = [cell[0] * width as i64, cell[1] * height as i64];
        let (columns, rows) = (self.seen(0, left, width), self.seen(1, top, height));
        work.spend((columns.len() as u64 + 1) * rows.len() as u64)?;
        for y in rows {
            for x in columns.clone() {
                let (u, v) = (if flips[0] { width - 1 - x } else { x }, if flips[1] { height - 1 - y } else { y });
                let (u, v) = if flips[2] { (v, u) } else { (u, v) };
                if u < width && v < height {
                    self.plot([left + x as i64, top + y as i64], &tile[(v * width + u) * self.depth..]);
                }
            }
        }
        Ok(())
    }

    /// Which of `count` pixels along an axis, from `start` in the cel, are on the canvas.
    fn seen(&self, axis: usize, start: i64, count: usize) -> std::ops::Range<usize> {
        let edge = |place: usize| (place as i64 - self.origin[axis] - start).clamp(0, count as i64) as usize;
        edge(0)..edge(self.size[axis])
    }

    /// Blends the pixel that `bytes` starts with. Its column must be on the canvas.
    #[inline]
    fn plot(&mut self, [x, y]: [i64; 2], bytes: &[u8]) {
        let (x, y) = (x + self.origin[0], y + self.origin[1]);
        let color = match self.depth {
            _ if y < 0 || y >= self.size[1] as i64 => return,
            1 if Some(bytes[0]) == self.clear => return,
            1 => self.palette[usize::from(bytes[0])],
            2 => [bytes[0], bytes[0], bytes[0], bytes[1]],
            _ => [bytes[0], bytes[1], bytes[2], bytes[3]],
        };
        let pixel = &mut self.canvas[y as usize * self.size[0] + x as usize];
        *pixel = blend(self.mode, *pixel, color, self.opacity);
    }
}
