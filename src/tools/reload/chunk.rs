//! A chunk that the game has run: the source that it now follows, and what its run recorded.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Result, Table, Value, WeakLua};

use super::syntax::emit::{Emitted, Id, Ids};
use super::syntax::pairing::{Pairing, deleted};
use super::syntax::{ENV, Outline, Path};
use crate::engine::script::loader::Source;
use crate::tools::heap::Body;

/// The registry's name for what `recorder.lua` returns. A snapshot needs every Lua value to be in Lua, so the rest of
/// the reloader's hang from that.
const LUA_SIDE: &str = "sconce.reload";

fn lua_side(lua: &WeakLua) -> Result<Table> {
    lua.upgrade().named_registry_value(LUA_SIDE)
}

/// `recorder.lua`, and the source of ids.
#[derive(Clone)]
pub struct Kit {
    lua: WeakLua,
    last_id: Cell<Id>,
}

impl Kit {
    /// `note` is [`super::journal::note`] for Lua.
    pub fn new(lua: &Lua, note: Function) -> Result<Self> {
        let lua_side: Table = lua.load(include_str!("recorder.lua")).set_name("=[sconce] reload").call(note)?;
        lua.set_named_registry_value(LUA_SIDE, lua_side)?;
        Ok(Self { lua: lua.weak(), last_id: Cell::new(0) })
    }

    pub fn lua_side(&self) -> Result<Table> {
        lua_side(&self.lua)
    }

    pub fn function(&self, name: &str) -> Result<Function> {
        self.lua_side()?.raw_get(name)
    }

    fn new_id(&self) -> Id {
        self.last_id.set(self.last_id.get().checked_add(1).unwrap_or(1));
        self.last_id.get()
    }

    /// Ids for the elements of a list, kept from their counterparts where they have any.
    fn ids(&self, old: &[Id], counterparts: impl Iterator<Item = Option<usize>>) -> Vec<Id> {
        counterparts.map(|counterpart| counterpart.map_or_else(|| self.new_id(), |index| old[index])).collect()
    }
}

pub fn compile_plain(lua: &Lua, name: &str, text: &[u8]) -> Result<Function> {
    lua.load(text).set_name(format!("@{name}")).set_mode(ChunkMode::Text).into_function()
}

#[derive(Clone)]
pub struct Chunk {
    /// Counts from 0 in the order of loading.
    pub serial: usize,
    pub id: String,
    pub name: String,
    lua: WeakLua,
    state: RefCell<State>,
}

#[derive(Clone)]
enum State {
    Followed(Rc<Version>),
    /// Lua compiles this text but not what is emitted for it, so edits need a restart.
    Plain(Vec<u8>),
}

pub struct Version {
    pub outline: Rc<Outline>,
    pub ids: Ids,
    /// For each variable that several statements give a value, those statements.
    pub reused: HashMap<Path, Vec<usize>>,
    /// The ids of deleted functions by name, so that one that is put back is again the one that callbacks hold.
    retired: HashMap<String, Id>,
}

impl Chunk {
    /// Compiles a chunk for a first run. `outline` is that of the source, if it has one.
    pub fn new(lua: &Lua, kit: &Kit, source: &Source, outline: Option<Rc<Outline>>) -> Result<(Self, Function)> {
        let (lua_side, recorder) = (kit.lua_side()?, kit.function("recorder")?.call::<Table>(())?);
        let serial: usize = lua_side.raw_get("chunkCount")?;
        lua_side.raw_set("chunkCount", serial + 1)?;
        lua_side.raw_get::<Table>("recorders")?.raw_set(serial, recorder)?;
        let chunk = Self {
            serial,
            id: source.id.clone(),
            name: source.name.clone(),
            lua: lua.weak(),
            state: RefCell::new(State::Plain(source.text.clone())),
        };
        let version = outline.map(|outline| {
            let fresh = |count| (0..count).map(|_| kit.new_id()).collect();
            let ids = Ids {
                statements: fresh(outline.statements.len()),
                locals: fresh(outline.locals.len()),
                tables: fresh(outline.tables.len()),
                functions: fresh(outline.functions.len()),
            };
            chunk.records("cells")?.raw_set(ids.locals[ENV], kit.function("cell")?.call::<Function>(lua.globals())?)?;
            chunk.version(lua, kit, outline, ids, HashMap::new())
        });
        let Some(Ok(version)) = version else {
            return Ok((chunk, compile_plain(lua, &source.name, &source.text)?));
        };
        let function = chunk.revised_body()?.function().clone();
        chunk.follow(Rc::new(version), true)?;
        Ok((chunk, function))
    }

    /// What its run has recorded.
    pub fn recorder(&self) -> Result<Table> {
        lua_side(&self.lua)?.raw_get::<Table>("recorders")?.raw_get(self.serial)
    }

    /// For a chunk that no longer follows its edits.
    pub fn drop_recorder(&self) -> Result<()> {
        lua_side(&self.lua)?.raw_get::<Table>("recorders")?.raw_set(self.serial, Value::Nil)
    }

    /// The code of the version that was compiled last.
    pub fn revised_body(&self) -> Result<Body> {
        self.recorder()?.raw_get("revised").map(Body::of)
    }

    /// The body of a version is kept while it is followed, since its functions are marked when they run.
    pub fn follow(&self, version: Rc<Version>, is_revised: bool) -> Result<()> {
        let recorder = self.recorder()?;
        if is_revised {
            recorder.raw_set("body", recorder.raw_get::<Value>("revised")?)?;
        }
        self.state.replace(State::Followed(version));
        recorder.raw_set("revised", Value::Nil)
    }

    pub fn current(&self) -> Option<Rc<Version>> {
        if let State::Followed(version) = &*self.state.borrow() { Some(version.clone()) } else { None }
    }

    pub fn has_text(&self, text: &[u8]) -> bool {
        match &*self.state.borrow() {
            State::Followed(version) => version.outline.text == text,
            State::Plain(plain) => plain == text,
        }
    }

    /// Compiles the version that follows `old`, and changes nothing in the game.
    pub fn revise(&self, lua: &Lua, kit: &Kit, old: &Version, new: Rc<Outline>, pairing: &Pairing) -> Result<Version> {
        let mut ids = Ids {
            statements: kit.ids(&old.ids.statements, pairing.statements.iter().map(|found| Some((*found)?.old))),
            locals: kit.ids(&old.ids.locals, pairing.locals.iter().copied()),
            tables: kit.ids(&old.ids.tables, pairing.tables.iter().map(|found| Some(found.as_ref()?.old))),
            functions: kit.ids(&old.ids.functions, pairing.functions.iter().copied()),
        };
        let outermost_name = |outline: &Outline, function: usize| {
            outline.functions[function].parent.is_none().then(|| outline.function_name(function))?
        };
        let mut retired = old.retired.clone();
        for function in (0..new.functions.len()).filter(|function| pairing.functions[*function].is_none()) {
            if let Some(id) = outermost_name(&new, function).and_then(|name| retired.remove(&name)) {
                ids.functions[function] = id;
            }
        }
        for function in deleted(old.ids.functions.len(), pairing.functions.iter().flatten().copied()) {
            retired.extend(outermost_name(&old.outline, function).map(|name| (name, old.ids.functions[function])));
        }
        self.version(lua, kit, new, ids, retired)
    }

    fn version(
        &self,
        lua: &Lua,
        kit: &Kit,
        outline: Rc<Outline>,
        ids: Ids,
        retired: HashMap<String, Id>,
    ) -> Result<Version> {
        if outline.has_constants() {
            compile_plain(lua, &self.name, &outline.text)?;
        }
        let scope = lua.create_table_from([("_ENV", self.cell(kit, ids.locals[ENV])?)])?;
        let body = self.compile(lua, kit, &outline.emit_file(&ids), &scope)?;
        self.recorder()?.raw_set("revised", body.function())?;
        let reused = outline.reused_variables();
        Ok(Version { outline, ids, reused, retired })
    }

    /// Compiles emitted text, with its variables joined to the cells in `scope`.
    pub fn compile(&self, lua: &Lua, kit: &Kit, emitted: &Emitted, scope: &Table) -> Result<Body> {
        scope.raw_set(emitted.recorder.as_str(), kit.function("cell")?.call::<Function>(self.recorder()?)?)?;
        Body::new(lua, &compile_plain(lua, &self.name, &emitted.text)?, &emitted.functions, scope)
    }

    /// One of the recorder's tables, which are indexed by id.
    pub fn records(&self, kind: &str) -> Result<Table> {
        self.recorder()?.raw_get(kind)
    }

    /// The cell of a file-level local. One whose declaration has not run gets an empty cell.
    pub fn cell(&self, kit: &Kit, local: Id) -> Result<Function> {
        let cells = self.records("cells")?;
        if let Some(cell) = cells.raw_get(local)? {
            return Ok(cell);
        }
        let cell: Function = kit.function("cell")?.call(())?;
        cells.raw_set(local, &cell)?;
        Ok(cell)
    }

    /// Drops what was recorded for the parts of `gone` that `kept` does not have.
    pub fn forget(&self, gone: &Ids, kept: &Ids) -> Result<()> {
        for (kind, gone, kept) in [
            ("cells", &gone.locals, &kept.locals),
            ("builds", &gone.tables, &kept.tables),
            ("values", &gone.statements, &kept.statements),
            ("finished", &gone.statements, &kept.statements),
        ] {
            let (records, kept) = (self.records(kind)?, kept.iter().collect::<HashSet<_>>());
            gone.iter().filter(|id| !kept.contains(id)).try_for_each(|id| records.raw_set(*id, Value::Nil))?;
        }
        Ok(())
    }
}
