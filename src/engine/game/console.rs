//! Evaluating a line of Lua in a running game.

use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{Function, MultiValue};

use super::{Game, Value};
use crate::engine::api::Runtime;
use crate::engine::error::Error;
use crate::engine::script::Result;

impl Game {
    /// Runs statements, or evaluates expressions and gives their values, in the game's globals.
    pub fn eval(&mut self, code: &str) -> Result<Vec<Value>, Error> {
        let line = code.to_owned();
        self.note_line(Rc::new(move |game, _| drop(game.eval(&line))));
        self.evaluate(|| Ok(self.compile(code)?), |runtime, value| Value::from_lua(&runtime.lua, value))
    }

    /// Runs the function that `compile` gives, and turns each of its values into a `T` by `convert`, which may call Lua.
    pub fn evaluate<T>(
        &self,
        compile: impl FnOnce() -> Result<Function>,
        convert: impl Fn(&Runtime, &mlua::Value) -> Result<T>,
    ) -> Result<Vec<T>, Error> {
        self.guarded("this line", |runtime| {
            // The console must work in a game that has run out of memory, so that it can free some.
            runtime.with_headroom(|| {
                let values: MultiValue = runtime.call(compile()?, ())?;
                values.iter().map(|value| convert(runtime, value)).collect()
            })
        })
    }

    /// Compiles `code` as expressions, or else as statements.
    pub fn compile(&self, code: &str) -> mlua::Result<Function> {
        let lua = &self.runtime().lua;
        let compile = |code: &str| lua.load(code).set_name("=console").set_mode(ChunkMode::Text).into_function();
        compile(&format!("return {code}")).or_else(|_| compile(code))
    }
}
