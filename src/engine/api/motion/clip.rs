//! Reads a file into the `Clip` of animation.lua: an Aseprite document, an exported sheet, or an animated image.

use mlua::{Table, Value};

use crate::engine::api::graphics::{self, Bitmap, Cutout};
use crate::engine::api::{Held, Runtime};
use crate::engine::aseprite::{self, Document, MAX_WORK, Painter, Piece, Slice, Tag};
use crate::engine::project::GamePath;
use crate::engine::render::{Canvas, Image, Pen, Rect, Region, Sprite, movie};
use crate::engine::script::{Fault, Result};

/// What a name with no extension is completed with. An export comes first, since its author made it for the game.
pub const EXTENSIONS: [&str; 5] = ["json", "aseprite", "ase", "gif", "webp"];
const MAX_FRAMES: usize = 100_000;

struct Clip<'a> {
    runtime: &'a Runtime,
    file: &'a GamePath,
    table: Table,
    count: usize,
}

/// With `layer`, only that layer of the file.
pub fn read(runtime: &Runtime, file: &GamePath, layer: Option<&str>) -> Result<Table> {
    let mut clip = Clip { runtime, file, table: runtime.lua.create_table()?, count: 0 };
    for list in ["pictures", "seconds", "trims", "sources", "tags", "slices"] {
        clip.table.raw_set(list, runtime.lua.create_table()?)?;
    }
    let data = runtime.files.read(file)?;
    if aseprite::is_document(&data) {
        clip.read_document(&data, layer)?;
    } else if !graphics::is_image_file(file) {
        clip.read_sheet(&runtime.files.read_text(file)?, layer)?;
    } else {
        clip.make_room(1, Image::decoded_bytes(&data).map_err(|error| clip.fault(error))?)?;
        let frames = movie(&data).map_err(|error| clip.fault(error))?;
        if layer.is_some() {
            return Err(clip.fault("only Aseprite's files have layers"));
        }
        for frame in frames {
            let (image, milliseconds) = frame.map_err(|error| clip.fault(error))?;
            clip.push_image(image, milliseconds)?;
        }
    }
    if clip.count == 0 { Err(clip.fault("it has no frames")) } else { Ok(clip.table) }
}

impl Clip<'_> {
    fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        format!("{}: {cause}", self.file).into()
    }

    fn list(&self, name: &str) -> Result<Table> {
        Ok(self.table.raw_get(name)?)
    }

    fn push(&mut self, bitmap: &Held<Bitmap>, region: Region, milliseconds: u32) -> Result<()> {
        self.count += 1;
        if self.count > MAX_FRAMES {
            return Err(self.fault(format!("it has more than {MAX_FRAMES} frames")));
        }
        self.list("pictures")?.raw_push(self.runtime.userdata(Cutout { bitmap: bitmap.id(), region })?)?;
        Ok(self.list("seconds")?.raw_push(f64::from(milliseconds) / 1000.0)?)
    }

    fn push_image(&mut self, image: Image, milliseconds: u32) -> Result<()> {
        let (runtime, whole) = (self.runtime, image.whole());
        let bitmap = Bitmap::new(runtime, image.with_scale(self.file.density().1));
        let bitmap = bitmap.map_err(|fault| self.fault(format!("frame {}: {fault}", self.count + 1)))?;
        self.push(&runtime.add(bitmap)?, whole, milliseconds)
    }

    /// Refuses frames that would not fit, before any is made.
    fn make_room(&self, count: usize, bytes_each: usize) -> Result<()> {
        let total = count.saturating_mul(bytes_each);
        let refusal = |fault| self.fault(format!("its frames are too large: {fault}"));
        self.runtime.reserve(total).map_err(refusal)?;
        self.runtime.freed(total);
        Ok(())
    }

    fn read_document(&mut self, data: &[u8], layer: Option<&str>) -> Result<()> {
        let bytes = Image::decoded_bytes(data).map_err(|error| self.fault(error))?;
        let document = Document::parse(data).map_err(|cause| self.fault(cause))?;
        self.make_room(document.frames.len(), bytes)?;
        let mut painter = Painter::new(&document, layer).map_err(|cause| self.fault(cause))?;
        for (index, frame) in document.frames.iter().enumerate() {
            let pixels = painter.frame(index).map_err(|cause| self.fault(cause))?;
            let image = Image::from_rgba(document.size(), &pixels).map_err(|error| self.fault(error))?;
            self.push_image(image, frame.milliseconds)?;
        }
        self.add_marks(&document.tags, &document.slices, self.file.density().1)
    }

    fn read_sheet(&mut self, text: &str, layer: Option<&str>) -> Result<()> {
        let runtime = self.runtime;
        let sheet = aseprite::parse(text, layer).map_err(|cause| self.fault(cause))?;
        let path = sheet.image(&runtime.files, self.file).map_err(|cause| self.fault(cause))?;
        let bitmap = graphics::load_image(runtime, &path).map_err(|fault| self.fault(fault))?;
        let (image, mut work) = (bitmap.image(), 0);
        for (number, frame) in (1..).zip(&sheet.frames) {
            if frame.pieces.iter().any(|piece| image.trim(region(piece)) != Some(region(piece))) {
                return Err(self.fault(format!("frame {number} is not inside {path}")));
            }
            let first = &frame.pieces[0];
            let place @ [.., width, height] = first.place();
            if frame.pieces.len() == 1 {
                self.push(&bitmap, region(first), first.duration)?;
                let is_whole = place == [0.0, 0.0, first.frame.w.into(), first.frame.h.into()];
                self.list("trims")?.raw_set(number, (!is_whole).then_some(place))?;
            } else {
                work += ((width * height) as u64).min(MAX_WORK) * frame.pieces.len() as u64;
                if work > MAX_WORK {
                    return Err(self.fault(format!("its layers and frames come to more than {MAX_WORK} pixels")));
                }
                let layers = frame.pieces.iter().map(|piece| (region(piece), [piece.place()[0], piece.place()[1]]));
                let joined = collage(&image, [width, height], layers).map_err(|fault| self.fault(fault))?;
                self.push_image(joined, first.duration)?;
                self.table.raw_set("copied", path.absolute())?;
            }
            self.list("sources")?.raw_set(number, frame.source + 1)?;
        }
        self.add_marks(&sheet.tags, &sheet.slices, 1)
    }

    /// `density` is the pixels to the point.
    fn add_marks(&self, tags: &[Tag], slices: &[Slice], density: u32) -> Result<()> {
        let lua = &self.runtime.lua;
        for tag in tags {
            let [from, to] = if tag.is_reversed { [tag.span[1], tag.span[0]] } else { tag.span };
            let fields = lua.create_table_from([("from", from + 1), ("to", to + 1)])?;
            fields.raw_set("loop", tag.is_ping_pong.then_some("pingpong"))?;
            fields.raw_set("passes", Some(tag.passes).filter(|passes| *passes > 0))?;
            self.list("tags")?.raw_set(tag.name.as_str(), fields)?;
        }
        let numbers = |part: aseprite::Part| {
            [part.x.into(), part.y.into(), part.w.into(), part.h.into()].map(|pixels: i64| pixels / i64::from(density))
        };
        for slice in slices {
            let keys = lua.create_table_from([("data", slice.data.as_deref())])?;
            for key in &slice.keys {
                let parts = [("bounds", Some(key.bounds)), ("center", key.center), ("pivot", key.pivot)];
                let fields = lua.create_table_from(parts.map(|(name, part)| (name, part.map(numbers))))?;
                fields.raw_set("frame", i64::from(key.frame) + 1)?;
                keys.raw_push(fields)?;
            }
            self.list("slices")?.raw_set(slice.name.as_str(), keys)?;
        }
        Ok(())
    }
}

/// One that starts outside the image is left there.
fn region(piece: &Piece) -> Region {
    Region::new(piece.frame.x as u32, piece.frame.y as u32, piece.frame.w, piece.frame.h)
}

/// A new image, of regions of another with their bottom-left corners at these pixels.
fn collage(image: &Image, size: [f64; 2], parts: impl IntoIterator<Item = (Region, [f64; 2])>) -> Result<Image> {
    let mut canvas = Canvas::new(size[0] as u32, size[1] as u32).map_err(|error| error.to_string())?;
    for (region, [x, y]) in parts {
        let rect = Rect::new(x, y, region.width.into(), region.height.into());
        canvas.sprite(&Pen { smooth: false, ..Pen::default() }, image, &Sprite::new(region, rect));
    }
    Ok(canvas.image().clone())
}

/// A box of a picture, in points from its bottom left. Whatever lies outside the picture is transparent.
pub fn cut(runtime: &Runtime, picture: &Cutout, points: [f64; 4]) -> Result<Value> {
    let (image, from) = (runtime.get(picture.bitmap).image(), picture.region);
    let [x, y, width, height] = points.map(|points| (points * f64::from(image.scale())).floor());
    let top = f64::from(from.height) - y - height;
    if x >= 0.0 && y >= 0.0 && top >= 0.0 && x + width <= f64::from(from.width) {
        let region = Region::new(from.x + x as u32, from.y + top as u32, width as u32, height as u32);
        return runtime.userdata(Cutout { bitmap: picture.bitmap, region });
    }
    let copy = collage(&image, [width, height], [(from, [-x, -y])])?.with_scale(image.scale());
    let region = copy.whole();
    runtime.userdata(Cutout { bitmap: runtime.add(Bitmap::new(runtime, copy)?)?.id(), region })
}
