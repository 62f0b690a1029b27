//! One Lua state and everything that its bindings can reach.

use std::any::{Any, TypeId};
use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLua, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value};

use super::budget::Budget;
use super::loader::Loader;
use super::vm::Caller;
use super::{Api, Charge, Output, Result, Watchdog, raw, report, sandbox};
use crate::engine::error::ScriptError;
use crate::engine::input::Event;
use crate::engine::project::{Files, GamePath, Project};
use crate::engine::time_zone::TimeZone;

/// The stack for a thread that runs a game. Lua's C calls nest 200 deep, more than some main threads have room for.
pub const GAME_STACK: usize = 64 << 20;

/// What the game is being run for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Develop,
    Test,
    Shipped,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub mode: Mode,
    pub seed: i64,
    /// What `os.time` gives before the first frame.
    pub date: i64,
    /// `WIDTH` and `HEIGHT`.
    pub size: (u32, u32),
    /// Whether the code is loaded so that it can be reloaded.
    pub reloadable: bool,
    /// Whether someone is there to hear sound. Nothing that a script can see may depend on it.
    pub has_window: bool,
}

/// When the engine calls an area of the API. `setup` has a start and an end, as a frame does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    /// The clock has moved on, and no Lua has run yet.
    FrameStart,
    /// Input has been delivered, and `draw` is next. May call the game.
    Update,
    /// `draw` has returned or failed.
    FrameEnd,
    /// A reload has begun: files may have come or gone, so forget what names were found to mean.
    Reload,
    /// A reload has applied its code, and the game's `reloaded` is next.
    Reloaded,
    /// The window has paused the game, or is about to step it again.
    Pause,
    Resume,
}

type TimedHook = Rc<dyn Fn(&Rc<Runtime>) -> Result<()>>;
type EventHook = Rc<dyn Fn(&Rc<Runtime>, &Event) -> Result<()>>;
type FileHook = Rc<dyn Fn(&Rc<Runtime>, &GamePath) -> Result<bool>>;

/// What the areas of the API have registered.
#[derive(Default)]
pub(super) struct Hooks {
    pub timed: Vec<(Hook, TimedHook)>,
    pub events: Vec<EventHook>,
    pub files: Vec<FileHook>,
    /// Each class's name, metatable and getters.
    pub classes: Vec<(&'static str, Table, Vec<&'static [u8]>)>,
}

pub struct Runtime {
    pub files: Files,
    pub output: Rc<Output>,
    pub watchdog: Watchdog,
    pub loader: Loader,
    pub time_zone: RefCell<TimeZone>,
    settings: Cell<Settings>,
    /// Calls of `draw` begun so far.
    frame: Cell<u64>,
    /// Each area's state. Slots are filled in order and never move, so that borrowing one borrows no other.
    states: [OnceCell<(TypeId, Box<dyn Any>)>; 32],
    builtins: RefCell<Table>,
    index: Function,
    handler: OnceCell<Function>,
    /// What the handler made of the error that is unwinding.
    reported: Cell<Option<ScriptError>>,
    /// The report of an error that a binding has passed on as text.
    pub(super) passed_on: Cell<Option<ScriptError>>,
    pub(super) caller: Caller,
    pub(super) binding_metatable: Table,
    pub(super) hooks: RefCell<Hooks>,
    pub(super) budget: Budget,
    pub lua: Lua,
}

impl Runtime {
    /// A state with the standard libraries and no API.
    pub fn new(files: Files, settings: Settings, output: Rc<Output>, watchdog: Watchdog) -> Result<Rc<Runtime>> {
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::default())?;
        let builtins = sandbox::reset_globals(&lua)?;
        let runtime = Rc::new(Runtime {
            budget: Budget::new(files.project().config.memory_mb),
            loader: Loader::new(settings.reloadable),
            files,
            output,
            watchdog,
            time_zone: RefCell::default(),
            settings: Cell::new(settings),
            frame: Cell::new(0),
            states: Default::default(),
            index: lua
                .load("local holder, key = ... return holder[key]")
                .set_name(format!("={}index", raw::ENGINE_CHUNK))
                .into_function()?,
            builtins: RefCell::new(builtins),
            handler: OnceCell::new(),
            reported: Cell::new(None),
            passed_on: Cell::new(None),
            // SAFETY: only this runtime uses it, and owns the state.
            caller: unsafe { Caller::of(&lua) },
            binding_metatable: lua.create_table_from([("__gc", raw::object_finaliser(&lua)?)])?,
            hooks: RefCell::default(),
            lua,
        });
        // SAFETY: `drop` detaches, and the state closes after it.
        unsafe { runtime.watchdog.attach(&runtime.lua) };
        runtime.budget.limit_lua(&runtime.lua);
        let handler = Api::new(&runtime).native("error", |call| {
            let runtime = call.runtime;
            let error = runtime.with_headroom(|| report::on_error(runtime, call.stack, &call.value(1)));
            runtime.reported.set(Some(error));
            Ok(true)
        })?;
        runtime.handler.get_or_init(|| handler);
        Ok(runtime)
    }

    /// Goes back to the standard libraries and no API, in the same state.
    pub fn reset(&self, settings: Settings) -> Result<()> {
        self.settings.set(settings);
        self.frame.set(0);
        self.hooks.take();
        self.builtins.replace(sandbox::reset_globals(&self.lua)?);
        Ok(())
    }

    pub fn settings(&self) -> Settings {
        self.settings.get()
    }

    pub fn project(&self) -> &Project {
        self.files.project()
    }

    /// The number of the frame that is running or last ran, from 1. It is 0 during `setup`.
    pub fn frame(&self) -> u64 {
        self.frame.get()
    }

    pub fn advance_clock(&self) {
        self.frame.set(self.frame.get() + 1);
        self.budget.begin_frame(&self.lua);
    }

    /// Gives the next frame some memory to spare.
    pub fn forgive_next_frame(&self) {
        self.budget.forgive_next_frame();
    }

    pub fn delta_time(&self) -> f64 {
        1.0 / f64::from(self.project().config.fps)
    }

    pub fn elapsed_time(&self) -> f64 {
        self.frame.get() as f64 / f64::from(self.project().config.fps)
    }

    /// The standard libraries and the API as they were before the game could change them.
    pub fn builtins(&self) -> Table {
        self.builtins.borrow().clone()
    }

    /// # Panics
    /// If no area has set a `T`, or it is already borrowed.
    #[inline]
    pub fn state<T: 'static>(&self) -> RefMut<'_, T> {
        self.find_state().expect("the area has set its state").borrow_mut()
    }

    #[inline]
    fn find_state<T: 'static>(&self) -> Option<&RefCell<T>> {
        self.states.iter().map_while(OnceCell::get).find(|(id, _)| *id == TypeId::of::<T>())?.1.downcast_ref()
    }

    pub(super) fn set_state<T: 'static>(&self, state: T) {
        if let Some(existing) = self.find_state() {
            existing.replace(state);
        } else {
            let free = self.states.iter().find(|slot| slot.get().is_none()).expect("there is a slot for every area");
            free.get_or_init(|| (TypeId::of::<T>(), Box::new(RefCell::new(state))));
        }
    }

    /// Counts native memory against `memory_mb` for as long as the [`Charge`] is kept. Call it before allocating.
    /// It may collect garbage, and so drop other objects.
    pub fn charge(&self, bytes: usize) -> Result<Charge> {
        self.budget.charge(&self.lua, bytes)
    }

    /// Runs the engine's own work with some memory to spare.
    pub fn with_headroom<T>(&self, work: impl FnOnce() -> T) -> T {
        self.budget.with_headroom(&self.lua, work)
    }

    /// Writes to the game's standard output.
    pub fn print(&self, bytes: &[u8]) {
        self.watchdog.excuse(|| self.output.print(bytes));
    }

    /// Tells the author something, once.
    pub fn warn(&self, message: &str) {
        self.watchdog.excuse(|| self.output.warn(message));
    }

    /// Calls Lua, reporting any error with its traceback and locals. No area's state may be borrowed meanwhile.
    pub fn call<R: FromLuaMulti>(&self, callee: impl IntoLua, arguments: impl IntoLuaMulti) -> Result<R> {
        let (lua, handler) = (&self.lua, self.handler.get().expect("the handler is made with the runtime"));
        let outcome = callee.into_lua(lua).and_then(|callee| {
            raw::protected_call(lua, &self.caller, handler, &callee, &arguments.into_lua_multi(lua)?)
        });
        let text = match outcome {
            Ok((true, results)) => return Ok(R::from_lua_multi(results, &self.lua)?),
            Ok((false, results)) => match (results.front(), self.reported.take()) {
                (Some(Value::Boolean(true)), Some(error)) => return Err(error.into()),
                // Lua calls no handler when it is out of memory, or of stack for the handler.
                (value, _) => value.and_then(|value| value.to_string().ok()).unwrap_or_default(),
            },
            Err(error) => super::Fault::from(error).to_string(),
        };
        Err(report::explain_limits(self, report::from_text(&text, &[])).into())
    }

    /// `holder[key]`, which may run a metamethod, and so has the terms of [`Runtime::call`].
    pub fn index(&self, holder: impl IntoLua, key: &str) -> Result<Value> {
        self.call(&self.index, (holder, key))
    }

    /// Lua's `tostring`, with the terms of [`Runtime::call`].
    pub fn tostring(&self, value: &Value) -> Result<String> {
        let text: mlua::LuaString = self.call(self.builtins().raw_get::<Function>("tostring")?, value)?;
        Ok(text.to_string_lossy())
    }

    /// Calls the game's global of this name, if it has one now.
    pub fn callback(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<()> {
        match self.lua.globals().raw_get(name)? {
            Value::Function(function) => self.call(function, arguments),
            // A game may use a callback's name, such as `touched` or `keyboard`, for a variable of its own.
            other if other.is_nil() || name != "draw" => Ok(()),
            other => Err(super::Fault::plain(format!(
                "draw must be a function, got {}",
                super::bind::type_name(&self.lua, &other)
            ))),
        }
    }

    pub fn run_hooks(self: &Rc<Self>, hook: Hook) -> Result<()> {
        let next = |index: usize| self.hooks.borrow().timed.get(index).cloned();
        (0..).map_while(next).filter(|(when, _)| *when == hook).try_for_each(|(_, action)| action(self))
    }

    pub fn deliver(self: &Rc<Self>, event: &Event) -> Result<()> {
        let next = |index: usize| self.hooks.borrow().events.get(index).cloned();
        (0..).map_while(next).try_for_each(|action| action(self, event))
    }

    /// Whether any area used the changed file.
    pub fn file_changed(self: &Rc<Self>, path: &GamePath) -> Result<bool> {
        let next = |index: usize| self.hooks.borrow().files.get(index).cloned();
        (0..).map_while(next).try_fold(false, |used, action| Ok(action(self, path)? || used))
    }

    /// Each class's name, with the names of its methods and fields.
    #[cfg(test)]
    pub fn classes(&self) -> Vec<(&'static str, Vec<String>)> {
        let members = |(name, metatable, getters): &(&'static str, Table, Vec<&[u8]>)| {
            let methods = metatable.pairs::<String, Value>().flatten().map(|(method, _)| method);
            (*name, methods.chain(getters.iter().map(|getter| String::from_utf8_lossy(getter).into())).collect())
        };
        self.hooks.borrow().classes.iter().map(members).collect()
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.watchdog.detach();
    }
}
