//! Makes maps from sheets and from Tiled's and LDtk's files, and keeps them up with those files as they are saved.

use std::cell::RefCell;
use std::collections::BTreeSet;

use mlua::{Table, Value};

use super::{Tilemap, tables};
use crate::engine::api::assets;
use crate::engine::api::graphics::{self, Bitmap, Sheet};
use crate::engine::api::{Api, Call, Held, Runtime};
use crate::engine::grid::Size;
use crate::engine::project::GamePath;
use crate::engine::render::{Color, Image, Region};
use crate::engine::script::{Id, Result};
use crate::engine::tiles::{EXTENSIONS, Files, Map, MapFile, Picture, Source, neighbours};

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
    let (path, name) = (assets::path_argument(call, 1, &EXTENSIONS)?, call.opt_string(2)?);
    let files = RefCell::default();
    let mut reader = Reader::new(call.runtime, &path, &files);
    let file = MapFile::open(path.relative(), &mut reader)?;
    let (map, images) = (file.load(file.find(name.as_deref())?, &mut reader)?, reader.images);
    call.runtime.userdata(Tilemap::new(call.runtime, map, &images, Origin::File(path, files))?)
}

pub fn levels(call: &Call) -> Result<Table> {
    let (path, list) = (assets::path_argument(call, 1, &["ldtk", "world", "json"])?, call.lua.create_table()?);
    let levels = MapFile::open(path.relative(), &mut Reader::new(call.runtime, &path, &RefCell::default()))?.levels;
    if levels.is_empty() {
        return Err(format!("'{path}' is neither an LDtk project nor a Tiled world").into());
    }
    for (index, level) in levels.iter().enumerate() {
        list.raw_push(tables::level(call.lua, level, &mut neighbours(&levels, index))?)?;
    }
    Ok(list)
}

fn cells_of(sheet: &Held<Sheet>) -> impl Iterator<Item = Source> {
    let cells = (0..).map_while(|index| sheet.cell(index));
    cells.map(|Region { x, y, width, height }| Source { image: 0, x, y, width, height })
}

pub fn follow_files(api: &Api) {
    api.on_file_changed(|runtime, changed| {
        // A level that can no longer be read must not keep the others in its file from changing.
        let results: Vec<_> = runtime.all::<Tilemap>().iter().map(|map| refresh(runtime, map, changed)).collect();
        results.into_iter().try_fold(false, |used, result| Ok(result? || used))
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
            let mut reader = Reader::new(runtime, path, files);
            let file = MapFile::open(path.relative(), &mut reader)?;
            let index = match this.map().site.as_ref().map(|site| file.find_again(&site.level)) {
                Some(Some(index)) => index,
                // The author has removed the level, which is no fault in the file.
                Some(None) => return Ok(true),
                None => 0,
            };
            let fresh = file.load(index, &mut reader)?;
            this.take_over(runtime, fresh, &reader.images).map(|()| true)
        }
    }
}

struct Reader<'a, 'f> {
    runtime: &'a Runtime,
    top: GamePath,
    files: &'f RefCell<BTreeSet<GamePath>>,
    images: Vec<Held<'a, Bitmap>>,
}

impl<'a, 'f> Reader<'a, 'f> {
    fn new(runtime: &'a Runtime, path: &GamePath, files: &'f RefCell<BTreeSet<GamePath>>) -> Self {
        Self { runtime, top: GamePath::top(path.root()), files, images: Vec::new() }
    }

    fn locate(&self, path: &str) -> Result<GamePath, String> {
        let path = self.top.join(path)?;
        self.files.borrow_mut().insert(path.clone());
        Ok(path)
    }

    fn bitmap(&self, picture: &Picture) -> Result<Held<'a, Bitmap>> {
        let Picture::File(path, transparent) = picture else {
            let mut white = Image::new(1, 1).map_err(|error| error.to_string())?;
            white.pixels_mut().fill(Color::new(255, 255, 255, 255).to_pixel());
            return self.runtime.add(Bitmap::new(self.runtime, white)?);
        };
        let bitmap = graphics::load_image(self.runtime, &self.locate(path)?)?;
        let Some([red, green, blue]) = *transparent else { return Ok(bitmap) };
        let key = Color::new(red, green, blue, 255).to_pixel();
        let mut image = bitmap.image();
        image.pixels_mut().iter_mut().filter(|pixel| **pixel == key).for_each(|pixel| *pixel = 0);
        self.runtime.add(Bitmap::new(self.runtime, image)?)
    }
}

impl Files for Reader<'_, '_> {
    fn text(&mut self, path: &str) -> Result<String, String> {
        self.runtime.files.read_text(&self.locate(path)?).map_err(|error| error.to_string())
    }

    fn beside(&mut self, path: &str) -> Vec<String> {
        let entries = self.top.join(path).map(|path| self.runtime.files.list(&path.parent())).unwrap_or_default();
        entries.iter().filter(|entry| !entry.is_folder).map(|entry| entry.name.clone()).collect()
    }

    fn image(&mut self, picture: &Picture) -> Result<[u32; 2], String> {
        let bitmap = self.bitmap(picture).map_err(|fault| fault.to_string())?;
        let image = bitmap.image();
        self.images.push(bitmap);
        Ok([image.width(), image.height()])
    }
}
