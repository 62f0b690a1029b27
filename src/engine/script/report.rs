//! Turning a Lua error into a report that speaks of the game's own code.

use mlua::{Lua, Value};

use super::fault::Cause;
use super::raw::{self, ENGINE_CHUNK, RawFrame, Stack};
use super::vm::{self, Raised};
use super::{Fault, Runtime, World, inspect};
use crate::engine::error::{ScriptError, StackFrame};
use crate::engine::project::{GamePath, strip_extension};
use crate::engine::stubs;

const MAX_FRAMES: usize = 24;
const TOO_DEEP: &str = "calls are nested too deeply. Does a function call itself without end?";
/// With more calls than this running, they are the likely cause of running out of memory.
const RUNAWAY_DEPTH: i32 = 10_000;

/// The report for the error `value`, made while the stack that raised it is still there.
pub fn on_error(runtime: &Runtime<impl World>, stack: Stack, value: &Value) -> ScriptError {
    let raised = vm::last_raised(&runtime.lua);
    let text = match value {
        Value::String(text) => text.to_string_lossy(),
        other => inspect::readable(runtime, other),
    };
    let mut error = capture(&runtime.lua, stack, &text);
    // A binding or a coroutine passes an error on as text, but its first report knows the failing function.
    let passed_on = runtime.passed_on.take().map(|error| (error.headline(), error));
    if let Some((_, inner)) = passed_on.filter(|(headline, _)| *headline == text) {
        error = ScriptError {
            traceback: if inner.traceback.is_empty() { error.traceback } else { inner.traceback },
            ..inner
        };
    } else if let Some((_, mut inner)) = raw::FAILED_COROUTINE.take().filter(|(cause, _)| text.ends_with(cause)) {
        inner.traceback.append(&mut error.traceback);
        error = inner;
    }
    match (runtime.watchdog.reason(), raised) {
        (Some(reason), _) => error.message = reason,
        (_, Raised::TooDeep) => {
            // Each coroutine that the error has left has put its place in front.
            while let Some((.., rest)) = split_place(&error.message) {
                error.message = rest.into();
            }
            error.message = format!("{}: {TOO_DEEP}", error.message);
        }
        (_, Raised::NilGlobal(name)) => error.message = stubs::unsupported(&name).unwrap_or(error.message),
        (_, Raised::NilField(name)) => error.message = explain_field(runtime, &error, &name).unwrap_or(error.message),
        (_, Raised::MisusedLocal(name)) => error.misused_local = Some(name),
        (_, Raised::Other) => {}
    }
    error
}

/// Why a field such as `os.exit` is nil. Lua does not say whose field it was, so the line must.
fn explain_field(runtime: &Runtime<impl World>, error: &ScriptError, field: &str) -> Option<String> {
    let name = stubs::absent_fields().find(|name| name.rsplit('.').next() == Some(field))?;
    let source = runtime.files.read_lua(&GamePath::parse(error.file.as_ref()?).ok()?).ok()?;
    let line = source.split(|byte| *byte == b'\n').nth((error.line? as usize).checked_sub(1)?)?;
    stubs::unsupported(name).filter(|_| String::from_utf8_lossy(line).contains(name))
}

/// The report for a failure that no handler saw, as when Lua is out of memory or of stack for the handler.
pub fn of_fault(runtime: &Runtime<impl World>, fault: Fault) -> ScriptError {
    if !matches!(*fault.0, Cause::OutOfMemory) {
        let error = fault.into_script_error();
        return ScriptError { message: runtime.watchdog.reason().unwrap_or(error.message), ..error };
    }
    let mut error = ScriptError { message: runtime.out_of_memory(), ..ScriptError::default() };
    if let Some((file, line, depth)) = vm::take_out_of_memory_place(&runtime.lua) {
        (error.file, error.line) = (Some(file), Some(line));
        if depth > RUNAWAY_DEPTH {
            error.message = format!("{}: {TOO_DEEP}", error.message);
        }
    }
    error
}

/// The report for the message `text`, with the traceback and locals of `stack`.
pub fn capture(lua: &Lua, stack: Stack, text: &str) -> ScriptError {
    raw::probe::failed(lua, stack, text);
    let mut traceback: Vec<StackFrame> = Vec::new();
    let mut locals = None;
    for mut frame in stack.frames() {
        let Some(place) = frame.place() else { continue };
        // Runaway recursion would fill the report with one line.
        if traceback.last().is_some_and(|last| last.file == place.file && last.line == place.line) {
            continue;
        }
        locals.get_or_insert_with(|| visible_locals(lua, &frame));
        traceback.push(StackFrame { function: describe(lua, &mut frame), file: place.file, line: place.line });
        if traceback.len() == MAX_FRAMES {
            break;
        }
    }
    ScriptError { locals: locals.unwrap_or_default(), ..from_text(text, &traceback) }
}

/// Takes the file and line from the start of `text`, or else from the innermost frame.
pub fn from_text(text: &str, traceback: &[StackFrame]) -> ScriptError {
    let mut place = traceback.first().map(|frame| (frame.file.clone(), frame.line));
    let mut message = text;
    if let Some((chunk, line, rest)) = split_place(text) {
        // Lua shortens a long name to "...end/of/it.lua".
        let named = |frame: &&StackFrame| {
            chunk.strip_prefix("...").map_or(frame.file == chunk, |end| frame.file.ends_with(end))
        };
        let file = traceback.iter().find(named).map(|frame| frame.file.as_str());
        if chunk.starts_with(ENGINE_CHUNK) {
            message = rest;
        } else if let Some(file) = file.or(strip_extension(chunk, "lua").and(Some(chunk))) {
            (place, message) = (Some((file.into(), line)), rest);
        }
    }
    let (file, line) = place.unzip();
    ScriptError { message: message.into(), file, line, traceback: traceback.to_vec(), ..ScriptError::default() }
}

/// Splits `chunk:line: message`.
fn split_place(text: &str) -> Option<(&str, u32, &str)> {
    let first_line = text.lines().next()?;
    first_line.match_indices(": ").find_map(|(end, _)| {
        let (chunk, line) = first_line[..end].rsplit_once(':')?;
        Some((chunk, line.parse().ok()?, &text[end + 2..])).filter(|_| !chunk.contains(": "))
    })
}

fn visible_locals(lua: &Lua, frame: &RawFrame) -> Vec<(String, String)> {
    let named =
        frame.locals(lua).into_iter().filter(|(name, _)| !name.starts_with('(') && !name.starts_with("__sconce"));
    named.map(|(name, value)| (name, inspect::brief(lua, &value))).collect()
}

/// Such as `function 'draw'`.
pub fn describe(lua: &Lua, frame: &mut RawFrame) -> String {
    if frame.line_defined() == 0 {
        return "main chunk".into();
    }
    // The engine calls `draw` and its kin from native code, where they have no name but their global's.
    let name = frame.name().or_else(|| {
        let function = frame.function(lua);
        let globals = lua.globals();
        let holders = globals.pairs::<Value, Value>().flatten().filter(|(_, value)| *value == function);
        holders.filter_map(|(name, _)| Some(name.as_string()?.to_string_lossy())).min()
    });
    name.map_or_else(|| format!("the function at line {}", frame.line_defined()), |name| format!("function '{name}'"))
}
