//! A stopped script's variables: listing them, setting them, and evaluating Lua among them.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, MultiValue, Table, Value};
use serde_json::{Value as Json, json};

use crate::engine::script::inspect::{self, brief};
use crate::engine::script::{BUILTINS, Place, RawFrame, Stack, type_name};

/// The most fields that are listed of one table. Its list part is paged.
const MAX_FIELDS: usize = 1000;

type Frames<'f, 'a> = &'f mut [Option<RawFrame<'a>>];

/// Something that the editor can open.
#[derive(Clone)]
enum Holder {
    Locals(usize),
    Upvalues(usize),
    Table(Table),
    Coroutine(Value),
    /// A call of a coroutine that is waiting, by its level.
    Call(Value, usize),
}

/// What the editor has been given a reference to, which is its index plus 1.
#[derive(Default)]
pub struct Variables(Vec<Holder>);

impl Variables {
    fn add(&mut self, holder: Holder) -> usize {
        self.0.push(holder);
        self.0.len()
    }

    fn holder(&self, reference: Option<usize>) -> Result<Holder, String> {
        let holder = reference.and_then(|reference| self.0.get(reference.checked_sub(1)?));
        holder.cloned().ok_or_else(|| "there are no such variables".into())
    }

    pub fn scopes(&mut self, lua: &Lua, frames: Frames, index: usize) -> Json {
        let Some(Some(frame)) = frames.get_mut(index) else { return json!({ "scopes": [] }) };
        let all = [
            ("Locals", Holder::Locals(index)),
            ("Upvalues", Holder::Upvalues(index)),
            ("Globals", Holder::Table(globals_of(lua, frame))),
        ];
        let scopes =
            all.map(|(name, it)| json!({ "name": name, "variablesReference": self.add(it), "expensive": false }));
        json!({ "scopes": scopes })
    }

    /// `start` and `count` choose among a table's list, in place of its fields.
    pub fn list(
        &mut self,
        lua: &Lua,
        frames: Frames,
        reference: Option<usize>,
        start: usize,
        count: Option<usize>,
    ) -> Result<Json, String> {
        let named = match (self.holder(reference)?, count.filter(|count| *count > 0)) {
            (Holder::Table(table), Some(count)) => {
                let indices = (start.saturating_add(1)..=table.raw_len()).take(count.min(MAX_FIELDS));
                indices.map(|index| (format!("[{index}]"), table.raw_get(index).unwrap_or(Value::Nil))).collect()
            }
            (Holder::Coroutine(thread), _) => {
                let frames = Stack::of_thread(lua, &thread).into_iter().flat_map(Stack::frames).enumerate();
                let calls = frames.filter_map(|(level, frame)| Some((level, frame.place()?, frame.name())));
                let call = |(level, place, name): (_, Place, Option<String>)| {
                    let (place, reference) =
                        (format!("{}:{}", place.file, place.line), self.add(Holder::Call(thread.clone(), level)));
                    json!({ "name": place, "value": name.unwrap_or_default(), "variablesReference": reference })
                };
                return Ok(json!({ "variables": calls.map(call).collect::<Vec<_>>() }));
            }
            (holder, _) => members(lua, frames, &holder),
        };
        let variables = named.into_iter().map(|(name, value)| {
            let mut variable = self.describe(lua, &value, "value");
            variable["name"] = name.into();
            variable
        });
        Ok(json!({ "variables": variables.collect::<Vec<_>>() }))
    }

    /// `code` is evaluated in the call that the variable is of, or else in the innermost.
    pub fn set(
        &mut self,
        lua: &Lua,
        frames: Frames,
        reference: Option<usize>,
        name: &str,
        code: &str,
    ) -> Result<Json, String> {
        let holder = self.holder(reference)?;
        let index = if let Holder::Locals(index) | Holder::Upvalues(index) = holder { index } else { 0 };
        let mut frame = frames.get_mut(index).and_then(Option::as_mut);
        let value = evaluate(lua, frame.as_deref_mut(), &format!("({code}\n)"))?.pop().unwrap_or(Value::Nil);
        let done = match (&holder, frame) {
            (Holder::Locals(_), Some(frame)) => set_local(lua, frame, name, &value),
            (Holder::Upvalues(_), Some(frame)) => set_upvalue(lua, frame, name, &value),
            (Holder::Table(table), _) => {
                let index = name.strip_prefix('[').and_then(|name| name.strip_suffix(']')?.parse().ok());
                let mut keys = table.pairs::<Value, Value>().flatten().map(|(key, _)| key);
                let key = index.map(Value::Integer).or_else(|| keys.find(|key| label(lua, key) == name));
                key.map(|key| table.raw_set(key, &value))
            }
            (Holder::Call(thread, level), _) => {
                Stack::of_thread(lua, thread).and_then(|stack| set_local(lua, &stack.frame(*level)?, name, &value))
            }
            _ => None,
        };
        done.ok_or_else(|| format!("there is no variable {name} here"))?.map_err(|error| error.to_string())?;
        Ok(self.describe(lua, &value, "value"))
    }

    pub fn result(&mut self, lua: &Lua, values: &[Value]) -> Json {
        match values {
            [value] => self.describe(lua, value, "result"),
            _ => {
                json!({ "result": values.iter().map(|it| brief(lua, it)).collect::<Vec<_>>().join(", "), "variablesReference": 0 })
            }
        }
    }

    fn describe(&mut self, lua: &Lua, value: &Value, field: &str) -> Json {
        let (holder, length) = match value {
            Value::Table(table) => (Some(Holder::Table(table.clone())), table.raw_len()),
            Value::Thread(_) => (Some(Holder::Coroutine(value.clone())), 0),
            _ => (None, 0),
        };
        let reference = holder.map_or(0, |holder| self.add(holder));
        let mut described =
            json!({ field: brief(lua, value), "type": type_name(lua, value), "variablesReference": reference });
        if length > MAX_FIELDS {
            described["indexedVariables"] = length.into();
        }
        described
    }
}

fn label(lua: &Lua, key: &Value) -> String {
    key.as_string().map_or_else(|| format!("[{}]", brief(lua, key)), |name| name.to_string_lossy())
}

fn members(lua: &Lua, frames: Frames, holder: &Holder) -> Vec<(String, Value)> {
    let fields = |table: &Table| {
        let entries = inspect::first_entries(lua, table, MAX_FIELDS, table.raw_len() <= MAX_FIELDS).0;
        entries.into_iter().map(|(key, value)| (label(lua, &key), value)).collect::<Vec<_>>()
    };
    match holder {
        Holder::Locals(index) => {
            let varargs = |frame: &RawFrame| (1..).map(|number| format!("...[{number}]")).zip(frame.varargs(lua));
            frames[*index]
                .iter()
                .flat_map(|it| locals(lua, it).into_iter().chain(varargs(it).take(MAX_FIELDS)))
                .collect()
        }
        Holder::Upvalues(index) => {
            let mut upvalues: Vec<_> = frames[*index].iter_mut().flat_map(|frame| frame.upvalues(lua)).collect();
            upvalues.sort_by_key(|upvalue| upvalue.is_spare);
            upvalues.into_iter().filter(|it| it.name != "_ENV").map(|upvalue| (upvalue.name, upvalue.value)).collect()
        }
        Holder::Table(table) => fields(table),
        Holder::Call(thread, level) => Stack::of_thread(lua, thread)
            .and_then(|stack| stack.frame(*level))
            .map_or(Vec::new(), |it| locals(lua, &it)),
        Holder::Coroutine(_) => Vec::new(),
    }
}

/// Those that a line there can see.
fn locals(lua: &Lua, frame: &RawFrame) -> Vec<(String, Value)> {
    let mut seen: Vec<(String, Value)> = Vec::new();
    for (name, value) in frame.locals(lua).into_iter().filter(|(name, _)| !name.starts_with('(')) {
        seen.retain(|(other, _)| *other != name);
        seen.push((name, value));
    }
    seen
}

fn set_local(lua: &Lua, frame: &RawFrame, name: &str, value: &Value) -> Option<mlua::Result<()>> {
    let index = frame.locals(lua).iter().rposition(|(local, _)| local == name && !name.starts_with('('))?;
    Some(frame.set_local(lua, index + 1, value))
}

fn set_upvalue(lua: &Lua, frame: &mut RawFrame, name: &str, value: &Value) -> Option<mlua::Result<()>> {
    let upvalue = frame.upvalues(lua).into_iter().find(|upvalue| upvalue.name == name)?;
    Some(frame.set_upvalue(lua, &upvalue, value))
}

fn globals_of(lua: &Lua, frame: &mut RawFrame) -> Table {
    let environment = frame.upvalues(lua).into_iter().find(|upvalue| upvalue.name == "_ENV");
    environment.and_then(|upvalue| upvalue.value.as_table().cloned()).unwrap_or_else(|| lua.globals())
}

/// Evaluates expressions, or runs statements, as if they stood at a call's line. They may assign to its variables.
pub fn evaluate(lua: &Lua, mut frame: Option<&mut RawFrame>, code: &str) -> Result<Vec<Value>, String> {
    let globals = frame.as_deref_mut().map_or_else(|| lua.globals(), |frame| globals_of(lua, frame));
    let mut variables = frame.as_deref().map(|frame| locals(lua, frame)).unwrap_or_default();
    let upvalues = frame.as_deref_mut().map(|frame| frame.upvalues(lua)).unwrap_or_default();
    variables.splice(..0, upvalues.into_iter().map(|upvalue| (upvalue.name, upvalue.value)));
    let varargs = frame.as_deref().filter(|_| code.contains("...")).map(|frame| frame.varargs(lua)).unwrap_or_default();
    variables.retain(|(name, _)| code.contains(name.as_str()));
    let mut run = || {
        let names = lua.create_table_from(variables.iter().map(|(name, _)| (name.as_str(), true)))?;
        let [before, values] = [(); 2].map(|()| lua.create_table_from(variables.iter().cloned()));
        let (before, values) = (before?, values?);
        let setmetatable: Function = lua.named_registry_value::<Table>(BUILTINS)?.raw_get("setmetatable")?;
        let scope = lua.load(include_str!("scope.lua")).set_name("=[sconce] scope.lua");
        let environment: Table = scope.call((names, &values, &globals, setmetatable))?;
        let compile = |code: &str| {
            lua.load(code)
                .set_name("=expression")
                .set_mode(ChunkMode::Text)
                .set_environment(environment.clone())
                .into_function()
        };
        let results = compile(&format!("return {code}"))
            .or_else(|_| compile(code))?
            .call::<MultiValue>(MultiValue::from_vec(varargs.clone()));
        for (name, _) in &variables {
            let value: Value = values.raw_get(name.as_str())?;
            if let Some(frame) =
                frame.as_deref_mut().filter(|_| before.raw_get::<Value>(name.as_str()).is_ok_and(|it| it != value))
            {
                set_local(lua, frame, name, &value).or_else(|| set_upvalue(lua, frame, name, &value)).transpose()?;
            }
        }
        results
    };
    run().map(MultiValue::into_vec).map_err(|error| {
        let text = match error {
            mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => message,
            other => other.to_string(),
        };
        let text = text.split("\nstack traceback:").next().unwrap_or_default();
        text.split_once(": ")
            .filter(|(place, _)| place.starts_with("expression:") || place.starts_with("[sconce]"))
            .map_or(text, |it| it.1)
            .into()
    })
}
