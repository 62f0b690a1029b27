//! Lua values as readable text, for the console, error reports and failed tests.

use std::cmp::Ordering;
use std::ffi::c_void;

use mlua::{Lua, Table, Value};

use super::runtime::BUILTINS;
use super::{Color, Matrix, Packed, Runtime, Vec2, Vec3, Vec4, World};
use crate::engine::lexer::is_identifier;

const LINE_WIDTH: usize = 80;
const MAX_SORTED: usize = 2000;

/// A value, or a screenful of a large one, over several lines if it needs them. Strings are quoted.
pub fn readable(runtime: &Runtime<impl World>, value: &Value) -> String {
    let (lua, tostring) = (&runtime.lua, &|value: &Value| runtime.tostring(value).ok());
    Printer { lua, entries: &[24, 10, 8, 6, 4], budget: 80, text: 2000, tostring, open: Vec::new() }.print(value)
}

/// A value on one short line. Runs none of the game's code.
pub fn brief(lua: &Lua, value: &Value) -> String {
    let text =
        Printer { lua, entries: &[8, 8], budget: 24, text: 80, tostring: &|_| None, open: Vec::new() }.print(value);
    let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    line.char_indices().nth(200).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

struct Printer<'a> {
    lua: &'a Lua,
    /// The most entries shown of a table at each depth, and of all tables together.
    entries: &'a [usize],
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
            Value::String(text) => {
                quote(&text.as_bytes(), if self.open.is_empty() { self.text } else { self.text.min(200) })
            }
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
        // What the engine has written in Lua goes by its name, as the rest does.
        let kind = table.metatable().and_then(|class| class.raw_get::<mlua::LuaString>("__name").ok());
        let kind = kind.map(|name| name.to_string_lossy() + " ").unwrap_or_default();
        let Some(most) = self.entries.get(self.open.len()) else {
            return kind + if table.is_empty() { "{}" } else { "{…}" };
        };
        self.open.push(table.to_pointer());
        let (entries, total) = first_entries(self.lua, table, *most, true);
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
        let is_list = table.raw_len() == total && !line.contains('\n');
        kind + &match line.len() + 2 * self.open.len() {
            _ if parts.is_empty() => "{}".into(),
            width if width <= LINE_WIDTH && !line.contains('\n') => format!("{{ {line} }}"),
            _ => format!("{{\n  {},\n}}", rows(parts, if is_list { LINE_WIDTH } else { 0 }).replace('\n', "\n  ")),
        }
    }
}

/// As many parts on each line as fit.
fn rows(parts: Vec<String>, width: usize) -> String {
    let mut rows: Vec<String> = Vec::new();
    for part in parts {
        match rows.last_mut().filter(|row| row.len() + part.len() + 2 <= width) {
            Some(row) => *row += &format!(", {part}"),
            None => rows.push(part),
        }
    }
    rows.join(",\n")
}

/// Whether a field is the engine's own business: a class's wiring, what its objects keep to themselves, or the API.
fn is_internal(lua: &Lua, table: &Table, key: &Value) -> bool {
    let has = |table: &Table, key: &str| table.raw_get::<Value>(key).is_ok_and(|value| !value.is_nil());
    let Some(name) = key.as_string().and_then(|key| key.to_str().ok()) else { return false };
    match &*name {
        _ if *table == lua.globals() => lua.named_registry_value::<Table>(BUILTINS).is_ok_and(|api| {
            // The engine has copies of the libraries' tables.
            let [ours, theirs] = [&api, table].map(|holder| holder.raw_get::<Value>(key).unwrap_or(Value::Nil));
            ours == theirs || ours.is_table() && theirs.is_table() || name == "CodeaUnit" || name == "_"
        }),
        "__index" => table.raw_get::<Table>(key).is_ok_and(|class| class == *table),
        "_base" | "is_a" if has(table, "is_a") && has(table, "__index") => true,
        _ => name.starts_with('_') && table.metatable().is_some_and(|class| has(&class, "__name")),
    }
}

/// Up to `limit` entries, the list part first and then the rest by key, and how many there are in all.
pub fn first_entries(lua: &Lua, table: &Table, limit: usize, with_list: bool) -> (Vec<(Value, Value)>, usize) {
    let list = table.sequence_values::<Value>().take(if with_list { limit } else { 0 }).flatten();
    let mut entries: Vec<_> = (1..).map(Value::Integer).zip(list).collect();
    let (listed, mut total) = (entries.len(), 0);
    let passed = if with_list { listed } else { table.raw_len() };
    for (key, value) in table.pairs::<Value, Value>().flatten().filter(|(key, _)| !is_internal(lua, table, key)) {
        total += 1;
        let is_listed = matches!(key, Value::Integer(index) if (1..=passed as i64).contains(&index));
        // Each value held takes a slot on a stack of limited size, so a huge table is sampled.
        if !is_listed && entries.len() < MAX_SORTED {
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

/// As a Lua string, cut off after `limit` bytes.
pub fn quote(bytes: &[u8], limit: usize) -> String {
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
