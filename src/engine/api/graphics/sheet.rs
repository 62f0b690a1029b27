//! `region` and `spritesheet`: parts of an image, which show it as it is when they are drawn.

use std::cell::Cell;

use mlua::Value;

use super::{Bitmap, library};
use crate::engine::api::carry::{Carrier, Carry, Digest};
use crate::engine::api::{Api, Call, Held, Links, World};
use crate::engine::render::{Image, Region};
use crate::engine::script::{Fast, Fault, Id, Object, Part, Result};

#[derive(Clone)]
pub struct Cutout {
    pub bitmap: Id<Bitmap>,
    pub region: Region,
}

impl Part<World> for Cutout {
    fn links(&self, links: Links) {
        links.to([self.bitmap]);
    }
}

impl Object<World> for Cutout {
    const NAME: &'static str = "region";
}

impl Carry for Cutout {
    fn describe(&self, digest: &mut Digest) {
        digest.link(self.bitmap);
        digest.show(self.region);
    }

    fn relink(&mut self, carrier: &mut Carrier) -> Result<()> {
        self.bitmap = carrier.carry(self.bitmap)?;
        Ok(())
    }
}

impl Held<'_, Cutout> {
    fn in_points(&self, pixels: u32) -> Fast {
        Fast::Integer((pixels / self.runtime().get(self.bitmap).extent().1).max(1).into())
    }
}

/// Lengths are in points. The number of cells follows the image, which a reload may resize.
#[derive(Clone)]
pub struct Sheet {
    pub bitmap: Id<Bitmap>,
    pub cell_size: [u32; 2],
    margin: u32,
    spacing: u32,
    /// The grid of the regions given out so far. Its userdata keeps those, so that `sheet[i]` allocates once.
    cut_for: Cell<[u32; 2]>,
}

impl Part<World> for Sheet {
    fn links(&self, links: Links) {
        links.to([self.bitmap]);
    }
}

impl Object<World> for Sheet {
    const NAME: &'static str = "spritesheet";
}

impl Carry for Sheet {
    fn describe(&self, digest: &mut Digest) {
        digest.link(self.bitmap);
        digest.add((self.cell_size, self.margin, self.spacing));
    }

    fn relink(&mut self, carrier: &mut Carrier) -> Result<()> {
        self.bitmap = carrier.carry(self.bitmap)?;
        Ok(())
    }
}

impl Held<'_, Sheet> {
    /// The number of columns and rows. Only the top and left margins have to be there, as in Tiled.
    fn grid(&self) -> [u32; 2] {
        let size = self.runtime().get(self.bitmap).size();
        [0, 1]
            .map(|axis| (size[axis] + self.spacing).saturating_sub(self.margin) / (self.cell_size[axis] + self.spacing))
    }

    pub fn cell_count(&self) -> usize {
        let [columns, rows] = self.grid();
        (columns * rows) as usize
    }

    /// The pixels of a cell, counted from 0.
    pub fn cell(&self, index: usize) -> Option<Region> {
        let ([columns, rows], scale) = (self.grid(), self.runtime().get(self.bitmap).extent().1);
        let index = u32::try_from(index).ok().filter(|&index| index < columns * rows)?;
        let [width, height] = self.cell_size;
        let start = |cells: u32, size: u32| (self.margin + cells * (size + self.spacing)) * scale;
        Some(Region::new(start(index % columns, width), start(index / columns, height), width * scale, height * scale))
    }

    fn index(&self, call: &Call) -> Result<Value> {
        let whole = |number: &f64| call.is_number(2) && *number >= 1.0 && *number == f64::from(*number as u32);
        let Some(number) = call.as_number(2).filter(whole).map(|number| number as usize) else {
            return Ok(Value::Nil);
        };
        let grid = self.grid();
        let cells = match call.user_value::<Sheet>(1) {
            Value::Table(cells) if self.cut_for.get() == grid => cells,
            _ => {
                let cells = call.lua.create_table()?;
                call.set_user_value::<Sheet>(1, &Value::Table(cells.clone()))?;
                self.cut_for.set(grid);
                cells
            }
        };
        let known: Value = cells.raw_get(number)?;
        let Some(region) = known.is_nil().then(|| self.cell(number - 1)).flatten() else {
            return Ok(known);
        };
        let cell = call.runtime.userdata(Cutout { bitmap: self.bitmap, region })?;
        cells.raw_set(number, &cell)?;
        Ok(cell)
    }
}

pub fn install(api: &Api) -> Result<()> {
    api.class::<Cutout>()?
        .getter("width", |_, cutout| Ok(cutout.in_points(cutout.region.width)))
        .getter("height", |_, cutout| Ok(cutout.in_points(cutout.region.height)))
        .finish()?;
    api.class::<Sheet>()?
        .getter("columns", |_, sheet| Ok(sheet.grid()[0]))
        .getter("rows", |_, sheet| Ok(sheet.grid()[1]))
        .getter("cellWidth", |_, sheet| Ok(sheet.cell_size[0]))
        .getter("cellHeight", |_, sheet| Ok(sheet.cell_size[1]))
        .method("__len", |_, sheet| Ok(sheet.cell_count()))
        .index(|call, sheet| sheet.index(call))
        .finish()?;
    api.function("spritesheet", spritesheet)
}

fn spritesheet(call: &Call) -> Result<Value> {
    let bitmap = library::bitmap(call, 1)?;
    let length = |position: usize, what: &str, least: u32, value: f64| {
        let range = f64::from(least)..=f64::from(Image::MAX_SIDE);
        let problem = || format!("{what} must be from {least} to {}, got {value}", Image::MAX_SIDE);
        range.contains(&value).then_some(value as u32).ok_or_else(|| Fault::argument(position, problem()))
    };
    let cell_size = [length(2, "the width", 1, call.number(2)?)?, length(3, "the height", 1, call.number(3)?)?];
    let options = call.opt_table(4)?;
    let option = |name: &str| {
        let value = options.as_ref().map_or(Ok(None), |options| options.raw_get::<Option<f64>>(name));
        length(4, name, 0, value.map_err(|_| Fault::argument(4, format!("{name} must be a number")))?.unwrap_or(0.0))
    };
    let (margin, spacing) = (option("margin")?, option("spacing")?);
    let sheet =
        call.runtime.add(Sheet { bitmap: bitmap.id(), cell_size, margin, spacing, cut_for: Cell::default() })?;
    if sheet.cell_count() == 0 {
        let ([width, height], [cell_width, cell_height]) = (bitmap.size(), cell_size);
        return Err(format!("no {cell_width}x{cell_height} cell fits in the {width}x{height} image").into());
    }
    sheet.to_lua()
}
