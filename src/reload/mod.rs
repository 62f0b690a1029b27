//! Reloading.

use mlua::{Function, Lua, MultiValue};

pub const UNDONE: &str = "The reload was undone.";

#[derive(Clone)]
pub struct Source {
    pub id: String,
    pub name: String,
    pub text: Vec<u8>,
}

pub struct Report {
    pub applied: Vec<String>,
    pub notes: Vec<String>,
    pub restart: bool,
}

pub enum Failure<E> {
    Syntax(String),
    Run(E),
    Internal(mlua::Error),
}

pub struct Reloader;

impl Reloader {
    pub fn new(_: &Lua) -> mlua::Result<Reloader> {
        Ok(Reloader)
    }

    pub fn compile(&self, lua: &Lua, source: &Source) -> mlua::Result<Function> {
        lua.load(&source.text).set_name(format!("@{}", source.name)).into_function()
    }

    pub fn setup_finished(&self, _: &Lua) -> mlua::Result<()> {
        Ok(())
    }

    pub fn apply<E>(
        &self,
        _: &Lua,
        _: Vec<Source>,
        _: impl Fn(&Function, MultiValue) -> Result<MultiValue, E>,
    ) -> Result<Report, Failure<E>> {
        Ok(Report { applied: Vec::new(), notes: Vec::new(), restart: true })
    }
}
