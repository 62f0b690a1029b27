//! `strict = true`: after `setup`, reading or creating a global that was never declared is an error.

use std::collections::BTreeSet;

use mlua::Value;

use super::{Api, Call, Fault, Result, Runtime, World};
use crate::engine::lexer;
use crate::engine::project::GamePath;
use crate::engine::{stubs, suggest};

/// A game may set these, or ask whether it has, at any time.
pub const CALLBACKS: [&str; 9] =
    ["setup", "draw", "touched", "keyboard", "collide", "reloaded", "focusChanged", "sizeChanged", "willClose"];

/// A library, in whatever folder, asks for these to learn what it is running in.
const HOSTS: [&str; 3] = ["love", "jit", "arg"];

/// The registry's name for the metatable of a strict game's globals.
const METATABLE: &str = "sconce.strict";

#[derive(Clone, Default)]
pub struct Strict {
    enforced: bool,
    /// A global stays declared while it is nil.
    declared: BTreeSet<String>,
}

/// Starts noting declarations, if the game is strict.
pub fn install(api: &Api<impl World>) -> Result<()> {
    // A game may declare one of these by setting it to nil, which no metamethod sees while it has a value.
    let declared =
        CALLBACKS.iter().chain(&HOSTS).chain(stubs::yielding_globals()).map(|name| name.to_string()).collect();
    api.runtime.strict.replace(Strict { enforced: false, declared });
    let read =
        api.native("_G", |call| check(call, "is not declared", " (the game is strict, but for libraries under lib/)"))?;
    let write = api.native("_G", |call| {
        check(call, "cannot be created after setup", ": use a local, or declare it at the top of a file")?;
        if let Some(name) = call.as_bytes(2) {
            call.runtime.strict.borrow_mut().declared.insert(String::from_utf8_lossy(name).into());
        }
        Ok(call.table(1)?.raw_set(call.value(2), call.value(3))?)
    })?;
    let metatable = api.lua.create_table_from([("__index", read), ("__newindex", write)])?;
    api.lua.set_named_registry_value(METATABLE, &metatable)?;
    Ok(api.lua.globals().set_metatable(api.runtime.config().strict.then_some(metatable))?)
}

/// What has been declared so far.
pub fn declarations(runtime: &Runtime<impl World>) -> Strict {
    runtime.strict.borrow().clone()
}

/// Declares what another run of the game has.
pub fn declare(runtime: &Runtime<impl World>, other: &Strict) {
    runtime.strict.borrow_mut().declared.extend(other.declared.iter().cloned());
}

/// Declares every global that exists now, and refuses any others from here on.
pub fn enforce(runtime: &Runtime<impl World>) {
    if runtime.config().strict {
        let globals = runtime.lua.globals();
        let names =
            globals.pairs::<Value, Value>().flatten().filter_map(|(name, _)| Some(name.as_string()?.to_string_lossy()));
        let names: Vec<String> = names.collect();
        let mut strict = runtime.strict.borrow_mut();
        strict.declared.extend(names);
        strict.enforced = true;
    }
}

/// Runs `work`, which may declare globals, in a game that has started.
pub fn relaxed<T>(runtime: &Runtime<impl World>, work: impl FnOnce() -> T) -> T {
    runtime.strict.borrow_mut().enforced = false;
    let result = work();
    enforce(runtime);
    result
}

/// Whether a file is the game's own code, and not a spec or someone else's library.
pub fn is_game_code(file: &str) -> bool {
    !file.starts_with("spec/")
        && !file.starts_with("dependencies/")
        && !file.starts_with("lib/")
        && !file.contains("/lib/")
}

fn check(call: &Call<impl World>, problem: &str, advice: &str) -> Result<()> {
    let strict = call.runtime.strict.borrow();
    let Some(name) = call.as_bytes(2).filter(|_| strict.enforced).map(String::from_utf8_lossy) else {
        return Ok(());
    };
    if strict.declared.contains(&*name) {
        return Ok(());
    }
    let Some(place) = call.caller().filter(|place| place.is_file && is_game_code(&place.file)) else { return Ok(()) };
    // The slip may be for a local, and one that the function never used is known only from the source.
    let source = GamePath::parse(&place.file).ok().and_then(|path| call.runtime.files.read_lua(&path).ok());
    let source = source.as_deref().map(String::from_utf8_lossy);
    let hint = suggest::hint(
        &name,
        strict.declared.iter().map(String::as_str).chain(source.iter().flat_map(|text| new_names(text))),
    );
    Err(Fault::plain(format!("global '{name}' {problem}{}", if hint.is_empty() { advice } else { &hint })))
}

/// Roughly the names that `source` declares: those after `local`, `function` or `for`, or in a list.
fn new_names(source: &str) -> impl Iterator<Item = &str> {
    let words = || lexer::pieces(source).map(|(_, token)| token);
    let declared =
        words().zip(words().skip(1)).filter(|(before, _)| ["local", "function", "for", "(", ","].contains(before));
    declared.map(|(_, name)| name).filter(|name| lexer::is_identifier(name.as_bytes()))
}
