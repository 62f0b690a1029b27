//! The files in a game's folders that are part of the game.

use std::cell::RefCell;
use std::path::Path;

use crate::project::{GamePath, Layout, Project, Root, Volume, tabs};
use crate::ship::leftovers::{Excluded, is_leftover};

/// The files that say how a game loads, which no pattern can exclude.
const ESSENTIAL: [&str; 4] = ["game.toml", "Info.plist", "main.lua", "Main.lua"];

/// The files that ship whether or not the code names them.
pub fn files_of(project: &Project, warnings: &mut Vec<String>) -> Result<Vec<GamePath>, String> {
    let top = GamePath::top(Root::Project);
    if let Layout::Single(file) = &project.layout {
        return Ok(vec![top.child(file)]);
    }
    let excluded = Excluded::new(&project.config.exclude)?;
    let mut files = walk(&project.source, &top, &|path| ESSENTIAL.contains(&path) || !excluded.holds(path), warnings);
    if let Some(icon) = project.icon()? {
        crate::render::Image::decode(&icon).map_err(|cause| format!("the game's icon cannot be used: {cause}"))?;
        files.extend(project.config.icon.iter().filter_map(|icon| GamePath::parse(icon).ok()));
    }
    let beside = project.dependencies.as_ref().and_then(Volume::location);
    for (beside, name) in tabs::dependency_folders(project).iter().filter_map(|name| Some((beside?, name))) {
        // A dependency's Main never runs. Without a plist it is still what makes the folder a project.
        let needs_main = !beside.join(name).join("Info.plist").is_file();
        let folder = GamePath::top(Root::Dependencies).child(name);
        files.extend(walk(
            &Volume::folder(&beside.join(name)),
            &folder,
            &|path| needs_main || path != "Main.lua",
            warnings,
        ));
    }
    Ok(files)
}

/// The files at any depth under those entries of `folder` whose names start with `start`.
pub fn files_under(project: &Project, folder: &GamePath, start: &str) -> Vec<GamePath> {
    let volume = if folder.root() == Root::Packs { project.packs.as_ref() } else { Some(&project.source) };
    let prefix = folder.child(start);
    let is_on_the_way =
        |path: &str| path.starts_with(prefix.relative()) || prefix.relative().starts_with(&format!("{path}/"));
    volume
        .map(|volume| walk(volume, &GamePath::top(folder.root()), &is_on_the_way, &mut Vec::new()))
        .unwrap_or_default()
}

/// The files of a volume that is mounted at `folder`, less leftovers and whatever `keep` refuses.
fn walk(volume: &Volume, folder: &GamePath, keep: &dyn Fn(&str) -> bool, warnings: &mut Vec<String>) -> Vec<GamePath> {
    let Some(top) = volume.location() else { return Vec::new() };
    let warnings = RefCell::new(warnings);
    let files = volume.walk(&|path, entry| {
        if !keep(path) || is_leftover(top, path, entry.is_folder) {
            return false;
        }
        let fault = fault_of(top, path);
        warnings.borrow_mut().extend(fault.map(|fault| format!("'{}' is left out: {fault}", folder.child(path))));
        if let Some(hidden) = hidden_target(top, path) {
            let path = folder.child(path);
            warnings.borrow_mut().push(format!("'{path}' is a link to the hidden '{hidden}', which is packed with it"));
        }
        fault.is_none()
    });
    files.iter().map(|path| folder.child(path)).collect()
}

/// What a link leads to, if that is a dot-file of the game or lies in a dot-folder.
fn hidden_target(top: &Path, path: &str) -> Option<String> {
    let real = Some(top.join(path)).filter(|file| file.is_symlink())?.canonicalize().ok()?;
    let inside = real.strip_prefix(top).ok()?;
    inside.iter().any(|name| name.as_encoded_bytes().starts_with(b".")).then(|| inside.display().to_string())
}

/// Why an entry cannot be shipped, if it cannot.
fn fault_of(top: &Path, path: &str) -> Option<&'static str> {
    match top.join(path).canonicalize() {
        Err(_) => Some("it is a link to nothing"),
        Ok(real) if !real.starts_with(top) => Some("it is a link that leads out of the game's folder"),
        Ok(real) if !real.is_file() && !real.is_dir() => Some("it is not a file"),
        Ok(_) if path.contains('\\') => Some("a game cannot open a name with a backslash"),
        Ok(_) => None,
    }
}
