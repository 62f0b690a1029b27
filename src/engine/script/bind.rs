//! How an area of the API puts itself into a game.
//!
//! Each area has an `install(api: &Api)`, which runs when a game loads and again at each `play.start`:
//!
//! ```text
//! api.state(Counter::default());                       // this area's Rust state, fresh for each game
//! api.value("STEP", 1)?;                               // a global
//! api.function("counter.add", |call| {                 // a dotted name makes the table too
//!     call.state::<Counter>().total += call.number(1)?;
//!     Ok(())                                           // or anything that mlua converts, or a `Fast`
//! })?;
//! api.class::<Door>()?                                 // userdata: `runtime.userdata(door)` makes one
//!     .method("open", |call, door| Ok(door.open(call.truthy(2))))
//!     .getter("width", |_, door| Ok(door.width))
//!     .finish()?;
//! api.script("door.lua", include_str!("door.lua"), api.native("knock", |call| Ok(()))?)?;
//! api.on(Hook::FrameStart, |runtime| Ok(()));
//! ```
//!
//! `Counter` and `Door` must be listed in the [`World`]. A closure may capture plain data, but no Lua value and nothing
//! that changes, since snapshots share it.
//!
//! A binding fails by returning a [`super::Fault`], which any `String` converts to. It calls back into Lua through
//! [`Runtime::call`] or [`Runtime::index`] and nothing else, reads files through `call.runtime.files`, and asks for
//! memory that Lua cannot see with [`Runtime::reserve`].

use std::collections::HashMap;
use std::rc::Rc;

use mlua::{Function, IntoLua, IntoLuaMulti, Lua, Table, Value};

use super::loader::Compiler;
use super::raw::{self, Binding, ENGINE_CHUNK, Outcome};
use super::{Call, Fast, Fault, Held, Hook, Kind, Object, Result, Returns, Runtime, State, World};
use crate::engine::input::Event;
use crate::engine::project::GamePath;

pub struct Api<'a, W: World> {
    pub runtime: &'a Runtime<W>,
    pub lua: &'a Lua,
}

impl<'a, W: World> Api<'a, W> {
    pub fn new(runtime: &'a Runtime<W>) -> Self {
        Api { runtime, lua: &runtime.lua }
    }

    /// Sets this area's state, which [`Call::state`] and [`Runtime::state`] find by its type.
    pub fn state<T: State<W>>(&self, state: T) {
        self.runtime.set_state(state);
    }

    /// Sets a global, or with a dotted name a field of a global table.
    pub fn value(&self, name: &str, value: impl IntoLua) -> Result<()> {
        let value = value.into_lua(self.lua)?;
        let builtins = self.runtime.builtins()?;
        let Some((library, field)) = name.split_once('.') else {
            builtins.raw_set(name, &value)?;
            return Ok(self.lua.globals().raw_set(name, value)?);
        };
        if builtins.raw_get::<Value>(library)?.is_nil() {
            self.value(library, self.lua.create_table()?)?;
        }
        // The two differ for the standard libraries, of which the engine's Lua has its own copies.
        for holder in [builtins, self.lua.globals()] {
            holder.raw_get::<Table>(library)?.raw_set(field, &value)?;
        }
        Ok(())
    }

    pub fn function<R: Returns>(&self, name: &str, body: impl Fn(&Call<W>) -> Result<R> + 'static) -> Result<()> {
        self.value(name, self.native(name, body)?)
    }

    /// A function that is not put anywhere. `name` is what its errors call it.
    pub fn native<R: Returns>(&self, name: &str, body: impl Fn(&Call<W>) -> Result<R> + 'static) -> Result<Function> {
        self.bind(name, move |call| body(call)?.finish(call.lua, call.stack))
    }

    fn bind(&self, name: &str, body: impl Fn(&Call<W>) -> Result<Outcome> + 'static) -> Result<Function> {
        Ok(raw::create_function(self.runtime, Binding::new(name, body))?)
    }

    /// Runs a file of the engine's own Lua, which gets `arguments` as `...`, and gives what it returns.
    ///
    /// Its globals are the standard libraries and the API so far, untouched by the game, and a global that it sets
    /// becomes part of the API. `_G` is the game's own globals. It blames its caller with `error(message, 2)`, or with
    /// plain `error(message)`: reports never show the engine's frames.
    pub fn script(&self, name: &str, source: &str, arguments: impl IntoLuaMulti) -> Result<Value> {
        let export = self.native("export", |call| Api::new(call.runtime).value(&call.string(2)?, call.value(3)))?;
        let metatable = self.lua.create_table()?;
        metatable.raw_set("__index", self.runtime.builtins()?)?;
        metatable.raw_set("__newindex", export)?;
        let environment = self.lua.create_table()?;
        environment.set_metatable(Some(metatable))?;
        let chunk = self.lua.load(source).set_name(format!("={ENGINE_CHUNK}{name}")).set_environment(environment);
        self.runtime.call(&chunk.into_function()?, arguments)
    }

    /// Starts describing the userdata that holds a `T`.
    pub fn class<T: Object<W>>(&self) -> Result<Class<'_, W, T>> {
        let metatable = self.lua.create_table()?;
        metatable.raw_set("__name", T::NAME)?;
        metatable.raw_set("__gc", raw::object_finaliser::<W, T>(self.runtime)?)?;
        self.lua.set_named_registry_value(&raw::metatable_name(T::NAME), &metatable)?;
        let (getters, setters) = Default::default();
        Ok(Class { api: self, metatable, getters, setters, index: None, new_index: None, failure: None })
    }

    /// Makes the metatable of a value type.
    pub fn packed_metatable(&self, kind: Kind) -> Result<Table> {
        let metatable = self.lua.create_table_from([("__name", kind.name())])?;
        raw::set_packed_metatable(self.lua, kind, &metatable)?;
        self.lua.set_named_registry_value(&raw::metatable_name(kind.name()), &metatable)?;
        Ok(metatable)
    }

    pub fn on(&self, hook: Hook, action: impl Fn(&Runtime<W>) -> Result<()> + 'static) {
        self.runtime.hooks.borrow_mut().timed.push((hook, Rc::new(action)));
    }

    /// Calls `action` with each of a frame's input events, between [`Hook::FrameStart`] and [`Hook::Update`].
    pub fn on_event(&self, action: impl Fn(&Runtime<W>, &Event) -> Result<()> + 'static) {
        self.runtime.hooks.borrow_mut().events.push(Rc::new(action));
    }

    /// Calls `action` during a reload with each changed file that the game has read. It says whether it used the file.
    pub fn on_file_changed(&self, action: impl Fn(&Runtime<W>, &GamePath) -> Result<bool> + 'static) {
        self.runtime.hooks.borrow_mut().files.push(Rc::new(action));
    }

    /// Has `compiler` turn the game's source into code, in the loader's place.
    pub fn compile_with(&self, compiler: Compiler<W>) {
        self.runtime.hooks.borrow_mut().compiler = Some(compiler);
    }
}

pub(super) fn mismatch(value: &Value, expected: &str) -> mlua::Error {
    mlua::Error::FromLuaConversionError { from: value.type_name(), to: expected.into(), message: None }
}

/// A value's type, which for the engine's userdata is a name such as `vec2`.
pub fn type_name(lua: &Lua, value: &Value) -> String {
    raw::with_value(lua, value, |stack, position| {
        stack.class_name(lua, position).unwrap_or(stack.type_name(position).into())
    })
    .unwrap_or_default()
}

type Member<W, T> = Box<dyn Fn(&Call<W>, &Held<W, T>) -> Result<Outcome>>;

/// The members of an [`Object`]. In each, argument 1 is the object itself.
///
/// Methods live in the metatable, where a game may add its own.
pub struct Class<'a, W: World, T: Object<W>> {
    api: &'a Api<'a, W>,
    metatable: Table,
    getters: HashMap<&'static [u8], Member<W, T>>,
    setters: HashMap<&'static [u8], Member<W, T>>,
    index: Option<Member<W, T>>,
    new_index: Option<Member<W, T>>,
    failure: Option<Fault>,
}

fn member<W: World, T: Object<W>, R: Returns>(
    body: impl Fn(&Call<W>, &Held<W, T>) -> Result<R> + 'static,
) -> Member<W, T> {
    Box::new(move |call, object| body(call, object)?.finish(call.lua, call.stack))
}

impl<W: World, T: Object<W>> Class<'_, W, T> {
    /// A method, or a metamethod such as `__len`.
    pub fn method<R: Returns>(
        mut self,
        name: &str,
        body: impl Fn(&Call<W>, &Held<W, T>) -> Result<R> + 'static,
    ) -> Self {
        let function = self.api.native(&format!("{}:{name}", T::NAME), move |call| body(call, &call.object(1)?));
        if let Err(fault) = function.and_then(|function| Ok(self.metatable.raw_set(name, function)?)) {
            self.failure = Some(fault);
        }
        self
    }

    pub fn getter<R: Returns>(
        mut self,
        name: &'static str,
        body: impl Fn(&Call<W>, &Held<W, T>) -> Result<R> + 'static,
    ) -> Self {
        self.getters.insert(name.as_bytes(), member(body));
        self
    }

    /// The new value is argument 3.
    pub fn setter(mut self, name: &'static str, body: impl Fn(&Call<W>, &Held<W, T>) -> Result<()> + 'static) -> Self {
        self.setters.insert(name.as_bytes(), member(body));
        self
    }

    /// Reads every key, argument 2, that is not a getter or a method.
    pub fn index<R: Returns>(mut self, body: impl Fn(&Call<W>, &Held<W, T>) -> Result<R> + 'static) -> Self {
        self.index = Some(member(body));
        self
    }

    /// Writes every key, argument 2, that is not a getter or a setter.
    pub fn new_index(mut self, body: impl Fn(&Call<W>, &Held<W, T>) -> Result<()> + 'static) -> Self {
        self.new_index = Some(member(body));
        self
    }

    /// Gives the metatable, to which the engine's Lua may add methods.
    pub fn finish(self) -> Result<Table> {
        let Class { api, metatable, getters, setters, index, new_index, failure } = self;
        failure.map_or(Ok(()), Err)?;
        let readable: Vec<&[u8]> = getters.keys().copied().collect();
        #[cfg(test)]
        api.runtime.hooks.borrow_mut().classes.push((T::NAME, readable.clone()));

        let read = move |call: &Call<W>| {
            if call.stack.has_member() {
                return Fast::Member.finish(call.lua, call.stack);
            }
            match call.as_bytes(2).and_then(|key| getters.get(key)).or(index.as_ref()) {
                Some(getter) => getter(call, &call.object(1)?),
                None => Fast::Nil.finish(call.lua, call.stack),
            }
        };
        let write = move |call: &Call<W>| {
            let key = call.as_bytes(2).unwrap_or_default();
            let refuse = |why: &str| Fault::plain(format!("{}.{} {why}", T::NAME, String::from_utf8_lossy(key)));
            let setter = match (setters.get(key), &new_index) {
                (Some(setter), _) => setter,
                _ if readable.contains(&key) => return Err(refuse("is read-only")),
                (None, Some(new_index)) => new_index,
                (None, None) => return Err(refuse("is not a field that can be set")),
            };
            setter(call, &call.object(1)?).map_err(|fault| match *fault.0 {
                super::fault::Cause::Argument(3, problem) => refuse(&format!("cannot be set: {problem}")),
                _ => fault,
            })
        };
        metatable.raw_set("__index", api.bind(T::NAME, read)?)?;
        metatable.raw_set("__newindex", api.bind(T::NAME, write)?)?;
        Ok(metatable)
    }
}
