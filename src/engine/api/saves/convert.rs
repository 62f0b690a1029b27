//! Copies between Lua values and saved values, saying exactly where a value cannot be saved.

use std::cmp::Ordering;
use std::ffi::c_void;

use mlua::{IntoLua, Lua, Table};

use crate::engine::lexer;
use crate::engine::script::{Color, Packed, Result, Vec2, Vec3, Vec4};
use crate::engine::storage::{MAX_DEPTH, MAX_FILE_BYTES, Value};

/// How many keys of a long path an error shows.
const MAX_SHOWN_KEYS: usize = 12;

/// `name` starts the path in an error, such as `hero.bag[2].use`.
pub fn to_saved(lua: &Lua, name: &str, value: &mlua::Value) -> Result<Value, String> {
    Copier { lua, enclosing: Vec::new(), room: MAX_FILE_BYTES }.copy(value).map_err(|refusal| {
        let steps = refusal.steps.iter().rev().take(MAX_SHOWN_KEYS).map(String::as_str).collect::<String>();
        let more = if refusal.steps.len() > MAX_SHOWN_KEYS { "..." } else { "" };
        format!("cannot save {name}{steps}{more}: {}", refusal.cause)
    })
}

pub fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    match value {
        Value::Boolean(boolean) => boolean.into_lua(lua),
        Value::Integer(integer) => integer.into_lua(lua),
        Value::Float(float) => Ok(mlua::Value::Number(*float)),
        Value::String(bytes) => lua.create_string(bytes).map(mlua::Value::String),
        Value::Vec2(components) => Vec2(*components).into_lua(lua),
        Value::Vec3(components) => Vec3(*components).into_lua(lua),
        Value::Vec4(components) => Vec4(*components).into_lua(lua),
        Value::Color(components) => Color(*components).into_lua(lua),
        Value::Table { list, fields } => {
            let table = lua.create_table_with_capacity(list.len(), fields.len())?;
            for (index, item) in list.iter().enumerate() {
                table.raw_set(index + 1, to_lua(lua, item)?)?;
            }
            for (key, item) in fields {
                table.raw_set(to_lua(lua, key)?, to_lua(lua, item)?)?;
            }
            Ok(mlua::Value::Table(table))
        }
    }
}

struct Refusal {
    cause: String,
    /// The path, innermost key first, which is gathered on the way out so that success pays nothing.
    steps: Vec<String>,
}

impl Refusal {
    fn new(cause: impl Into<String>) -> Refusal {
        Refusal { cause: cause.into(), steps: Vec::new() }
    }

    fn under(mut self, key: &Value) -> Refusal {
        self.steps.push(match key {
            Value::String(bytes) if lexer::is_identifier(bytes) => {
                format!(".{}", String::from_utf8_lossy(bytes))
            }
            _ => format!("[{key}]"),
        });
        self
    }
}

struct Copier<'a> {
    lua: &'a Lua,
    enclosing: Vec<*const c_void>,
    /// Counted down as the copy grows, since tables that share tables can be vast when written out.
    room: usize,
}

impl Copier<'_> {
    fn copy(&mut self, value: &mlua::Value) -> Result<Value, Refusal> {
        let length = value.as_string().map_or(0, |string| string.as_bytes().len());
        self.room = self.room.checked_sub(Value::OWN_WEIGHT + length).ok_or_else(|| {
            Refusal::new(format!("the save is over the limit of {} MB for one key", MAX_FILE_BYTES >> 20))
        })?;
        match value {
            mlua::Value::Boolean(boolean) => Ok(Value::Boolean(*boolean)),
            mlua::Value::Integer(integer) => Ok(Value::Integer(*integer)),
            mlua::Value::Number(float) => Ok(Value::Float(*float)),
            mlua::Value::String(string) => Ok(Value::String(string.as_bytes().to_vec())),
            mlua::Value::Table(table) => self.copy_table(table),
            other => self.copy_vector(other).ok_or_else(|| {
                let kind = crate::engine::script::type_name(self.lua, other);
                Refusal::new(format!("it is of type {kind}, not a boolean, number, string, vector, colour or table"))
            }),
        }
    }

    fn copy_vector(&self, value: &mlua::Value) -> Option<Value> {
        Vec2::of(self.lua, value)
            .map(|vector| Value::Vec2(vector.0))
            .or_else(|| Color::of(self.lua, value).map(|color| Value::Color(color.0)))
            .or_else(|| Vec3::of(self.lua, value).map(|vector| Value::Vec3(vector.0)))
            .or_else(|| Vec4::of(self.lua, value).map(|vector| Value::Vec4(vector.0)))
    }

    fn copy_table(&mut self, table: &Table) -> Result<Value, Refusal> {
        if self.enclosing.contains(&table.to_pointer()) {
            return Err(Refusal::new("it is a table that contains itself"));
        } else if self.enclosing.len() == MAX_DEPTH {
            return Err(Refusal::new(format!("tables may be nested at most {MAX_DEPTH} deep")));
        }
        self.enclosing.push(table.to_pointer());
        let (mut list, mut fields) = (Vec::new(), Vec::new());
        let mut refusal = None;
        let visited = table.for_each(|key: mlua::Value, item: mlua::Value| {
            let copied = if key.as_integer() == Some(list.len() as i64 + 1) {
                let item = self.copy(&item).map_err(|refusal| refusal.under(&Value::Integer(list.len() as i64 + 1)));
                item.map(|item| list.push(item))
            } else {
                self.copy_field(&key, &item).map(|field| fields.push(field))
            };
            refusal = copied.err();
            // Only an error ends the visit early.
            if refusal.is_some() { Err(mlua::Error::StackError) } else { Ok(()) }
        });
        visited.map_err(|error| refusal.unwrap_or_else(|| Refusal::new(error.to_string())))?;
        self.enclosing.pop();
        // Sorted, a table is written the same way whatever order it was filled in.
        fields.sort_by(|(a, _), (b, _)| compare_keys(a, b));
        Ok(Value::Table { list, fields })
    }

    fn copy_field(&mut self, key: &mlua::Value, item: &mlua::Value) -> Result<(Value, Value), Refusal> {
        if !(key.is_string() || key.is_integer() || key.is_number() || key.is_boolean()) {
            let kind = crate::engine::script::type_name(self.lua, key);
            return Err(Refusal::new(format!("it has a key of type {kind}, not a string, number or boolean")));
        }
        let key = self.copy(key)?;
        let item = self.copy(item).map_err(|refusal| refusal.under(&key))?;
        Ok((key, item))
    }
}

fn compare_keys(a: &Value, b: &Value) -> Ordering {
    let rank = |key: &Value| match key {
        Value::Integer(_) => 0,
        Value::Float(_) => 1,
        Value::String(_) => 2,
        Value::Boolean(false) => 3,
        _ => 4,
    };
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
        (Value::Float(a), Value::Float(b)) => a.total_cmp(b),
        (Value::String(a), Value::String(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)),
    }
}
