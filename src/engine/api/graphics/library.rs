//! Image files: finding them, decoding each once, and following their changes.

use std::collections::HashMap;

use mlua::Value;

use super::{Bitmap, Cutout, is_codea, placeholder};
use crate::engine::api::assets;
use crate::engine::api::{Api, Call, Held, Links, Runtime, World};
use crate::engine::project::{DENSITIES, GamePath, Root};
use crate::engine::render::{Image, Pen, Rect, Region, Sprite};
use crate::engine::script::{Fault, Hook, Id, Part, Result, type_name};

const EXTENSIONS: [&str; 9] = ["png", "jpg", "jpeg", "aseprite", "ase", "gif", "webp", "bmp", "pdf"];
/// An export of one of these kinds, at any density, is preferred to a source file beside it.
const EXPORTS: [&str; 3] = ["png", "jpg", "jpeg"];
/// A script can spell one file's name in any number of ways.
const MAX_NAMES: usize = 10_000;

/// The shared bitmaps. A game never gets one of these to change, only one that follows it.
#[derive(Clone, Default)]
pub struct Library {
    /// By the file that was read, or the one that a placeholder stands for.
    files: HashMap<GamePath, Id<Bitmap>>,
    /// By the path that was asked for, and by the string that gave that path. Each is one of `files`.
    paths: HashMap<GamePath, Id<Bitmap>>,
    names: HashMap<Vec<u8>, Id<Bitmap>>,
}

impl Part<World> for Library {
    fn links(&self, links: Links) {
        links.to(self.files.values().copied());
    }
}

/// Anything that can be drawn as a sprite.
pub struct Drawable<'a> {
    pub bitmap: Held<'a, Bitmap>,
    /// `None` is all of it, whatever size it comes to have.
    pub region: Option<Region>,
}

pub fn install(api: &Api) -> Result<()> {
    api.state(Library::default());
    api.on_file_changed(image_file_changed);
    api.on(Hook::Reload, |runtime| {
        runtime.state::<Library>().forget_names();
        Ok(())
    });
    api.function("readImage", read_image)
}

/// The image, region, asset key or name in an argument.
#[inline]
pub fn drawable<'a>(call: &Call<'a>, position: usize) -> Result<Drawable<'a>> {
    if let Some(cutout) = call.as_object::<Cutout>(position) {
        return Ok(Drawable { bitmap: call.runtime.get(cutout.bitmap), region: Some(cutout.region) });
    }
    Ok(Drawable { bitmap: bitmap(call, position)?, region: None })
}

/// As [`drawable`], for a value from within an argument.
pub fn drawable_value<'a>(runtime: &'a Runtime, value: &Value) -> Result<Drawable<'a>> {
    if let Some(cutout) = runtime.object::<Cutout>(value) {
        return Ok(Drawable { bitmap: runtime.get(cutout.bitmap), region: Some(cutout.region) });
    }
    let bitmap = match (runtime.object::<Bitmap>(value), runtime.object::<assets::AssetKey>(value), value) {
        (Some(bitmap), ..) => bitmap,
        (_, Some(key), _) => load_image(runtime, &key.0)?,
        (.., Value::String(name)) => load_image(runtime, &assets::parse(&name.to_string_lossy())?)?,
        _ => return Err(format!("image, asset or string expected, got {}", type_name(&runtime.lua, value)).into()),
    };
    Ok(Drawable { bitmap, region: None })
}

/// The image, asset key or name in an argument.
#[inline]
pub fn bitmap<'a>(call: &Call<'a>, position: usize) -> Result<Held<'a, Bitmap>> {
    if let Some(bitmap) = call.as_object(position) {
        return Ok(bitmap);
    }
    if let Some(key) = call.as_object::<assets::AssetKey>(position) {
        return load_image(call.runtime, &key.0);
    }
    let name = call.as_bytes(position).ok_or_else(|| call.expected(position, "image, asset or string"))?;
    if let Some(bitmap) = call.state::<Library>().names.get(name) {
        return Ok(call.runtime.get(*bitmap));
    }
    let bitmap = load_image(call.runtime, &assets::named_path(call, position)?)?;
    call.state::<Library>().names.insert(name.into(), bitmap.id());
    Ok(bitmap)
}

/// The shared bitmap of a file, whose extension and `@2x` may be left out.
pub fn load_image<'a>(runtime: &'a Runtime, path: &GamePath) -> Result<Held<'a, Bitmap>> {
    if let Some(bitmap) = runtime.state::<Library>().paths.get(path) {
        return Ok(runtime.get(*bitmap));
    }
    let found = find(runtime, path);
    if found.is_none() && path.root() == Root::Project && !is_codea(runtime) {
        return Err(runtime.files.missing(path).into());
    }
    let file = found.as_ref().unwrap_or(path);
    let loaded = runtime.state::<Library>().files.get(file).copied();
    let bitmap = match loaded {
        Some(bitmap) => runtime.get(bitmap),
        None if found.is_none() => runtime.add(stand_in(runtime, file, "is missing")?)?,
        None => runtime.add(read(runtime, file)?)?,
    };
    let mut library = runtime.state::<Library>();
    if library.paths.len() + library.names.len() > MAX_NAMES {
        library.forget_names();
    }
    runtime.relink(library.files.insert(file.clone(), bitmap.id()), Some(bitmap.id()));
    library.paths.insert(path.clone(), bitmap.id());
    Ok(bitmap)
}

/// Shows a file's new contents wherever it is in use, and says whether it is. A damaged file changes nothing.
pub fn image_file_changed(runtime: &Runtime, path: &GamePath) -> Result<bool> {
    runtime.state::<Library>().forget_names();
    let has_plainer = refresh_plainer(runtime, path)?;
    let mut library = runtime.state::<Library>();
    if !runtime.files.is_file(path) {
        return Ok(library.files.remove(path).map(|bitmap| runtime.unlink(bitmap)).is_some() || has_plainer);
    }
    let Some(bitmap) = library.files.get(path).copied() else { return Ok(has_plainer) };
    drop(library);
    runtime.get(bitmap).replace(read(runtime, path)?);
    Ok(true)
}

/// Reads again the image that `path` is the `@2x` or `@3x` of, and says whether that is in use.
fn refresh_plainer(runtime: &Runtime, path: &GamePath) -> Result<bool> {
    let is_it = |file: &GamePath| path.density().1 > 1 && denser(file).any(|(finer, _)| finer == *path);
    let found =
        runtime.state::<Library>().files.iter().find(|(file, _)| is_it(file)).map(|(file, id)| (file.clone(), *id));
    let Some((file, bitmap)) = found.filter(|(file, _)| runtime.files.is_file(file)) else { return Ok(false) };
    runtime.get(bitmap).replace(read(runtime, &file)?);
    Ok(true)
}

/// As [`image_file_changed`], for a file that the game has just saved `image` in, which need not be decoded.
pub fn image_file_saved(runtime: &Runtime, path: &GamePath, image: Image) -> Result<()> {
    let mut library = runtime.state::<Library>();
    library.forget_names();
    let Some(bitmap) = library.files.get(path).copied() else { return Ok(()) };
    drop(library);
    runtime.get(bitmap).replace(Bitmap::new(runtime, image.with_scale(path.density().1))?);
    Ok(())
}

impl Library {
    /// The file that a bitmap is the shared copy of.
    pub fn file_of(&self, bitmap: Id<Bitmap>) -> Option<&GamePath> {
        self.files.iter().find(|(_, shared)| **shared == bitmap).map(|(file, _)| file)
    }

    fn forget_names(&mut self) {
        self.paths.clear();
        self.names.clear();
    }
}

pub fn is_image_file(path: &GamePath) -> bool {
    EXTENSIONS.contains(&path.extension().as_str())
}

/// A game sees one pixel to the point, so the file with the fewest is the one that it gets.
fn find(runtime: &Runtime, path: &GamePath) -> Option<GamePath> {
    [&EXPORTS[..], &EXTENSIONS].into_iter().find_map(|extensions| {
        let versions = std::iter::once(path.clone()).chain(denser(path).map(|(path, _)| path));
        let mut candidates = versions.map(|path| assets::complete(&runtime.files, &path, extensions));
        candidates.find(|path| runtime.files.is_file(path))
    })
}

fn read(runtime: &Runtime, file: &GamePath) -> Result<Bitmap> {
    if file.extension() == "pdf" {
        return stand_in(runtime, file, "is a PDF, which is not supported");
    }
    let (_, scale) = file.density();
    let describe = |cause| Fault::from(format!("'{file}': {cause}"));
    let bitmap = Bitmap::decode(runtime, &runtime.files.read(file)?, scale, describe)?;
    if scale == 1 && !runtime.config().pixel_art {
        for (finer, density) in denser(file).filter(|(finer, _)| runtime.files.is_file(finer)) {
            runtime
                .files
                .read(&finer)
                .into_iter()
                .for_each(|data| bitmap.canvas().image_mut().add_finer(data, density));
        }
    }
    Ok(bitmap)
}

/// The names that a file's `@2x` and `@3x` versions would have.
fn denser(path: &GamePath) -> impl Iterator<Item = (GamePath, u32)> {
    let has_extension = is_image_file(path);
    let (stem, extension) =
        path.name().split_at(path.name().rfind('.').filter(|_| has_extension).unwrap_or(path.name().len()));
    DENSITIES.iter().map(move |(mark, density)| (path.parent().child(&format!("{stem}{mark}{extension}")), *density))
}

fn stand_in(runtime: &Runtime, path: &GamePath, reason: &str) -> Result<Bitmap> {
    runtime.warn(&format!("the image '{path}' {reason}, so a placeholder is drawn"));
    Bitmap::new(runtime, placeholder::image(path))
}

fn read_image(call: &Call) -> Result<Value> {
    let path = assets::named_path(call, 1)?;
    if path.root() != Root::Packs && find(call.runtime, &path).is_none() {
        return Ok(Value::Nil);
    }
    let original = load_image(call.runtime, &path)?;
    let Some(width) = call.opt_integer(2)? else {
        return call.runtime.userdata(original.follower());
    };
    let image = original.image();
    let in_proportion = (width.saturating_mul(image.height().into()) / i64::from(image.width())).max(1);
    let height = call.opt_integer(3)?.unwrap_or(in_proportion);
    let resized = Bitmap::blank(call.runtime, width, height)?;
    let pen = Pen { smooth: !call.runtime.config().pixel_art, ..Pen::default() };
    resized.canvas().sprite(
        &pen,
        &image,
        &Sprite::new(image.whole(), Rect::new(0.0, 0.0, width as f64, height as f64)),
    );
    resized.finish_drawing();
    call.runtime.userdata(resized)
}
