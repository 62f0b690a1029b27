//! Lua values as readable text, for the console, error reports and failed tests.

use std::cmp::Ordering;
use std::ffi::c_void;

use mlua::{Lua, Table, Value};

use super::{Color, Matrix, Packed, Runtime, Vec2, Vec3, Vec4, World};
use crate::engine::lexer::is_identifier;

const LINE_WIDTH: usize = 80;

/// The whole of a value, within reason, over several lines if it needs them. Strings are quoted.
pub fn readable(runtime: &Runtime<impl World>, value: &Value) -> String {
    let (lua, tostring) = (&runtime.lua, &|value: &Value| runtime.tostring(value).ok());
    Printer { lua, depth: 5, entries: 100, budget: 2000, text: 2000, tostring, open: Vec::new() }.print(value)
}

/// A value on one short line. Runs none of the game's code.
pub fn brief(lua: &Lua, value: &Value) -> String {
    let text =
        Printer { lua, depth: 2, entries: 8, budget: 24, text: 80, tostring: &|_| None, open: Vec::new() }.print(value);
    let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    line.char_indices().nth(200).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

struct Printer<'a> {
    lua: &'a Lua,
    depth: usize,
    /// The most entries shown of one table, and of all tables together.
    entries: usize,
    budget: usize,
    /// The most bytes shown of a string.
    text: usize,
    /// Gives nothing if `__tostring` may not be called.
    tostring: &'a dyn Fn(&Value) -> Option<String>,
    /// The tables being printed, outermost first.
    open: Vec<*const c_void>,
}

impl Printer<'_> {
    fn print(&mut self, value: &Value) -> String {
        match value {
            Value::String(text) => quote(&text.as_bytes(), self.text),
            Value::Number(number) => format!("{number:?}").replace("NaN", "nan"),
            Value::Table(table) => self.own_text(value, table).unwrap_or_else(|| self.table(table)),
            Value::Function(function) => match function.info() {
                info if info.source.as_ref().is_some_and(|source| source.starts_with('@')) => {
                    format!(
                        "function at {}:{}",
                        info.short_src.unwrap_or_default(),
                        info.line_defined.unwrap_or_default()
                    )
                }
                _ => "function".into(),
            },
            Value::Thread(_) => "coroutine".into(),
            Value::UserData(_) => self.userdata(value),
            _ => value.to_string().unwrap_or_default(),
        }
    }

    fn own_text(&self, value: &Value, table: &Table) -> Option<String> {
        table.metatable()?.raw_get::<mlua::Function>("__tostring").ok()?;
        (self.tostring)(value)
    }

    fn userdata(&self, value: &Value) -> String {
        fn packed<T: Packed>(lua: &Lua, value: &Value) -> Option<String> {
            let components: Vec<String> = T::of(lua, value)?.components().iter().map(f64::to_string).collect();
            Some(format!("{}({})", T::KIND.name(), components.join(", ")))
        }
        let kinds = [packed::<Vec2>, packed::<Vec3>, packed::<Vec4>, packed::<Color>, packed::<Matrix>];
        let packed = kinds.iter().find_map(|kind| kind(self.lua, value));
        packed.or_else(|| (self.tostring)(value)).unwrap_or_else(|| super::bind::type_name(self.lua, value))
    }

    fn table(&mut self, table: &Table) -> String {
        if self.open.contains(&table.to_pointer()) {
            return "<cycle>".into();
        }
        if self.open.len() == self.depth {
            return if table.is_empty() { "{}" } else { "{…}" }.into();
        }
        self.open.push(table.to_pointer());
        let (entries, total) = first_entries(table, self.entries);
        let mut parts = Vec::new();
        for (position, (key, value)) in (1..).zip(&entries) {
            let Some(budget) = self.budget.checked_sub(1) else { break };
            self.budget = budget;
            let label = match key {
                Value::Integer(index) if *index == position => String::new(),
                Value::String(name) if is_identifier(&name.as_bytes()) => {
                    format!("{} = ", name.to_string_lossy())
                }
                _ => format!("[{}] = ", self.print(key)),
            };
            parts.push(label + &self.print(value));
        }
        if total > parts.len() {
            parts.push(format!("… {} more", total - parts.len()));
        }
        self.open.pop();

        let line = parts.join(", ");
        match line.len() + 2 * self.open.len() {
            _ if parts.is_empty() => "{}".into(),
            width if width <= LINE_WIDTH && !line.contains('\n') => format!("{{ {line} }}"),
            _ => format!("{{\n  {},\n}}", parts.join(",\n").replace('\n', "\n  ")),
        }
    }
}

/// Up to `limit` entries, the list part first and then the rest by key, and how many there are in all.
fn first_entries(table: &Table, limit: usize) -> (Vec<(Value, Value)>, usize) {
    let list = table.sequence_values::<Value>().take(limit).flatten();
    let mut entries: Vec<_> = (1..).map(Value::Integer).zip(list).collect();
    let listed = entries.len();
    let mut total = 0;
    for (key, value) in table.pairs::<Value, Value>().flatten() {
        total += 1;
        let is_listed = matches!(key, Value::Integer(index) if (1..=listed as i64).contains(&index));
        // Each value held takes a slot on a stack of limited size, so a huge table is sampled.
        if !is_listed && entries.len() < 20 * limit {
            entries.push((key, value));
        }
    }
    entries[listed..].sort_by(|(a, _), (b, _)| key_order(a, b));
    entries.truncate(limit);
    (entries, total)
}

fn key_order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.as_bytes().cmp(&b.as_bytes()),
        (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        _ => a.type_name().cmp(b.type_name()),
    }
}

fn quote(bytes: &[u8], limit: usize) -> String {
    let mut quoted = String::from('"');
    for chunk in bytes[..bytes.len().min(limit)].utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
                _ if c.is_ascii_control() => quoted.push_str(&format!("\\x{:02X}", c as u32)),
                _ => quoted.push(c),
            }
        }
        chunk.invalid().iter().for_each(|byte| quoted.push_str(&format!("\\x{byte:02X}")));
    }
    quoted + if bytes.len() > limit { "…\"" } else { "\"" }
}
