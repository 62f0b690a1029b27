//! The variables that a console's line sees besides the globals: each file's locals, and after an error those of the
//! function that failed. A line shares them as a closure would.

use std::collections::BTreeMap;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::api::Api;
use crate::engine::api::input::Turn;
use crate::engine::game::Game;
use crate::engine::lexer;
use crate::engine::script::probe::Probe;
use crate::engine::script::{Fault, Hook, Mode, Result, Stack, strict};
use crate::tools::heap::{self, Heap, Kind, Raw};
use crate::tools::reload::file_locals;

/// The registry's name for what this frame's errors have left, by their places: each a function, then its locals' names
/// and values.
const FAILED: &str = "failed functions";
/// And for the cells of the one that the game is stopped on, by name.
const SCOPE: &str = "failed scope";

pub fn install(api: &Api) -> Result<()> {
    if api.runtime.settings().mode == Mode::Develop {
        api.on(Hook::FrameStart, |it| Ok([FAILED, SCOPE].into_iter().try_for_each(|name| forget(&it.lua, name))?));
    }
    Ok(())
}

fn forget(lua: &Lua, name: &str) -> mlua::Result<()> {
    if lua.named_registry_value::<Value>(name)?.is_nil() { Ok(()) } else { lua.unset_named_registry_value(name) }
}

/// Keeps the locals of each function that fails.
pub struct Witness;

impl Probe for Witness {
    fn failed(&self, lua: &Lua, stack: Stack, _: &str) {
        let Some((place, mut frame)) = stack.frames().find_map(|frame| Some((frame.place()?, frame))) else { return };
        let mut keep = || {
            let failed = lua.named_registry_value::<Option<Table>>(FAILED)?.map_or_else(|| lua.create_table(), Ok)?;
            let entry = lua.create_sequence_from([frame.function(lua)])?;
            for (number, (name, value)) in (1..).zip(frame.locals(lua).into_iter().filter(|it| !it.0.starts_with('(')))
            {
                entry.raw_set(2 * number, name).and_then(|()| entry.raw_set(2 * number + 1, value))?;
            }
            failed.raw_set(format!("{}:{}", place.file, place.line), entry)?;
            lua.set_named_registry_value(FAILED, failed)
        };
        // A game that is out of memory has no locals to show.
        let _ = place.is_file.then(&mut keep);
    }
}

/// The cells of the function that the game is stopped in, by name, or nil.
fn failed_scope<'h>(heap: &Heap<'h>, game: &Game) -> Raw<'h> {
    let (registry, frame) = (heap.registry(), game.error().and_then(|error| error.traceback.first()));
    let entry =
        frame.map_or(Raw::NIL, |it| heap.field(heap.field(registry, FAILED), format!("{}:{}", it.file, it.line)));
    let part = |index: usize| heap.get(entry, Raw::integer(index));
    if heap.field(registry, SCOPE).is_nil() && part(1).kind() == Kind::Closure {
        let scope = heap.new_table(0, 0);
        for (index, (name, _)) in
            heap.upvalues(heap.code(part(1))).into_iter().enumerate().filter(|it| it.1.0 != b"_ENV")
        {
            heap.set(scope, heap.string(name), heap.part(part(1), index));
        }
        for (name, value) in (1..).map_while(|number| Some((part(2 * number).found()?, part(2 * number + 1)))) {
            heap.set(scope, name, heap.new_cell(value));
        }
        heap.set(registry, heap.string(SCOPE), scope);
    }
    heap.field(registry, SCOPE)
}

/// Where a name is looked for.
struct Scopes<'a, 'h> {
    heap: &'a Heap<'h>,
    failed: Raw<'h>,
    globals: Raw<'h>,
    files: BTreeMap<String, FxHashMap<&'h [u8], Raw<'h>>>,
    chosen: Option<&'a str>,
    entry_file: String,
}

impl<'a, 'h> Scopes<'a, 'h> {
    fn of(heap: &'a Heap<'h>, game: &Game, chosen: Option<&'a str>) -> Self {
        let mut files = file_locals(heap);
        files.retain(|file, _| chosen == Some(file) || strict::is_game_code(file));
        let globals = heap.raw(&Value::Table(heap.runtime.lua.globals()));
        let (failed, entry_file) = (failed_scope(heap, game), game.project.entry_file().to_string());
        Scopes { heap, failed, globals, files, chosen, entry_file }
    }

    /// The cell that a name means, if it is no global. The error lists the files that could be meant.
    fn find(&self, name: &[u8]) -> Result<Option<Raw<'h>>, Vec<&str>> {
        let holders: Vec<_> =
            self.files.iter().filter_map(|(file, cells)| Some((file.as_str(), *cells.get(name)?))).collect();
        let in_file = |wanted: &str| holders.iter().find(|(file, _)| *file == wanted).map(|(_, cell)| *cell);
        let near = self.heap.field(self.failed, name).found().or(self.chosen.and_then(in_file));
        if near.is_some() || !self.heap.field(self.globals, name).is_nil() {
            return Ok(near);
        }
        // A module is one table, whichever file's name for it is taken.
        let value = |cell: Raw<'h>| Some(self.heap.part(cell, 0)).filter(|value| value.kind() > Kind::String);
        let is_one = holders.array_windows().all(|[a, b]| value(a.1).is_some() && value(a.1) == value(b.1));
        match in_file(&self.entry_file) {
            None if !is_one => Err(holders.iter().map(|(file, _)| *file).collect()),
            found => Ok(found.or(holders.first().map(|(_, cell)| *cell))),
        }
    }
}

/// Compiles a line as expressions, or else as statements. `file` has the first claim on a name.
pub fn compile(game: &Game, code: &str, file: Option<&str>) -> Result<Function> {
    let (runtime, plain) = (game.runtime(), game.compile(code)?);
    let names = lexer::tokens(code.as_bytes()).filter(|token| token.kind == lexer::Kind::Name);
    let mut names: Vec<&str> = names.map(|token| &code[token.bytes()]).filter(|name| *name != "_ENV").collect();
    names.sort_unstable();
    names.dedup();
    Heap::still(runtime, |heap| {
        let scopes = Scopes::of(heap, game, file);
        names.retain(|name| scopes.find(name.as_bytes()) != Ok(None));
        let wrap = |start: &str| {
            let text = format!("local {}; return function(...) {start}{code}\nend", names.join(","));
            runtime.lua.load(text).set_name("=console").set_mode(ChunkMode::Text).into_function()
        };
        let Ok(maker) = wrap("return ").or_else(|_| wrap("")) else { return Ok(plain) };
        let maker = heap.raw(&Value::Function(maker));
        let inner = heap.part(heap.code(maker), 0);
        let (closure, upvalues) = (heap.new_closure(inner), heap.upvalues(inner));
        if upvalues.iter().all(|(name, _)| *name == b"_ENV") {
            return Ok(plain);
        }
        for (index, (name, _)) in upvalues.into_iter().enumerate() {
            let cell = if name == b"_ENV" { Ok(None) } else { scopes.find(name) };
            let cell = cell.map_err(|files| {
                let (name, first) = (String::from_utf8_lossy(name), files[0]);
                Fault::plain(format!(
                    "'{name}' is a local of {}: choose one, as with :file {first}",
                    files.join(" and of ")
                ))
            })?;
            heap.set_part(closure, index, cell.unwrap_or(heap.part(maker, 0)));
        }
        Ok(heap.value(closure).as_function().expect("it is a closure").clone())
    })
}

/// Whether a line names a variable of the function that the game is stopped in.
pub fn needs_failed_scope(game: &Game, code: &str) -> bool {
    Heap::still(game.runtime(), |heap| {
        let scope = failed_scope(heap, game);
        lexer::tokens(code.as_bytes()).any(|token| !heap.field(scope, &code.as_bytes()[token.bytes()]).is_nil())
    })
}

/// For a game that has gone back to before some frames that failed: gives it the failing function's variables again, but
/// for the objects that those frames made. They are run once more, to learn where the others are.
pub fn recall_failed_scope(game: &mut Game, failed: &[Turn]) {
    let has_it = Heap::still(game.runtime(), |heap| !heap.field(heap.registry(), SCOPE).is_nil());
    // With no garbage, an address that is in use both before and after is that of one object.
    if has_it || heap::collect_garbage(game.runtime()).is_err() {
        return;
    }
    let before = game.snapshot();
    failed.iter().for_each(|turn| drop(game.repeat_frame(turn.clone())));
    let variables: Vec<_> = Heap::still(game.runtime(), |heap| {
        let describe = |(name, cell)| {
            let value = heap.part(cell, 0);
            let text = (value.kind() == Kind::String).then(|| heap.bytes(value).to_vec());
            (heap.bytes(name).to_vec(), Raw::bits(cell), (value.kind(), value.bits()), text)
        };
        heap.pairs(failed_scope(heap, game)).into_iter().map(describe).collect()
    });
    game.restore(&before).expect("the snapshot is this game's");
    Heap::still(game.runtime(), |heap| {
        let wanted: FxHashSet<u64> = variables.iter().flat_map(|(_, cell, (_, value), _)| [*cell, *value]).collect();
        let kinds = [Kind::Table, Kind::Closure, Kind::CClosure, Kind::Userdata, Kind::Thread, Kind::Cell];
        let found = heap.all(&kinds).filter(|object| wanted.contains(&object.bits()));
        let (found, scope): (FxHashMap<_, _>, _) =
            (found.map(|object| ((object.kind(), object.bits()), object)).collect(), heap.new_table(0, 0));
        for (name, cell, (kind, bits), text) in variables {
            let value = match text {
                Some(text) => heap.string(text),
                None if kind < Kind::String => Raw::plain(kind, bits),
                None => found.get(&(kind, bits)).copied().unwrap_or(Raw::NIL),
            };
            let cell = found.get(&(Kind::Cell, cell)).copied().unwrap_or_else(|| heap.new_cell(value));
            heap.set(scope, heap.string(name), cell);
        }
        heap.set(heap.registry(), heap.string(SCOPE), scope);
    });
}

/// The locals that a line could name, with their values, in a table that inherits the globals.
pub fn visible(game: &Game, file: Option<&str>) -> Table {
    Heap::still(game.runtime(), |heap| {
        let (scopes, table) = (Scopes::of(heap, game, file), heap.new_table(0, 0));
        let failed = scopes.failed.found().map(|scope| heap.pairs(scope)).unwrap_or_default();
        let names = scopes.files.values().flat_map(|cells| cells.keys().copied());
        for name in names.chain(failed.into_iter().map(|(name, _)| heap.bytes(name))) {
            if let Ok(Some(cell)) = scopes.find(name) {
                heap.set(table, heap.string(name), heap.part(cell, 0).found().unwrap_or(Raw::integer(0)));
            }
        }
        heap.set_metatable(table, heap.new_table(0, 1));
        heap.set(heap.metatable(table), heap.string("__index"), scopes.globals);
        heap.value(table).as_table().expect("it is a table").clone()
    })
}

/// The files that have locals for a console to see.
pub fn files(game: &Game) -> Vec<String> {
    Heap::still(game.runtime(), |heap| file_locals(heap).into_keys().collect())
}
