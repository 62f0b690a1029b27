//! Makes maps from sheets and from Tiled's files, and keeps them up with those files as they are saved.

use std::cell::RefCell;
use std::collections::BTreeSet;

use mlua::Value;

use super::Tilemap;
use crate::engine::api::assets;
use crate::engine::api::graphics::{self, Bitmap, Sheet};
use crate::engine::api::{Api, Call, Held, Runtime};
use crate::engine::grid::Size;
use crate::engine::project::GamePath;
use crate::engine::render::{Color, Region};
use crate::engine::script::{Id, Result};
use crate::engine::tiles::{Map, Source, tiled};

#[derive(Clone)]
pub(super) enum Origin {
    Sheet(Id<Sheet>),
    /// The map's own file, and every file that loading it has asked for.
    File(GamePath, RefCell<BTreeSet<GamePath>>),
}

pub fn from_sheet(call: &Call) -> Result<Value> {
    let size = Size::new(call.integer(1)?, call.integer(2)?)?;
    let sheet = call.object::<Sheet>(3)?;
    let map = Map::from_sheet(size, sheet.cell_size, cells_of(&sheet))?;
    let images = [call.runtime.get(sheet.bitmap)];
    call.runtime.userdata(Tilemap::new(call.runtime, map, &images, Origin::Sheet(sheet.id()))?)
}

pub fn from_file(call: &Call) -> Result<Value> {
    let path = assets::path_argument(call, 1, &["tmx", "tmj", "json"])?;
    let files = RefCell::default();
    let (map, images) = read(call.runtime, &path, &files)?;
    call.runtime.userdata(Tilemap::new(call.runtime, map, &images, Origin::File(path, files))?)
}

fn cells_of(sheet: &Held<Sheet>) -> impl Iterator<Item = Source> {
    let cells = (0..).map_while(|index| sheet.cell(index));
    cells.map(|Region { x, y, width, height }| Source { image: 0, x, y, width, height })
}

pub fn follow_files(api: &Api) {
    api.on_file_changed(|runtime, changed| {
        runtime.all::<Tilemap>().iter().try_fold(false, |used, map| Ok(refresh(runtime, map, changed)? || used))
    });
}

/// Says whether the map was made from the file. If the file is broken, the map stays as it was.
fn refresh(runtime: &Runtime, this: &Tilemap, changed: &GamePath) -> Result<bool> {
    match &this.origin {
        // The sheet follows its own image, but may now have other cells.
        Origin::Sheet(sheet) => {
            this.map_mut()?.set_sheet(cells_of(&runtime.get(*sheet))).map(|()| false).map_err(Into::into)
        }
        Origin::File(_, files) if !files.borrow().contains(changed) => Ok(false),
        Origin::File(path, files) => {
            let (fresh, images) = read(runtime, path, files)?;
            this.take_over(runtime, fresh, &images).map(|()| true)
        }
    }
}

fn read<'a>(
    runtime: &'a Runtime,
    path: &GamePath,
    files: &RefCell<BTreeSet<GamePath>>,
) -> Result<(Map, Vec<Held<'a, Bitmap>>)> {
    let mut reader = Reader { runtime, top: GamePath::top(path.root()), files, images: Vec::new() };
    Ok((tiled::load(path.relative(), &mut reader)?, reader.images))
}

struct Reader<'a, 'f> {
    runtime: &'a Runtime,
    top: GamePath,
    files: &'f RefCell<BTreeSet<GamePath>>,
    images: Vec<Held<'a, Bitmap>>,
}

impl<'a> Reader<'a, '_> {
    fn locate(&self, path: &str) -> Result<GamePath, String> {
        let path = self.top.join(path)?;
        self.files.borrow_mut().insert(path.clone());
        Ok(path)
    }

    fn bitmap(&self, path: &str, transparent: Option<[u8; 3]>) -> Result<Held<'a, Bitmap>> {
        let bitmap = graphics::load_image(self.runtime, &self.locate(path)?)?;
        let Some([red, green, blue]) = transparent else { return Ok(bitmap) };
        let key = Color::new(red, green, blue, 255).to_pixel();
        let mut image = bitmap.image();
        image.pixels_mut().iter_mut().filter(|pixel| **pixel == key).for_each(|pixel| *pixel = 0);
        self.runtime.add(Bitmap::new(self.runtime, image)?)
    }
}

impl tiled::Files for Reader<'_, '_> {
    fn text(&mut self, path: &str) -> Result<String, String> {
        self.runtime.files.read_text(&self.locate(path)?).map_err(|error| error.to_string())
    }

    fn image(&mut self, path: &str, transparent: Option<[u8; 3]>) -> Result<[u32; 2], String> {
        let bitmap = self.bitmap(path, transparent).map_err(|fault| fault.to_string())?;
        let image = bitmap.image();
        self.images.push(bitmap);
        Ok([image.width(), image.height()])
    }
}
