//! The safe face of `heap.c`, which changes live closures and walks Lua's heap.
//!
//! The C functions trust their arguments' types. They are reached only through here, and no game can see them.

use std::ffi::c_int;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Result, Table, Value, lua_CFunction, lua_State};

/// The number that the reloader has given a function in the source.
pub type Id = u32;

unsafe extern "C-unwind" {
    fn sconce_heap_adopt(state: *mut lua_State) -> c_int;
    fn sconce_heap_tag(state: *mut lua_State) -> c_int;
    fn sconce_heap_assign(state: *mut lua_State) -> c_int;
    fn sconce_heap_models(state: *mut lua_State) -> c_int;
    fn sconce_heap_plan(state: *mut lua_State) -> c_int;
    fn sconce_heap_exchange(state: *mut lua_State) -> c_int;
    fn sconce_heap_discard(state: *mut lua_State) -> c_int;
    fn sconce_heap_redirect(state: *mut lua_State) -> c_int;
    fn sconce_heap_threshold(state: *mut lua_State) -> c_int;
    fn sconce_heap_setthreshold(state: *mut lua_State) -> c_int;
    fn sconce_heap_endstart(state: *mut lua_State) -> c_int;
    fn sconce_heap_ranonlyatstart(state: *mut lua_State) -> c_int;
    fn sconce_heap_hasrun(state: *mut lua_State) -> c_int;
    fn sconce_heap_subclasses(state: *mut lua_State) -> c_int;
}

fn wrap(lua: &Lua, function: lua_CFunction) -> Result<Function> {
    // SAFETY: each function of heap.c keeps to Lua's protocol, given the arguments that its caller below passes.
    unsafe { lua.create_c_function(function) }
}

fn call<R: FromLuaMulti>(lua: &Lua, function: lua_CFunction, arguments: impl IntoLuaMulti) -> Result<R> {
    wrap(lua, function)?.call(arguments)
}

/// A function compiled from emitted text, whose inner functions carry their ids.
#[derive(Clone)]
pub struct Body(Function);

impl Body {
    /// Runs `outer`, which only returns a Lua function, and joins that function's upvalues to a scope: a table of cells
    /// by name. A cell is a Lua closure that returns the variable that it holds.
    pub fn new(lua: &Lua, outer: &Function, functions: &[Id], scope: &Table) -> Result<Self> {
        let body: Function = outer.call(())?;
        call::<()>(lua, sconce_heap_adopt, (&body, lua.create_sequence_from(functions.iter().copied())?, scope))?;
        Ok(Self(body))
    }

    /// One that [`Body::function`] has given.
    pub fn of(function: Function) -> Self {
        Self(function)
    }

    pub fn function(&self) -> &Function {
        &self.0
    }
}

/// Why closures of a function keep their old code.
pub enum Obstacle {
    /// A coroutine is part-way through it, at this line of the old source.
    Suspended(i64),
    /// The new code needs this local of an enclosing function.
    Uncaptured(String),
    Removed,
}

/// The new code of some functions, and the live closures that are to have it.
pub struct Swap<'a> {
    lua: &'a Lua,
    /// By id: a closure of the new code that lacks some upvalues and must never be called, or `false` if removed.
    models: Table,
    closures: Table,
    /// What each of `closures` is to become. After an exchange, what it was.
    others: Table,
}

impl<'a> Swap<'a> {
    pub fn new(lua: &'a Lua) -> Result<Self> {
        Ok(Self { lua, models: lua.create_table()?, closures: lua.create_table()?, others: lua.create_table()? })
    }

    /// Adds a file's functions. `scopes` has, by id, the scope of each outermost one.
    pub fn add(&self, body: &Body, scopes: &Table) -> Result<()> {
        call(self.lua, sconce_heap_models, (&body.0, scopes, &self.models))
    }

    pub fn add_removed(&self, function: Id) -> Result<()> {
        self.models.raw_set(function, false)
    }

    /// Finds the closures to change, and says which cannot be. `file_cells` lists the cells of file-level locals.
    pub fn plan(&mut self, file_cells: &Table) -> Result<Vec<(Id, Obstacle)>> {
        let obstacles: Table;
        (self.closures, self.others, obstacles) = call(self.lua, sconce_heap_plan, (&self.models, file_cells))?;
        let describe = |(function, why): (Id, Value)| match why {
            Value::Integer(line) => (function, Obstacle::Suspended(line)),
            Value::String(name) => (function, Obstacle::Uncaptured(name.to_string_lossy())),
            _ => (function, Obstacle::Removed),
        };
        obstacles.pairs().map(|pair| pair.map(describe)).collect()
    }

    /// Lets go of the closures that `plan` found, some of which may be garbage.
    pub fn drop_plan(&mut self) -> Result<()> {
        self.closures.clear()?;
        self.others.clear()
    }

    /// Gives the closures their new code, or does nothing if it fails. A second call undoes the first.
    pub fn exchange(&self) -> Result<()> {
        call(self.lua, sconce_heap_exchange, (&self.closures, &self.others))
    }

    /// Known once `plan` has run.
    pub fn ran_only_at_start(&self, function: Id) -> Result<bool> {
        match self.models.raw_get(function)? {
            Value::Function(model) => call(self.lua, sconce_heap_ranonlyatstart, model),
            _ => Ok(false),
        }
    }
}

impl Drop for Swap<'_> {
    /// Until they are collected, the next reload would take these for live closures and make more of them.
    fn drop(&mut self) {
        for closures in [&self.models, &self.others] {
            let _ = call::<()>(self.lua, sconce_heap_discard, closures);
        }
    }
}

/// Keeps finalisers from running part-way through a reload, and the garbage that a walk finds from being kept alive.
/// Afterwards the collector makes up for what was allocated in between.
pub struct PausedCollector<'a> {
    lua: &'a Lua,
    /// `None` if the game had stopped it.
    threshold: Option<i64>,
}

impl<'a> PausedCollector<'a> {
    pub fn new(lua: &'a Lua) -> Result<Self> {
        let threshold = Some(call(lua, sconce_heap_threshold, ())?).filter(|_| lua.gc_is_running());
        lua.gc_stop();
        Ok(Self { lua, threshold })
    }
}

impl Drop for PausedCollector<'_> {
    fn drop(&mut self) {
        if let Some(threshold) = self.threshold {
            self.lua.gc_restart();
            let _ = call::<()>(self.lua, sconce_heap_setthreshold, threshold);
        }
    }
}

/// The id of the function that a value is a closure of, or 0.
pub fn function_id(lua: &Lua, value: &Value) -> Result<Id> {
    call(lua, sconce_heap_tag, value)
}

/// A Lua function of a cell and a value, which stores the value.
pub fn cell_setter(lua: &Lua) -> Result<Function> {
    wrap(lua, sconce_heap_assign)
}

/// Makes every variable and field that holds the first of a pair hold the second. That includes the caller's handles.
///
/// A pair is two tables, or two Lua functions of which the first is not being run. Any other is ignored.
pub fn redirect(lua: &Lua, pairs: impl IntoIterator<Item = [Value; 2]>) -> Result<()> {
    call(lua, sconce_heap_redirect, lua.create_sequence_from(pairs.into_iter().flatten())?)
}

/// From now on, a function that has run counts as having run only at the start, until it is next called.
pub fn end_start(lua: &Lua) -> Result<()> {
    call(lua, sconce_heap_endstart, ())
}

/// Whether any closure of a Lua function has been called.
pub fn has_run(lua: &Lua, function: &Function) -> Result<bool> {
    call(lua, sconce_heap_hasrun, function)
}

/// Every table whose `_base` is a table.
pub fn subclasses(lua: &Lua) -> Result<Vec<Table>> {
    call(lua, sconce_heap_subclasses, ())
}
