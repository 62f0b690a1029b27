//! `region` and `spritesheet`: parts of an image, which show it as it is when they are drawn.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{IntoLua, Table, Value};

use super::{Bitmap, library};
use crate::engine::render::{Image, Region};
use crate::engine::script::{Api, Call, Fast, Fault, Handle, Object, Result};

pub struct Cutout {
    pub bitmap: Rc<Bitmap>,
    pub region: Region,
}

impl Object for Cutout {
    const NAME: &'static str = "region";
}

impl Cutout {
    fn in_points(&self, pixels: u32) -> Fast {
        Fast::Integer((pixels / self.bitmap.extent().1).max(1).into())
    }
}

/// Lengths are in points. The number of cells follows the image, which a reload may resize.
pub struct Sheet {
    pub bitmap: Rc<Bitmap>,
    pub cell_size: [u32; 2],
    margin: u32,
    spacing: u32,
    /// The regions given out so far, so that `sheet[i]` allocates once, and the grid that they were cut for.
    cells: Table,
    cut_for: Cell<[u32; 2]>,
}

impl Object for Sheet {
    const NAME: &'static str = "spritesheet";
}

impl Sheet {
    /// The number of columns and rows. Only the top and left margins have to be there, as in Tiled.
    fn grid(&self) -> [u32; 2] {
        let size = self.bitmap.size();
        [0, 1]
            .map(|axis| (size[axis] + self.spacing).saturating_sub(self.margin) / (self.cell_size[axis] + self.spacing))
    }

    pub fn len(&self) -> usize {
        let [columns, rows] = self.grid();
        (columns * rows) as usize
    }

    /// The pixels of a cell, counted from 0.
    pub fn cell(&self, index: usize) -> Option<Region> {
        let ([columns, rows], scale) = (self.grid(), self.bitmap.extent().1);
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
        if self.cut_for.replace(grid) != grid {
            self.cells.clear()?;
        }
        let known: Value = self.cells.raw_get(number)?;
        let Some(region) = known.is_nil().then(|| self.cell(number - 1)).flatten() else {
            return Ok(known);
        };
        let cell = Handle::new(Cutout { bitmap: self.bitmap.clone(), region }).into_lua(call.lua)?;
        self.cells.raw_set(number, &cell)?;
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
        .method("__len", |_, sheet| Ok(sheet.len()))
        .index(|call, sheet| sheet.index(call))
        .finish()?;
    api.function("spritesheet", spritesheet)
}

fn spritesheet(call: &Call) -> Result<Handle<Sheet>> {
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
    let sheet = Sheet { bitmap, cell_size, margin, spacing, cells: call.lua.create_table()?, cut_for: Cell::default() };
    if sheet.len() == 0 {
        let ([width, height], [cell_width, cell_height]) = (sheet.bitmap.size(), cell_size);
        return Err(format!("no {cell_width}x{cell_height} cell fits in the {width}x{height} image").into());
    }
    Ok(Handle::new(sheet))
}
