//! Takes any bytes as a program and some edits to it, and reloads each edit in a real game. A seeded test and the
//! `live_reload` fuzz target supply the bytes.
//!
//! The programs only define things, so after a reload they must give what a fresh start gives, errors included. After a
//! reload that fails, they must give what they gave before it.

use std::fmt::Write;
use std::path::Path;

use sconce::{Game, Value};

const NAMES: u8 = 8;

/// Ways for a function to fail, each of which has Lua look through its upvalues or its calls. `@` is a name in its scope.
const FAULTS: [&str; 7] = [
    "local _ = missing + 1",
    "local _ = show.field",
    "local _ = @.no.such.field",
    "missing(@)",
    "local _ = {} .. 1",
    "error(tostring(debug.getinfo(1, 'u').nups))",
    "debug.traceback() error({})",
];

/// Gives zeros once the bytes have run out.
struct Input<'a>(std::slice::Iter<'a, u8>);

impl Input<'_> {
    fn byte(&mut self) -> u8 {
        self.0.next().copied().unwrap_or(0)
    }

    fn below(&mut self, limit: u8) -> u8 {
        self.byte() % limit
    }
}

/// The one statement that defines `v<name>`. What a name holds depends on its number: see [`use_of`].
#[derive(Clone)]
struct Definition {
    name: u8,
    is_local: bool,
    form: u8,
    numbers: [u8; 3],
    /// Lower names that its functions use.
    uses: Vec<u8>,
    fault: Option<&'static str>,
}

/// An expression that reads everything that a name holds.
fn use_of(name: u8) -> String {
    match name % 4 {
        0 | 2 => format!("show(v{name})"),
        1 => format!("(v{name} and show(v{name}()) or '-')"),
        _ => format!("(v{name} and show(v{name}()) .. show(v{name}():m()) or '-')"),
    }
}

impl Definition {
    fn new(name: u8, input: &mut Input) -> Self {
        let wanted = input.byte();
        Self {
            name,
            uses: (0..name).filter(|lower| wanted >> lower & 1 == 1).collect(),
            numbers: [(); 3].map(|()| input.below(4)),
            is_local: input.below(3) > 0,
            form: input.below(3),
            fault: FAULTS.get(usize::from(input.below(16))).copied(),
        }
    }

    fn source(&self) -> String {
        let (name, [a, b, c]) = (format!("v{}", self.name), self.numbers);
        let local = if self.is_local { "local " } else { "" };
        let result = self.uses.iter().fold(format!("'{c}'"), |text, name| format!("{text} .. {}", use_of(*name)));
        let fault = self.fault.unwrap_or_default().replace('@', &format!("v{}", self.uses.first().unwrap_or(&NAMES)));
        let body = format!("pause() {fault} return {result}");
        match (self.name % 4, self.form) {
            (0, 0) => format!("{local}{name} = {a}"),
            (0, _) => format!("{local}{name} = '{a}' .. {b}"),
            (1, 0) => format!("{local}function {name}()\n  {body}\nend"),
            (1, 1) => format!("{local}{name} = function() {body} end"),
            (1, _) => format!("{local}function {name}()\n  local function f() {body} end\n  return f()\nend"),
            (2, 0) => format!("{local}{name} = {{ a = {a}, f = function() {body} end }}"),
            (2, 1) => format!("{local}{name} = {{ {{ id = {a} }}, {{ id = {b} }}, {c}, b = {{ {a}, {b} }} }}"),
            (2, _) => format!("{local}{name} = {{ b = {b} }}\nfunction {name}.f() {body} end"),
            (_, 0) => format!("{local}{name} = class()\nfunction {name}:m() {body} end"),
            (_, _) => format!(
                "{local}{name} = class()\nfunction {name}:init() self.n = {a} end\n\
                 function {name}:m() {body} .. self.n end"
            ),
        }
    }
}

const SHOW: &str = r#"
function show(value)
  if type(value) ~= "table" then return type(value) == "function" and show(value()) or tostring(value) end
  local parts = {}
  for key, field in pairs(value) do parts[#parts + 1] = key .. "=" .. show(field) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end
function try(read)
  local ok, result = pcall(read)
  return ok and result or "failed: " .. (type(result) == "string" and result:gsub("^main.lua:%d+: ", "") or "")
end
function pause() if coroutine.isyieldable() then coroutine.yield() end end
function suspend()
  for _, read in ipairs(readers()) do
    held[#held + 1] = coroutine.create(read)
    coroutine.resume(held[#held])
  end
end
function resume()
  for _, thread in ipairs(held) do coroutine.resume(thread) debug.traceback(thread) end
end
function probe()
  local results = {}
  for i, read in ipairs(readers()) do results[i] = try(read) end
  return table.unpack(results)
end
held = {}
"#;

fn source(program: &[Definition]) -> String {
    let mut text = String::from(SHOW);
    program.iter().for_each(|definition| writeln!(text, "{}", definition.source()).unwrap());
    let readers: Vec<String> = (0..NAMES).map(|name| format!("function() return {} end", use_of(name))).collect();
    text + &format!("function readers() return {{ {} }} end\n", readers.join(", "))
}

/// Deletes, replaces or adds one definition, and perhaps moves it.
fn edit(program: &mut Vec<Definition>, input: &mut Input) {
    let name = input.below(NAMES);
    let old_place = program.iter().position(|definition| definition.name == name);
    program.retain(|definition| definition.name != name);
    let place = match (input.below(4), old_place) {
        (0, Some(_)) => return,
        (1 | 2, Some(place)) => place,
        _ => input.below(program.len() as u8 + 1).into(),
    };
    program.insert(place, Definition::new(name, input));
}

fn start(folder: &Path, text: &str) -> Game {
    std::fs::write(folder.join("main.lua"), text).unwrap();
    Game::builder(folder).seed(1).size(8, 8).save_dir(folder.join(".saves")).load().unwrap()
}

fn probe(game: &mut Game) -> Vec<Value> {
    game.eval("probe()").unwrap()
}

pub fn play(bytes: &[u8]) {
    let input = &mut Input(bytes.iter());
    let [live, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut program = Vec::new();
    (0..input.below(2 * NAMES)).for_each(|_| edit(&mut program, input));
    let mut history = source(&program);
    let mut game = start(live.path(), &history);
    let mut is_exact = true;
    for version in 0..=usize::from(input.below(4)) {
        (0..=input.below(3)).for_each(|_| edit(&mut program, input));
        let fails = input.below(5) == 4;
        let text = source(&program) + if fails { "error('on purpose')" } else { "" };
        write!(history, "-- then:\n{}\n", &text[SHOW.len()..]).unwrap();
        let before = probe(&mut game);
        let meanwhile = [
            "collectgarbage()",
            "collectgarbage('step', 8)",
            "collectgarbage('generational')",
            "suspend()",
            "resume()",
        ];
        for _ in 0..2 {
            game.eval(meanwhile[usize::from(input.below(5))]).unwrap();
        }
        // A change is noticed by a file's time and length, and the time may not have moved.
        std::fs::write(live.path().join("main.lua"), format!("{text:width$}", width = 8000 + version)).unwrap();
        match game.reload() {
            Ok(reload) => is_exact &= reload.notes.is_empty(),
            Err(error) => assert!(fails && probe(&mut game) == before, "{error}\n{history}"),
        }
        // An error that nothing catches is reported with the function's locals.
        let _ = game.eval(&format!("resume() readers()[{}]()", input.below(NAMES) + 1));
        let after = probe(&mut game);
        if is_exact && !fails {
            assert_eq!(after, probe(&mut start(fresh.path(), &text)), "{history}");
        }
    }
}
