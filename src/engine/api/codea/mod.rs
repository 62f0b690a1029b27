//! What only a Codea project gets: its own small additions, and a plain word about the parts of Codea that are not here.

use std::collections::BTreeSet;

use mlua::Value;

use crate::engine::api::graphics::{Bitmap, Graphics};
use crate::engine::api::{Api, Runtime};
use crate::engine::script::loader::Source;
use crate::engine::script::{Fault, Result};
use crate::engine::{lexer, stubs};

pub fn install(api: &Api) -> Result<()> {
    if !api.runtime.project().layout.is_codea() {
        return Ok(());
    }
    for missing in stubs::unsupported_globals() {
        let refuse = api.native(missing.global, move |_| Err::<(), _>(Fault::plain(missing.sentence())))?;
        let stand_in = api.lua.create_table()?;
        let events = ["__call", "__index", "__newindex"].map(|event| (event, &refuse));
        stand_in.set_metatable(Some(api.lua.create_table_from(events)?))?;
        api.value(missing.global, stand_in)?;
    }
    api.function("viewer.snapshot", |call| {
        let picture = call.state::<Graphics>().screen.clone().picture();
        call.runtime.userdata(Bitmap::new(call.runtime, picture.image().opaque())?)
    })?;
    api.script("codea.lua", include_str!("codea.lua"), ())?;
    Ok(())
}

/// Removes each global that a Codea project expects to start as nil, as in `if grid == nil then grid = {} end`.
pub fn yield_names(runtime: &Runtime, chunks: &[Source]) -> Result<()> {
    let (mut tested, mut assigned, mut members) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    let is_unsupported = |name: &str| stubs::unsupported_globals().iter().any(|missing| missing.global == name);
    let texts: Vec<_> = chunks.iter().map(|chunk| String::from_utf8_lossy(&chunk.text)).collect();
    for text in &texts {
        let words: Vec<&str> =
            [""].into_iter().chain(lexer::pieces(text).map(|(_, token)| token)).chain(["", ""]).collect();
        for &[before, name, after, member] in words.array_windows() {
            if [".", ":", "local"].contains(&before) || !(stubs::is_added(name) || is_unsupported(name)) {
                continue;
            }
            match after {
                "." => members.push((name, member)),
                "=" => drop(assigned.insert(name)),
                "then" | "or" | "and" | "==" | "~=" | "do" => drop(tested.insert(name)),
                _ => {}
            }
        }
    }
    for name in tested {
        let Value::Table(builtin) = runtime.builtins()?.raw_get(name)? else {
            if assigned.contains(name) {
                runtime.lua.globals().raw_remove(name)?;
            }
            continue;
        };
        let has = |member: &str| builtin.raw_get::<Value>(member).is_ok_and(|value| !value.is_nil());
        let uses_builtin = members.iter().any(|(holder, member)| *holder == name && has(member));
        if is_unsupported(name) || assigned.contains(name) && !uses_builtin {
            runtime.lua.globals().raw_remove(name)?;
        }
    }
    Ok(())
}
