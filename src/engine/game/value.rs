//! Values that pass between a game and the program that embeds it.

use std::collections::BTreeMap;

use mlua::Lua;

use crate::engine::script::{Result, inspect};

const MAX_DEPTH: usize = 64;
/// Tables that share parts can describe far more values than they hold.
const MAX_VALUES: usize = 10_000_000;

/// A copy of a Lua value.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `nil`.
    #[default]
    Nil,
    /// `true` or `false`.
    Boolean(bool),
    /// A number of Lua's integer kind.
    Integer(i64),
    /// A number of Lua's float kind.
    Number(f64),
    /// A string, with anything that is not UTF-8 replaced.
    String(String),
    /// A table whose keys run from 1, or an empty one.
    List(Vec<Value>),
    /// Any other table, with its keys as text.
    Table(BTreeMap<String, Value>),
    /// A description of what has no counterpart here, such as a function. Lua gets it back as a string.
    Other(String),
}

impl Value {
    /// The value of a number of either kind.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Value::Integer(integer) => Some(integer as f64),
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub(crate) fn from_lua(lua: &Lua, value: &mlua::Value) -> Result<Value> {
        Self::copy(lua, value, 0, &mut 0)
    }

    fn copy(lua: &Lua, value: &mlua::Value, depth: usize, count: &mut usize) -> Result<Value> {
        *count += 1;
        Ok(match value {
            mlua::Value::Nil => Value::Nil,
            mlua::Value::Boolean(boolean) => Value::Boolean(*boolean),
            mlua::Value::Integer(integer) => Value::Integer(*integer),
            mlua::Value::Number(number) => Value::Number(*number),
            mlua::Value::String(text) => Value::String(text.to_string_lossy()),
            mlua::Value::Table(_) if depth == MAX_DEPTH || *count > MAX_VALUES => {
                return Err("a table holds itself, or is too deep or too large to copy".into());
            }
            mlua::Value::Table(table) => {
                let mut entries = BTreeMap::new();
                for pair in table.pairs::<mlua::Value, mlua::Value>() {
                    let (key, value) = pair?;
                    let key = key.as_string().map_or_else(|| inspect::brief(lua, &key), |key| key.to_string_lossy());
                    entries.insert(key, Self::copy(lua, &value, depth + 1, count)?);
                }
                let keys: Vec<String> =
                    (1..=table.raw_len().min(entries.len())).map(|index| index.to_string()).collect();
                if keys.len() == entries.len() && keys.iter().all(|key| entries.contains_key(key)) {
                    Value::List(keys.iter().filter_map(|key| entries.remove(key)).collect())
                } else {
                    Value::Table(entries)
                }
            }
            other => Value::Other(inspect::brief(lua, other)),
        })
    }

    pub(crate) fn to_lua(&self, lua: &Lua) -> mlua::Result<mlua::Value> {
        match self {
            Value::Nil => Ok(mlua::Value::Nil),
            Value::Boolean(boolean) => lua.pack(*boolean),
            Value::Integer(integer) => lua.pack(*integer),
            Value::Number(number) => lua.pack(*number),
            Value::String(text) | Value::Other(text) => lua.pack(text.as_str()),
            Value::List(list) => {
                let table = lua.create_table()?;
                (1..).zip(list).try_for_each(|(index, value)| table.raw_set(index, value.to_lua(lua)?))?;
                lua.pack(table)
            }
            Value::Table(entries) => {
                let table = lua.create_table()?;
                entries.iter().try_for_each(|(key, value)| table.raw_set(key.as_str(), value.to_lua(lua)?))?;
                lua.pack(table)
            }
        }
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),+) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Value {
                Value::$variant(value.into())
            }
        }
    )+};
}

value_from!(bool => Boolean, i32 => Integer, i64 => Integer, f64 => Number, &str => String, String => String);
