//! Which files a map, a world or an LDtk project needs. Each of its levels is loaded to find out.

use std::collections::BTreeMap;

use super::lookup::Lookup;
use crate::engine::project::GamePath;
use crate::engine::render::Image;
use crate::engine::text;
use crate::engine::tiles::{Files, MapFile, Picture};

/// Other data may be JSON too.
pub fn is_map(json: &str) -> bool {
    json.contains("\"tilesets\"") && json.contains("\"orientation\"") || MapFile::is_ldtk(json)
}

/// The files that `file` refers to, and the first thing that is wrong with it.
pub fn parts_of(lookup: &Lookup, file: &GamePath) -> (Vec<GamePath>, Result<(), String>) {
    let mut reader = Reader { lookup, top: GamePath::top(file.root()), read: Vec::new(), sizes: BTreeMap::new() };
    let result = MapFile::open(file.relative(), &mut reader).and_then(|opened| {
        let levels = 0..opened.levels.len().max(1);
        let faults: Vec<String> = levels.filter_map(|index| opened.load(index, &mut reader).err()).collect();
        faults.into_iter().next().map_or(Ok(()), Err)
    });
    (reader.read, result)
}

/// Notes each file that loading a map asks for.
struct Reader<'a> {
    lookup: &'a Lookup,
    top: GamePath,
    read: Vec<GamePath>,
    /// Levels share their images, which are decoded once.
    sizes: BTreeMap<String, [u32; 2]>,
}

impl Reader<'_> {
    fn bytes(&mut self, path: &str) -> Result<Vec<u8>, String> {
        let path = self.top.join(path)?;
        let file = self.lookup.files_named(&path, true).into_iter().next().unwrap_or(path);
        let bytes = self.lookup.files().read(&file).map_err(|error| error.to_string())?;
        self.read.push(file);
        Ok(bytes)
    }
}

impl Files for Reader<'_> {
    fn text(&mut self, path: &str) -> Result<String, String> {
        text::decode(&self.bytes(path)?).map_err(|cause| format!("'{path}' {cause}"))
    }

    fn beside(&mut self, path: &str) -> Vec<String> {
        let files = self.top.join(path).into_iter().flat_map(|path| self.lookup.entries(&path.parent(), false));
        files.map(|file| file.name().to_owned()).collect()
    }

    fn image(&mut self, picture: &Picture) -> Result<[u32; 2], String> {
        let Picture::File(path, _) = picture else { return Ok([1, 1]) };
        if !self.sizes.contains_key(path) {
            let image = Image::decode(&self.bytes(path)?).map_err(|cause| format!("'{path}': {cause}"))?;
            self.sizes.insert(path.clone(), [image.width(), image.height()]);
        }
        Ok(self.sizes[path])
    }
}
