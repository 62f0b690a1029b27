//! Finding the files that hold tests.

#[cfg(feature = "tools")]
use std::path::{Path, PathBuf};

#[cfg(feature = "tools")]
use super::api::busted;
use super::declarations;
use crate::engine::project::{GamePath, Layout, Project, Root, Volume};
use crate::engine::text;

/// A folder of modules and their specs, which has no game.
#[cfg(feature = "tools")]
pub fn open_library(folder: &Path) -> Option<Result<Project, String>> {
    let folder = folder.canonicalize().ok().filter(|folder| !Project::is_game(folder))?;
    busted::TEST_FOLDERS.iter().find(|name| folder.join(name).is_dir())?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Some(Project::new(&name, Layout::Modules, Volume::folder(&folder)).map(|mut project| {
        let specs = Volume::folder(&folder.join("spec"));
        project.specs = specs.location().is_some_and(|specs| specs.starts_with(&folder)).then_some(specs);
        project.folder = Some(folder);
        project
    }))
}

/// For a spec, or a folder of them: the folder that holds its `spec/`, and its path from there.
#[cfg(feature = "tools")]
pub fn split_at_specs(path: &Path) -> Option<(PathBuf, GamePath)> {
    let path = path.canonicalize().ok().filter(|path| !Project::is_game(path))?;
    let specs = path.ancestors().find(|folder| folder.ends_with("spec"))?;
    let part = GamePath::top(Root::Specs).join(path.strip_prefix(specs).ok()?.to_str()?).ok()?;
    let is_specs = if path.is_dir() { !path.join("spec").is_dir() } else { declarations::is_named_as_spec(&part) };
    Some((specs.parent()?.into(), part)).filter(|_| is_specs)
}

/// The game's own tests, which have no file, and then each spec.
pub fn all_units(project: &Project) -> Vec<Option<GamePath>> {
    std::iter::once(None).chain(spec_files(project).into_iter().map(Some)).collect()
}

/// Those under `spec/`, and then any among the game's own files, which are run only if the game does not load them.
pub fn spec_files(project: &Project) -> Vec<GamePath> {
    let scripts = |volume: &Volume, root: Root, enter: &dyn Fn(&str) -> bool| -> Vec<GamePath> {
        let files = volume.walk(&|path, entry| !entry.name.starts_with('.') && (!entry.is_folder || enter(path)));
        files.iter().map(|file| GamePath::top(root).child(file)).filter(|file| file.extension() == "lua").collect()
    };
    let mut files: Vec<_> = project.specs.iter().flat_map(|specs| scripts(specs, Root::Specs, &|_| true)).collect();
    files.retain(|file| !file.relative().starts_with("support/") || file.stem().ends_with("_spec"));
    #[cfg(feature = "tools")]
    if let Some(specs) = &project.specs {
        files = busted::without_helpers(files, |file| source_of(specs, file));
    }
    if project.layout == Layout::Modules {
        let is_specs = |folder: &str| folder == "spec" && project.folder.as_deref() == project.source.location();
        let is_other_game =
            |folder: &str| project.source.location().is_some_and(|top| Project::is_game(&top.join(folder)));
        let is_own =
            |folder: &str| !is_specs(folder) && !folder.ends_with("/lib") && folder != "lib" && !is_other_game(folder);
        let has_tests = |file: &GamePath| {
            let source = source_of(&project.source, file);
            #[cfg(feature = "tools")]
            if busted::is_own_spec(file, &source) {
                return true;
            }
            declarations::uses_framework(&source)
                || declarations::is_named_as_spec(file) && !declarations::test_functions(&source).is_empty()
        };
        files.extend(scripts(&project.source, Root::Project, &is_own).into_iter().filter(has_tests));
    }
    files
}

fn source_of(volume: &Volume, file: &GamePath) -> Vec<u8> {
    text::lossy_lines(&volume.read(file.relative()).unwrap_or_default()).into_bytes()
}
