//! Opens a file of any kind that holds maps: one of Tiled's maps or worlds, or an LDtk project.

use super::world::{self, Level, Site};
use super::{Files, Map, ldtk, tiled};
use crate::engine::project::strip_extension;

/// The extensions that a map's name may leave out, the likeliest first.
pub const EXTENSIONS: [&str; 5] = ["tmx", "tmj", "json", "ldtk", "world"];

pub struct MapFile {
    path: String,
    kind: Kind,
    /// None for a lone map.
    pub levels: Vec<Level>,
}

enum Kind {
    Lone,
    /// With each level's file.
    World(Vec<String>),
    Ldtk(Box<ldtk::Project>),
}

impl MapFile {
    pub fn open(path: &str, files: &mut dyn Files) -> Result<Self, String> {
        let is = |extension| strip_extension(path, extension).is_some();
        let named = |cause| format!("{path}: {cause}");
        let (kind, mut levels) = if is("ldtkl") {
            return Err(named(
                "this is only a part of an LDtk project: load the .ldtk file, and name the level".into(),
            ));
        } else if is("world") {
            let (paths, levels) = tiled::world::read(&files.text(path)?, path, files).map_err(named)?;
            (Kind::World(paths), levels)
        } else if is("ldtk") || is("json") && Self::is_ldtk(&files.text(path)?) {
            let (project, levels) = ldtk::Project::read(&files.text(path)?, path).map_err(named)?;
            (Kind::Ldtk(Box::new(project)), levels)
        } else {
            (Kind::Lone, Vec::new())
        };
        if levels.is_empty() && !matches!(kind, Kind::Lone) {
            return Err(named("it has no levels".into()));
        }
        world::tell_apart(&mut levels);
        Ok(Self { path: path.to_owned(), kind, levels })
    }

    /// LDtk can give its projects the extension `.json` too.
    pub fn is_ldtk(json: &str) -> bool {
        json.contains("\"jsonVersion\"") && json.contains("\"defs\"")
    }

    /// The place of a level in `levels`. Without a name, or in a lone map, it is the first.
    pub fn find(&self, name: Option<&str>) -> Result<usize, String> {
        let find = |name| world::find(&self.levels, name).map_err(|cause| format!("{}: {cause}", self.path));
        name.filter(|_| !self.levels.is_empty()).map_or(Ok(0), find)
    }

    /// Reads a level, with its tilesets and images.
    pub fn load(&self, index: usize, files: &mut dyn Files) -> Result<Map, String> {
        let named = |cause| format!("{}: level \"{}\": {cause}", self.path, self.levels[index].name);
        let (mut map, origin) = match &self.kind {
            Kind::Lone => return Ok(tiled::load(&self.path, files)?.0),
            Kind::World(paths) => tiled::load(&paths[index], files).map_err(named)?,
            Kind::Ldtk(project) => {
                let map = project.load(index, &self.levels, files).map_err(named)?;
                let top_left = [0.0, map.extent[1]];
                (map, top_left)
            }
        };
        map.site = Some(Site::new(&self.levels, index, origin, map.extent).into());
        Ok(map)
    }
}
