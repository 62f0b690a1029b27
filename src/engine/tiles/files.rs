//! How the readers of Tiled's and LDtk's formats reach a game's files.

use std::collections::BTreeMap;

use super::Source;

/// Paths use `/`, and are as the reader was given them or relative to the same place. An error says what is wrong with
/// the file, and names it.
pub trait Files {
    fn text(&mut self, path: &str) -> Result<String, String>;

    /// The names of the files that lie beside one, in order.
    fn beside(&mut self, path: &str) -> Vec<String>;

    /// Loads an image and gives its size in pixels. It is called once for each different request, and the map numbers
    /// its images in that order.
    fn image(&mut self, picture: &Picture) -> Result<[u32; 2], String>;
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Picture {
    /// With one colour made transparent.
    File(String, Option<[u8; 3]>),
    /// One white pixel, to be tinted.
    White,
}

/// The images that one map has asked for.
#[derive(Default)]
pub(super) struct Images(BTreeMap<Picture, Source>);

impl Images {
    pub fn whole(&mut self, picture: Picture, files: &mut dyn Files) -> Result<Source, String> {
        if let Some(source) = self.0.get(&picture) {
            return Ok(*source);
        }
        let [width, height] = files.image(&picture)?;
        let source = Source { image: self.0.len() as u32, x: 0, y: 0, width, height };
        self.0.insert(picture, source);
        Ok(source)
    }
}

/// The path that `reference` means inside the file `from`. One that is absolute or climbs too far is passed on as it is,
/// for the reader to refuse.
pub(super) fn resolve(from: &str, reference: &str) -> String {
    let reference = reference.replace('\\', "/");
    if reference.starts_with('/') || reference.contains(":/") {
        return reference;
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in reference.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
