//! Takes the input as a program and some edits to it, and reloads each edit in a real game.
//!
//! The programs only define things, so after a reload they must give what a fresh start gives. After a reload that
//! fails, they must give what they gave before it.

#![no_main]

use std::fmt::Write;
use std::path::Path;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sconce::{Game, Value};

const NAMES: u8 = 8;

/// The one statement that defines `v<name>`. What a name holds depends on its number: see [`use_of`].
#[derive(Clone)]
struct Definition {
    name: u8,
    is_local: bool,
    form: u8,
    numbers: [u8; 3],
    /// Lower names that its functions use.
    uses: Vec<u8>,
}

/// An expression that reads everything that a name holds.
fn use_of(name: u8) -> String {
    match name % 4 {
        0 => format!("show(v{name})"),
        1 => format!("(v{name} and show(v{name}()) or '-')"),
        2 => format!("show(v{name})"),
        _ => format!("(v{name} and show(v{name}()) .. show(v{name}():m()) or '-')"),
    }
}

impl Definition {
    fn new(name: u8, input: &mut Unstructured) -> Result<Self> {
        let wanted: u8 = input.arbitrary()?;
        let uses = (0..name).filter(|lower| wanted >> lower & 1 == 1).collect();
        let numbers = input.arbitrary::<[u8; 3]>()?.map(|number| number % 4);
        Ok(Self { name, is_local: input.arbitrary()?, form: input.int_in_range(0..=2)?, numbers, uses })
    }

    fn source(&self) -> String {
        let (name, [a, b, c]) = (format!("v{}", self.name), self.numbers);
        let local = if self.is_local { "local " } else { "" };
        let result = self.uses.iter().fold(format!("'{c}'"), |text, name| format!("{text} .. {}", use_of(*name)));
        match (self.name % 4, self.form) {
            (0, 0) => format!("{local}{name} = {a}"),
            (0, _) => format!("{local}{name} = '{a}' .. {b}"),
            (1, 0) => format!("{local}function {name}()\n  return {result}\nend"),
            (1, 1) => format!("{local}{name} = function() return {result} end"),
            (1, _) => format!("{local}function {name}()\n  local function f() return {result} end\n  return f()\nend"),
            (2, 0) => format!("{local}{name} = {{ a = {a}, f = function() return {result} end }}"),
            (2, 1) => format!("{local}{name} = {{ {{ id = {a} }}, {{ id = {b} }}, {c}, b = {{ {a}, {b} }} }}"),
            (2, _) => format!("{local}{name} = {{ b = {b} }}\nfunction {name}.f() return {result} end"),
            (_, 0) => format!("{local}{name} = class()\nfunction {name}:m() return {result} end"),
            (_, _) => format!(
                "{local}{name} = class()\nfunction {name}:init() self.n = {a} end\n\
                 function {name}:m() return self.n .. {result} end"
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
"#;

fn source(program: &[Definition]) -> String {
    let mut text = String::from(SHOW);
    program.iter().for_each(|definition| writeln!(text, "{}", definition.source()).unwrap());
    let reads: Vec<String> = (0..NAMES).map(use_of).collect();
    text + &format!("function probe() return {} end\n", reads.join(", "))
}

/// Deletes, replaces or adds one definition, and perhaps moves it.
fn edit(program: &mut Vec<Definition>, input: &mut Unstructured) -> Result<()> {
    let name = input.int_in_range(0..=NAMES - 1)?;
    let old_place = program.iter().position(|definition| definition.name == name);
    program.retain(|definition| definition.name != name);
    let place = match (input.int_in_range(0..=3)?, old_place) {
        (0, Some(_)) => return Ok(()),
        (1 | 2, Some(place)) => place,
        _ => input.int_in_range(0..=program.len())?,
    };
    program.insert(place, Definition::new(name, input)?);
    Ok(())
}

fn start(folder: &Path, text: &str) -> Game {
    std::fs::write(folder.join("main.lua"), text).unwrap();
    Game::builder(folder).seed(1).size(8, 8).save_dir(folder.join(".saves")).load().unwrap()
}

fn probe(game: &mut Game) -> Vec<Value> {
    game.eval("collectgarbage()").and_then(|_| game.eval("probe()")).unwrap()
}

fn play(mut input: Unstructured) -> Result<()> {
    let [live, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut program = Vec::new();
    for _ in 0..input.int_in_range(0..=NAMES)? {
        edit(&mut program, &mut input)?;
    }
    let mut history = source(&program);
    let mut game = start(live.path(), &history);
    let mut is_exact = true;
    for version in 1..=input.int_in_range(1..=4)? {
        for _ in 0..input.int_in_range(1..=3)? {
            edit(&mut program, &mut input)?;
        }
        let fails = input.int_in_range(0..=4)? == 4;
        let text = source(&program) + if fails { "error('on purpose')" } else { "" };
        write!(history, "-- then:\n{}\n", &text[SHOW.len()..]).unwrap();
        let before = probe(&mut game);
        // A change is noticed by a file's time and length, and the time may not have moved.
        std::fs::write(live.path().join("main.lua"), format!("{text:width$}", width = 4000 + version)).unwrap();
        match game.reload() {
            Ok(reload) => is_exact &= reload.notes.is_empty(),
            Err(error) => assert!(fails && probe(&mut game) == before, "{error}\n{history}"),
        }
        if is_exact && !fails {
            assert_eq!(probe(&mut game), probe(&mut start(fresh.path(), &text)), "{history}");
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = play(Unstructured::new(bytes)));
