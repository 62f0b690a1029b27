//! Opens a file of any kind that holds maps: one of Tiled's maps or worlds, or an LDtk project.

use std::cell::RefCell;
use std::rc::Rc;

use super::world::{self, Level, Site};
use super::{Files, Map, ldtk, tiled};
use crate::engine::project::strip_extension;

/// The extensions that a map's name may leave out, the likeliest first.
pub const EXTENSIONS: [&str; 5] = ["tmx", "tmj", "json", "ldtk", "world"];

/// The largest LDtk project that is kept for the next level to be loaded from.
const MAX_KEPT_BYTES: usize = 32 << 20;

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
    Ldtk(Rc<ldtk::Project>),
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
            let project = read_project(files.text(path)?, path).map_err(named)?;
            let levels = project.listed.clone();
            (Kind::Ldtk(project), levels)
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

    /// The place of a level from an earlier version of the file. LDtk renames levels as others are added, but never
    /// changes an iid.
    pub fn find_again(&self, earlier: &Level) -> Option<usize> {
        let by_iid = self.levels.iter().position(|level| !level.iid.is_empty() && level.iid == earlier.iid);
        by_iid.or_else(|| self.levels.iter().position(|level| level.full_name == earlier.full_name))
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

/// One file may hold every level, so the last is kept: otherwise loading them all would parse it once for each.
fn read_project(json: String, path: &str) -> Result<Rc<ldtk::Project>, String> {
    thread_local!(static LAST: RefCell<Option<(String, Rc<ldtk::Project>)>> = const { RefCell::new(None) });
    let project = match LAST.take().filter(|(text, project)| project.path == path && *text == json) {
        Some((_, project)) => project,
        None => Rc::new(ldtk::Project::read(&json, path)?),
    };
    LAST.set((json.len() <= MAX_KEPT_BYTES).then(|| (json, Rc::clone(&project))));
    Ok(project)
}
