//! Codea's functions for reading and writing the tabs of projects.
//!
//! A project that a game creates is a folder in its Documents, which are part of its saves.

use super::files::{read_text, save};
use crate::engine::api::{Api, Call};
use crate::engine::project::{Files, GamePath, Layout, Root, strip_extension, tabs};
use crate::engine::script::{Fault, Result};
use crate::engine::text;

const SUFFIX: &str = "codea";

pub fn install(api: &Api) -> Result<()> {
    api.function("listProjectTabs", list_tabs)?;
    api.function("readProjectTab", read_tab)?;
    api.function("saveProjectTab", |call| {
        // Codea ignores the call.
        if call.count() == 0 {
            return Ok(());
        }
        let source = if call.is_nil(2) { None } else { Some(call.bytes(2)?.into_owned()) };
        save(&call.runtime.files, &tab_path(call)?, source)
    })?;
    api.function("listProjects", |call| {
        let files = &call.runtime.files;
        let entries = files.list(&GamePath::top(Root::Documents));
        let created = entries.iter().filter_map(|entry| strip_extension(&entry.name, SUFFIX));
        Ok([files.project().name.as_str()].into_iter().chain(created).map(String::from).collect::<Vec<_>>())
    })?;
    api.function("hasProject", |call| {
        let files = &call.runtime.files;
        Ok(project_folder(files, &call.string(1)?).is_ok_and(|folder| files.is_folder(&folder)))
    })?;
    api.function("createProject", |call| {
        let (files, name) = (&call.runtime.files, call.string(1)?);
        let folder = project_folder(files, &name)?;
        if files.is_folder(&folder) {
            return Err(format!("there is already a project '{name}'").into());
        }
        save(files, &folder.child("Main.lua"), Some(Vec::new()))
    })?;
    api.function("deleteProject", |call| {
        let (files, name) = (&call.runtime.files, call.string(1)?);
        let folder = project_folder(files, &name)?;
        if folder.root() != Root::Documents || !files.is_folder(&folder) {
            return Err(format!("'{name}' is not a project that this game created").into());
        }
        files.list(&folder).iter().for_each(|entry| files.remove(&folder.child(&entry.name)));
        Ok(())
    })
}

fn list_tabs(call: &Call) -> Result<Vec<String>> {
    let files = &call.runtime.files;
    let folder = project_folder(files, &call.opt_string(1)?.unwrap_or_default())?;
    if let Some(pieces) = single_file_tabs(files, &folder)? {
        return Ok(pieces.into_iter().map(|(name, _)| name).collect());
    }
    let paths = tabs::tabs_in(files, &folder);
    Ok(paths.iter().filter_map(|path| strip_extension(path.name(), "lua")).map(String::from).collect())
}

fn read_tab(call: &Call) -> Result<mlua::Value> {
    let (files, path, key) = (&call.runtime.files, tab_path(call)?, call.string(1)?);
    let source = match single_file_tabs(files, &path.parent())? {
        Some(pieces) => files.written(&path).or_else(|| {
            let piece = pieces.into_iter().find(|(name, _)| strip_extension(path.name(), "lua") == Some(name));
            piece.map(|(_, source)| source)
        }),
        None => read_text(files, &path, text::lua_source)?,
    };
    Ok(mlua::Value::String(call.lua.create_string(source.ok_or_else(|| format!("there is no tab '{key}'"))?)?))
}

/// The names and sources of the tabs, if `folder` is this game's and the game is a single file.
fn single_file_tabs(files: &Files, folder: &GamePath) -> Result<Option<Vec<tabs::Tab>>> {
    let (Layout::Single(file), Root::Project) = (&files.project().layout, folder.root()) else {
        return Ok(None);
    };
    let mut pieces = tabs::split(&files.read_lua(&folder.child(file))?);
    if let [(name, _)] = pieces.as_mut_slice() {
        *name = "Main".into();
    } else {
        pieces.remove(0);
        for (_, source) in &mut pieces {
            *source = source.trim_ascii_start().splitn(2, |byte| *byte == b'\n').nth(1).unwrap_or_default().into();
        }
    }
    Ok(Some(pieces))
}

/// The file of the tab that argument 1 names as `Tab` or `Project:Tab`.
fn tab_path(call: &Call) -> Result<GamePath> {
    let key = call.string(1)?;
    let (project, tab) = key.rsplit_once(':').unwrap_or(("", &key));
    if tab.is_empty() || tab.contains(['/', '\\']) {
        return Err(Fault::argument(1, format!("'{key}' is not the name of a tab")));
    }
    Ok(project_folder(&call.runtime.files, project)?.join(&format!("{tab}.lua"))?)
}

/// Where a project is or would be: this game, one of its dependencies, or one in its Documents.
fn project_folder(files: &Files, key: &str) -> Result<GamePath> {
    let name = key.rsplit(':').next().unwrap_or(key);
    if name.contains(['/', '\\']) {
        return Err(format!("'{key}' is not the name of a project").into());
    } else if ["", "Project", &files.project().name].contains(&name) {
        return Ok(GamePath::top(Root::Project));
    }
    let is_named = |folder: &String| strip_extension(folder, SUFFIX).unwrap_or(folder) == name;
    Ok(match tabs::dependency_folders(files.project()).into_iter().find(is_named) {
        Some(folder) => GamePath::top(Root::Dependencies).child(&folder),
        None => GamePath::top(Root::Documents).join(&format!("{name}.{SUFFIX}"))?,
    })
}
