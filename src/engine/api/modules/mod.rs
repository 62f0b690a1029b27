//! `require`, `package`, `dofile` and `loadfile`, on the game's own files.

use crate::engine::api::assets::{self, AssetKey};
use crate::engine::api::{Api, Call, Runtime};
use crate::engine::project::{self, Files, GamePath, Root, strip_extension};
use crate::engine::script::{Fault, Result, loader};
use crate::engine::suggest;

/// The registry's name for what `require.lua` returns.
const MODULES: &str = "sconce.modules";

pub fn install(api: &Api) -> Result<()> {
    let natives = api.lua.create_table()?;
    natives.raw_set("find", api.native("require", |call| Ok(find(call)?.map(|path| path.absolute())))?)?;
    natives.raw_set("hint", api.native("require", hint)?)?;
    natives.raw_set("pop", api.native("require", |call| Ok(call.table(1)?.raw_pop::<mlua::Value>()?))?)?;
    let compile = |call: &Call| match loader::compile_file(call.runtime, &assets::path_argument(call, 1, &["lua"])?) {
        Ok(chunk) => Ok((Some(chunk), None)),
        Err(fault) => Ok((None, Some(fault.to_string()))),
    };
    natives.raw_set("compile", api.native("loadfile", compile)?)?;
    natives.raw_set(
        "read",
        api.native("loadfile", |call| {
            Ok(call.lua.create_string(loader::read_text(call.runtime, &assets::path_argument(call, 1, &["lua"])?)?)?)
        })?,
    )?;

    // Lua's own messages, and the reloader, look for modules in the registry.
    let loaded = api.lua.create_table()?;
    api.lua.set_named_registry_value("_LOADED", &loaded)?;
    let modules = api.script("require.lua", include_str!("require.lua"), (natives, loaded))?;
    Ok(api.lua.set_named_registry_value(MODULES, modules)?)
}

/// The name that a file was first required by.
pub fn name_of(runtime: &Runtime, file: &GamePath) -> Result<Option<String>> {
    let modules: mlua::Table = runtime.lua.named_registry_value(MODULES)?;
    Ok(modules.raw_get::<mlua::Table>("nameOfFile")?.raw_get(file.absolute())?)
}

/// The loaders of the engine's own modules, by name.
pub fn built_in(runtime: &Runtime) -> Result<mlua::Table> {
    Ok(runtime.lua.named_registry_value::<mlua::Table>(MODULES)?.raw_get("builtIn")?)
}

/// Where `require` would look for a module, in order, if `package.path` were `search_path`.
pub fn places(runtime: &Runtime, module: &str, search_path: &str) -> Result<Vec<GamePath>> {
    let candidates: mlua::Function = runtime.lua.named_registry_value::<mlua::Table>(MODULES)?.raw_get("candidates")?;
    let names: Vec<String> = runtime.call(candidates, (module, search_path))?;
    Ok(names.iter().filter_map(|name| script_named(&runtime.files, name).ok()).collect())
}

/// The path of the file that the argument names, if there is one. A true second argument takes the name exactly.
fn find(call: &Call) -> Result<Option<GamePath>> {
    let files = &call.runtime.files;
    if call.as_object::<AssetKey>(1).is_some() {
        return Ok(Some(assets::path_argument(call, 1, &["lua"])?).filter(|path| files.is_file(path)));
    }
    let path = script_named(files, &call.string(1)?).map_err(Fault::plain)?;
    let is_as_named = !call.truthy(2) || call.string(1)?.ends_with(path.name());
    Ok(Some(path).filter(|path| is_as_named && files.is_file(path)))
}

/// The script that `name` opens, whose extension may be left out or in another case. It may not exist.
fn script_named(files: &Files, name: &str) -> Result<GamePath, String> {
    let path = match name.strip_prefix("spec/").filter(|_| files.project().specs.is_some()) {
        Some(name) => GamePath::top(Root::Specs).join(name),
        None => GamePath::parse(name),
    }?;
    if is_script(files, &path) {
        return Ok(path);
    }
    let stem = strip_extension(path.name(), "lua").map_or(path.clone(), |stem| path.parent().child(stem));
    Ok(Some(files.complete(&stem, &["lua"])).filter(|file| is_script(files, file)).unwrap_or(path))
}

fn is_script(files: &Files, path: &GamePath) -> bool {
    path.extension() == "lua" && files.is_file(path)
}

/// What to say about the nearest module to one that is missing.
fn hint(call: &Call) -> Result<String> {
    let project = call.runtime.project();
    let specs = project.specs.iter().flat_map(project::searchable_files).map(|file| format!("spec/{file}"));
    let files = project::searchable_files(&project.source).into_iter().chain(specs);
    let modules =
        files.filter_map(|file| Some(strip_extension(&file, "lua")?.trim_end_matches("/init").replace('/', ".")));
    let modules: Vec<String> = modules.filter(|module| module != "main").collect();
    let name = call.string(1)?;
    let moved = modules.iter().find(|module| module.rsplit('.').next() == name.rsplit('.').next());
    let nearest = moved.or_else(|| suggest::closest(&name, &modules));
    Ok(nearest.map_or(String::new(), |module| format!(" the nearest is '{module}'")))
}
