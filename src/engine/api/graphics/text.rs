//! `text`, `font` and their measures.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::sprites::position;
use super::state::{Graphics, Target};
use super::style::{self, Got};
use super::{Style, is_codea};
use crate::engine::api::assets;
use crate::engine::api::{Api, Call, Runtime, World};
use crate::engine::payload::Payload;
use crate::engine::project::GamePath;
use crate::engine::render::{Align, Bounds, Font, TextStyle};
use crate::engine::script::{Fault, Mode, Part, Result};

const MAX_TEXT: usize = 100_000;
const EXTENSIONS: [&str; 3] = ["ttf", "otf", "ttc"];
/// A script can make up any number of names.
const MAX_NAMES: usize = 1000;

/// A font, and the name that `font()` gives for it.
#[derive(Clone)]
pub struct Typeface(Arc<(String, Face)>);

enum Face {
    /// Parsed when it is first used.
    Embedded(OnceLock<Font>),
    /// Its place in [`Fonts::loaded`].
    File(usize),
}

impl Default for Typeface {
    fn default() -> Self {
        Self::embedded("Helvetica")
    }
}

impl Typeface {
    fn embedded(name: &str) -> Self {
        Self(Arc::new((name.into(), Face::Embedded(OnceLock::new()))))
    }

    pub(super) fn name(&self) -> &str {
        &self.0.0
    }

    /// The same face for another game than the one whose `fonts` it is from.
    pub(super) fn carried(&self, fonts: &Fonts, runtime: &Runtime) -> Result<Typeface> {
        let is_it = |(_, place): &(&GamePath, &usize)| matches!(self.0.1, Face::File(file) if file == **place);
        fonts.files.iter().find(is_it).map_or_else(|| Ok(self.clone()), |(path, _)| from_file(runtime, path))
    }

    fn font(&self, runtime: &Runtime) -> Font {
        match &*self.0 {
            (name, Face::Embedded(font)) => font.get_or_init(|| Font::named(name)).clone(),
            (_, Face::File(file)) => runtime.state::<Fonts>().loaded[*file].0.clone(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Fonts {
    /// Each file's font, which a reload replaces, and its bytes.
    loaded: Vec<(Font, usize)>,
    files: HashMap<GamePath, usize>,
    names: HashMap<Vec<u8>, Typeface>,
}

impl Part<World> for Fonts {
    fn bytes(&self) -> usize {
        self.loaded.iter().map(|(_, bytes)| bytes).sum()
    }

    fn payload(&self) -> Payload {
        // A font never changes, so the copies that have as many bytes of them have the same ones.
        Payload::at(self.bytes(), self.bytes())
    }
}

/// The strings that a frame shows, up to a megabyte of them, end to end.
#[derive(Clone, Default)]
pub struct DrawnTexts {
    joined: String,
    /// Where each is in `joined`, the target that it is on, and its place there.
    places: Vec<(Range<usize>, Target, Bounds)>,
}

impl DrawnTexts {
    fn push(&mut self, text: &str, target: Target, ink: Bounds) {
        const PLACE_BYTES: usize = 48;
        let start = self.joined.len();
        if start + self.places.len() * PLACE_BYTES < 1 << 20 {
            self.joined.push_str(text);
            self.places.push((start..self.joined.len(), target, ink));
        }
    }

    pub fn erase(&mut self, target: Target, cleared: Bounds) {
        self.places.retain(|(_, on, ink)| *on != target || ink.intersect(cleared) != Some(*ink));
    }

    pub fn clear(&mut self) {
        self.joined.clear();
        self.places.clear();
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.places.iter().map(|(range, ..)| self.joined[range.clone()].to_owned()).collect()
    }
}

pub fn install(api: &Api) -> Result<()> {
    api.state(Fonts::default());
    api.on_file_changed(|runtime, path| {
        let Some(file) = runtime.state::<Fonts>().files.get(path).copied() else {
            return Ok(false);
        };
        let font = read(runtime, path)?;
        let (_, old_bytes) = std::mem::replace(&mut runtime.state::<Fonts>().loaded[file], font);
        runtime.freed(old_bytes);
        Ok(true)
    });
    api.function("text", text)?;
    api.function("textSize", |call| {
        let layout = text_style(call, &call.state::<Graphics>().style).layout(&content(call)?);
        Ok((layout.width, layout.height))
    })?;
    api.function("font", |call| {
        if call.count() == 0 {
            return Ok(Got(Some(call.state::<Graphics>().style.typeface.0.0.clone())));
        }
        if !(call.is_nil(1) && is_codea(call.runtime)) {
            let typeface = typeface(call)?;
            call.state::<Graphics>().style.typeface = typeface;
        }
        Ok(Got(None))
    })?;
    api.function("fontMetrics", |call| {
        let TextStyle { font, size, .. } = text_style(call, &call.state::<Graphics>().style);
        let metrics = font.metrics();
        Ok(call.lua.create_table_from([
            ("size", size),
            ("ascent", metrics.ascent * size),
            ("descent", metrics.descent * size),
            ("leading", metrics.leading * size),
            ("xHeight", metrics.x_height * size),
            ("capHeight", metrics.cap_height * size),
            ("underlinePosition", metrics.underline_position * size),
            ("underlineThickness", metrics.underline_thickness * size),
            ("slantAngle", metrics.slant),
        ])?)
    })
}

fn text_style(call: &Call, style: &Style) -> TextStyle {
    let align = match style.text_align {
        style::CENTER => Align::Center,
        style::RIGHT => Align::Right,
        _ => Align::Left,
    };
    TextStyle { font: style.typeface.font(call.runtime), size: style.font_size, wrap_width: style.wrap_width, align }
}

fn content<'a>(call: &Call<'a>) -> Result<Cow<'a, str>> {
    if call.as_bytes(1).is_some_and(|bytes| bytes.len() > MAX_TEXT) {
        return Err(Fault::argument(1, format!("a text may be at most {MAX_TEXT} bytes long")));
    }
    // Codea draws nothing for a value that is not text.
    call.string(1).or_else(|fault| if is_codea(call.runtime) { Ok("".into()) } else { Err(fault) })
}

fn text(call: &Call) -> Result<()> {
    let (content, [x, y]) = (content(call)?, position(call)?);
    let mut graphics = call.state::<Graphics>();
    let ink = graphics.draw(call.runtime, true, |canvas, pen, style| {
        let layout = text_style(call, style).layout(&content);
        let corner =
            if style.text_mode == style::CORNER { [x, y] } else { [x - layout.width / 2.0, y - layout.height / 2.0] };
        canvas.text(pen, &layout, corner, style.paint.fill).filter(|_| style.paint.fill.a > 0)
    });
    // Only a spec asks.
    if let Some(ink) = ink.filter(|_| call.runtime.settings().mode == Mode::Test) {
        let target = graphics.target();
        graphics.texts.push(&content, target, ink);
    }
    Ok(())
}

/// The typeface in argument 1: a font file's key or path, or else a name.
fn typeface(call: &Call) -> Result<Typeface> {
    let Some(name) = call.as_bytes(1) else { return from_key(call) };
    if let Some(known) = call.state::<Fonts>().names.get(name) {
        return Ok(known.clone());
    }
    let text = call.string(1)?;
    let path = assets::named_path(call, 1);
    let is_file =
        text.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)));
    let typeface = if is_file { from_file(call.runtime, &path?)? } else { Typeface::embedded(&text) };
    let names = &mut call.state::<Fonts>().names;
    if names.len() < MAX_NAMES && name.len() < 256 {
        names.insert(name.into(), typeface.clone());
    }
    Ok(typeface)
}

fn from_key(call: &Call) -> Result<Typeface> {
    let named = assets::named_path(call, 1)?;
    let is_known = call.state::<Fonts>().files.contains_key(&named);
    from_file(call.runtime, &if is_known { named } else { assets::complete(&call.runtime.files, &named, &EXTENSIONS) })
}

fn from_file(runtime: &Runtime, path: &GamePath) -> Result<Typeface> {
    let known = runtime.state::<Fonts>().files.get(path).copied();
    let file = match known {
        Some(file) => file,
        None => {
            let font = read(runtime, path)?;
            let Fonts { loaded, files, .. } = &mut *runtime.state();
            loaded.push(font);
            *files.entry(path.clone()).or_insert(loaded.len() - 1)
        }
    };
    // The name is a path that `font` takes back.
    Ok(Typeface(Arc::new((path.absolute(), Face::File(file)))))
}

fn read(runtime: &Runtime, path: &GamePath) -> Result<(Font, usize)> {
    let data = runtime.files.read(path)?;
    let bytes = data.len();
    runtime.reserve(bytes)?;
    let font =
        Font::from_bytes(data).ok_or_else(|| format!("'{path}' is not a TrueType or OpenType font with outlines"))?;
    Ok((font, bytes))
}
