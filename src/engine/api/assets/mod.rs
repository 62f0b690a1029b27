//! `asset`: keys that name the game's files and folders.
//!
//! A key need not name anything that exists. Whoever opens it completes its extension and reports it missing, so
//! `asset.hero` serves for `hero.png` and for `hero.json` beside it.

use std::collections::HashMap;

use mlua::{Function, Table, Value};

use crate::engine::api::carry::{Carry, Digest};
use crate::engine::api::{Api, Call, Runtime, World};
use crate::engine::lexer;
use crate::engine::project::{Entry, Files, GamePath, Root, member_name};
use crate::engine::script::{Fault, Hook, Object, Part, Result};

const MAX_REMEMBERED: usize = 4096;

/// The registry's list of the keys that [`Members`] numbers.
const MEMBERS: &str = "asset members";
/// The registry's name for the function of entries.lua.
const ENTRIES: &str = "asset entries";

#[derive(Clone)]
pub struct AssetKey(pub GamePath);

impl Part<World> for AssetKey {
    fn bytes(&self) -> usize {
        self.0.relative().len()
    }
}

impl Object<World> for AssetKey {
    const NAME: &'static str = "asset";
}

impl Carry for AssetKey {
    fn describe(&self, digest: &mut Digest) {
        digest.add(&self.0);
    }
}

/// The members found so far, by folder, since games write `sprite(asset.hero)` on every frame.
#[derive(Clone, Default)]
pub struct Members {
    found: HashMap<GamePath, HashMap<Vec<u8>, usize>>,
    count: usize,
}

impl Part<World> for Members {}

fn forget_members(runtime: &Runtime) -> Result<()> {
    Api::new(runtime).state(Members::default());
    Ok(runtime.lua.set_named_registry_value(MEMBERS, runtime.lua.create_table()?)?)
}

pub fn install(api: &Api) -> Result<()> {
    forget_members(api.runtime)?;
    api.on(Hook::Reload, forget_members);
    let entries = api.script("entries.lua", include_str!("entries.lua"), api.runtime.project().layout.is_codea())?;
    api.lua.set_named_registry_value(ENTRIES, entries)?;
    api.class::<AssetKey>()?
        .getter("path", |_, key| Ok(key.0.absolute()))
        .getter("name", |_, key| Ok(key.0.name().to_string()))
        .getter("ext", |_, key| Ok(key.0.extension()))
        .getter("type", |call, key| Ok(kind(&call.runtime.files, &key.0)))
        .getter("all", |call, key| {
            let entries = call.runtime.files.list(&key.0);
            let list = call.lua.create_table()?;
            for entry in visible(&entries) {
                list.raw_push(new_key(call.runtime, key.0.child(&entry.name))?)?;
            }
            call.runtime.call::<Table>(call.lua.named_registry_value::<Function>(ENTRIES)?, list)
        })
        .index(|call, key| member(call, &key.0))
        .new_index(|call, _| match call.as_bytes(2) {
            // Codea calls this when a folder changes. Here changed files reload by themselves.
            Some(b"updated") => Ok(()),
            _ => Err(Fault::plain("an asset key cannot be changed")),
        })
        .method("__len", |call, key| Ok(visible(&call.runtime.files.list(&key.0)).size_hint().0))
        .method("__tostring", |_, key| Ok(format!("Asset Key: {}", key.0)))
        .method("__eq", |call, key| Ok(call.as_object::<AssetKey>(2).is_some_and(|other| other.0 == key.0)))
        .finish()?
        .raw_set("__concat", api.native("asset", concatenate)?)?;
    api.value("asset", new_key(api.runtime, GamePath::top(Root::Project))?)
}

/// The file that an argument names: an asset key, a path, or Codea's `"Pack:Name"`. It may not exist.
///
/// A name without its extension is completed with the first of `extensions` that gives a file.
pub fn path_argument(call: &Call, position: usize, extensions: &[&str]) -> Result<GamePath> {
    Ok(complete(&call.runtime.files, &named_path(call, position)?, extensions))
}

/// As [`path_argument`] before completion, which looks at no file and so makes a cheap key for a cache.
pub fn named_path(call: &Call, position: usize) -> Result<GamePath> {
    match (call.as_object::<AssetKey>(position), call.as_bytes(position)) {
        (Some(key), _) => Ok(key.0.clone()),
        (_, Some(text)) => parse(&String::from_utf8_lossy(text)).map_err(Fault::from),
        _ => Err(call.expected(position, "asset")),
    }
}

/// Adds the extension, and finds a file whose name has spaces or punctuation where the key has `_`.
pub fn complete(files: &Files, path: &GamePath, extensions: &[&str]) -> GamePath {
    let completed = files.complete(path, extensions);
    if files.is_file(&completed) {
        return completed;
    }
    let siblings = members(files, &path.parent(), path.name());
    let with = |extension: &&str| {
        siblings.iter().find(|file| file.extension() == *extension && member_name(stem(file)) == path.name())
    };
    extensions.iter().find_map(with).cloned().unwrap_or(completed)
}

pub fn new_key(runtime: &Runtime, path: GamePath) -> Result<Value> {
    runtime.reserve(path.relative().len())?;
    runtime.userdata(AssetKey(path))
}

pub fn parse(text: &str) -> Result<GamePath, String> {
    match text.split_once(':') {
        Some(("Project", name)) => GamePath::top(Root::Project).join(name),
        Some(("Documents" | "Dropbox", name)) => GamePath::top(Root::Documents).join(name),
        Some((pack, name)) if pack.len() > 1 && !pack.contains('/') => {
            GamePath::top(Root::Packs).join(&format!("{pack}/{name}"))
        }
        _ => GamePath::parse(text),
    }
}

fn concatenate(call: &Call) -> Result<Value> {
    match call.as_object::<AssetKey>(1) {
        Some(folder) => new_key(call.runtime, folder.0.join(call.string(2)?.trim_start_matches('/'))?),
        None => Ok(call.lua.pack(format!("{}{}", call.string(1)?, call.object::<AssetKey>(2)?.0))?),
    }
}

fn member(call: &Call, folder: &GamePath) -> Result<Value> {
    let files = &call.runtime.files;
    if call.is_number(2) {
        let index = usize::try_from(call.integer(2)?).unwrap_or(0);
        let child = visible(&files.list(folder)).nth(index.wrapping_sub(1)).map(|entry| folder.child(&entry.name));
        return child.map_or(Ok(Value::Nil), |child| new_key(call.runtime, child));
    }
    let Some(name) = call.as_bytes(2) else { return Ok(Value::Nil) };
    let keys: Table = call.lua.named_registry_value(MEMBERS)?;
    if let Some(number) = call.state::<Members>().found.get(folder).and_then(|found| found.get(name)) {
        return Ok(keys.raw_get(*number)?);
    }
    let path = find_member(files, folder, &String::from_utf8_lossy(name))?;
    // What is missing now may be saved later.
    let settled = path.root() == Root::Packs || files.is_file(&path) || files.is_folder(&path);
    let key = new_key(call.runtime, path)?;
    let mut members = call.state::<Members>();
    if settled && members.count < MAX_REMEMBERED {
        let number = members.count + 1;
        keys.raw_set(number, &key)?;
        members.count = number;
        members.found.entry(folder.clone()).or_default().insert(name.into(), number);
    }
    Ok(key)
}

fn find_member(files: &Files, folder: &GamePath, name: &str) -> Result<GamePath> {
    let literal = folder.join(name)?;
    if files.is_file(&literal) || files.is_folder(&literal) || !lexer::is_identifier(name.as_bytes()) {
        return Ok(literal);
    }
    let entries = members(files, folder, name);
    let with_extension = entries.iter().find(|entry| member_name(entry.name()) == name);
    let with_stem: Vec<&GamePath> = entries.iter().filter(|entry| member_name(stem(entry)) == name).collect();
    Ok(match (with_stem.as_slice(), with_extension, name) {
        ([only], ..) => (*only).clone(),
        ([first, ..], ..) => folder.child(stem(first)),
        (_, Some(entry), _) => entry.clone(),
        (.., "documents" | "icloud") if *folder == GamePath::top(Root::Project) => GamePath::top(Root::Documents),
        (.., "builtin" | "downloaded") if *folder == GamePath::top(Root::Project) => GamePath::top(Root::Packs),
        (.., "Dropbox") if *folder == GamePath::top(Root::Documents) => folder.clone(),
        _ if let Some(dense) = entries.iter().find(|entry| member_name(entry.density().0) == name) => {
            folder.child(dense.density().0)
        }
        _ if folder.root() == Root::Packs => folder.child(&name.replace('_', " ")),
        _ => literal,
    })
}

/// The entries that may be written as `name` after a dot.
fn members(files: &Files, folder: &GamePath, name: &str) -> Vec<GamePath> {
    visible(&files.members(folder, name)).map(|entry| folder.child(&entry.name)).collect()
}

/// The hidden entries of a sorted list lie together, so the others are counted and indexed without a search.
fn visible(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    let [start, end] = [".", "/"].map(|bound| entries.partition_point(|entry| *entry.name < *bound));
    entries[..start].iter().chain(&entries[end..])
}

/// The name without its extension or `@2x`.
fn stem(path: &GamePath) -> &str {
    path.stem().strip_suffix("@2x").unwrap_or(path.stem())
}

fn kind(files: &Files, path: &GamePath) -> &'static str {
    match path.extension().as_str() {
        _ if files.is_folder(path) => "folder",
        "png" | "jpg" | "jpeg" | "gif" | "bmp" | "webp" | "aseprite" | "ase" | "pdf" => "sprites",
        "wav" | "ogg" | "flac" | "caf" => "sounds",
        "mp3" | "m4a" => "music",
        _ => "text",
    }
}
