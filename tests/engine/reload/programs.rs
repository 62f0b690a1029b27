//! Generated programs, and series of edits to them, against the [oracle](super::oracle).

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::oracle::{Trial, seeds};
use crate::support::Scratch;

/// In a template, `T` and `U` are variables that hold tables, `K` is a key, `N` a small number and `V` any value.
const STATEMENTS: &[&str] = &[
    "T = { K = V, V, V }",
    "T = {}",
    "T = U",
    "T.K = V",
    "T.K = nil",
    "T[N] = V",
    "T[U] = N",
    "count = count + N",
    "table.insert(T, V)",
    "table.insert(T, 1, { K = V })",
    "table.remove(T)",
    "for i = 1, N do T[#T + 1] = { K = V, i = i } end",
    "for i = 1, N do local own = V T[#T + 1] = function() return i, own end end",
    "if N > 1 then T.K = V else U.K = V end",
    "T = copy(U)",
    "T = Thing(V)",
    "T = Sub(N)",
    "setmetatable(T, { __index = { K = V } })",
    "function T.K() return V end",
    "function Thing:K() return V end",
    "Thing.K = N",
    "config.K = V",
    "on('K', function() count = count + N end)",
    "tween(N + 1, motion, { K = N })",
    "tween.delay(0.01, function() count = count * 2 + N end)",
    "input.bind('K', 'enter')",
    "fill(N * 60, 0, 0)",
    "brain = coroutine.wrap(function(step) local sum = N while true do sum = sum + step coroutine.yield(sum) end end) brain(N)",
];

const VALUES: &[&str] = &[
    "N",
    "N",
    "N + 0.5",
    "'K'",
    "true",
    "false",
    "count",
    "U[2] ~= nil",
    "#listeners",
    "U",
    "config.size * N",
    "{}",
    "{ V, V }",
    "{ name = 'K', K = V }",
    "vec2(N, N)",
    "Thing(N)",
    "counter(N)",
    "function() return N end",
    "function() return count, U end",
];

/// Each `@` is a list of statements. `draw` calls every function that it finds, so that what those have captured shows.
const MAIN: &str = "local config = require 'config'
local c, d, count, brain = {}, {}, 0, nil
a, b, motion, listeners = {}, {}, { x = 0, y = 0, z = 0 }, {}
local function on(event, listener) listeners[#listeners + 1] = { event, listener } end
local function copy(from) local to = {} for key, value in pairs(from) do to[key] = value end return to end
local function counter(step) local n = 0 return function() n = n + step return n end end
Thing = class()
function Thing:init(value) self.value = value end
@
Sub = class(Thing)
local function build()
@
end
function setup()
@
build()
end
function draw()
  rect(0, 0, 4, 4)
  results = { c, d, brain and brain() }
  for _, pair in ipairs(listeners) do pair[2]() end
  for _, holder in ipairs { a, b, c, d, Thing, Sub, config } do
    for _, key in ipairs { 1, 2, 3, 4, 'x', 'y', 'z' } do
      if type(holder[key]) == 'function' then results[#results + 1] = { holder[key]() } end
    end
  end
  results.count, results.bound = count, { pcall(input.down, 'x') }
end";

/// A template with its blanks filled in.
#[derive(Clone)]
struct Text {
    template: &'static str,
    blanks: Vec<Text>,
}

impl Text {
    fn source(&self) -> String {
        let mut blanks = self.blanks.iter();
        pieces(self.template)
            .map(|piece| if is_blank(piece) { blanks.next().unwrap().source() } else { piece.into() })
            .collect()
    }
}

fn pieces(template: &str) -> impl Iterator<Item = &str> {
    template
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
        .map(|piece| str::from_utf8(piece).unwrap())
}

fn is_blank(piece: &str) -> bool {
    ["T", "U", "K", "N", "V"].contains(&piece)
}

struct Author {
    random: Xoshiro256PlusPlus,
    lists: [Vec<Text>; 3],
    size: u32,
    /// The module's name, and what `c` and `b` are called.
    names: [&'static str; 3],
}

impl Author {
    fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit as u32) as usize
    }

    fn write(&mut self, blank: &str, depth: u32) -> Text {
        let choices: &[&str] = match blank {
            "T" | "U" => &["a", "b", "c", "d"],
            "K" => &["x", "y", "z"],
            "N" => &["1", "2", "3"],
            "V" if depth > 2 => &VALUES[..6],
            "V" => VALUES,
            _ => STATEMENTS,
        };
        let template = *choices.choose(&mut self.random).unwrap();
        Text {
            template,
            blanks: pieces(template)
                .filter(|piece| is_blank(piece))
                .map(|blank| self.write(blank, depth + 1))
                .collect(),
        }
    }

    fn alter(&mut self, text: &mut Text, depth: u32) {
        let index = self.below(text.blanks.len().max(1));
        let Some(blank) = pieces(text.template).filter(|piece| is_blank(piece)).nth(index) else { return };
        if text.blanks[index].blanks.is_empty() || self.below(3) == 0 {
            text.blanks[index] = self.write(blank, depth + 1);
        } else {
            self.alter(&mut text.blanks[index], depth + 1);
        }
    }

    fn edit(&mut self) {
        let (list, other) = (self.below(3), self.below(3));
        let (at, to) = (self.below(self.lists[list].len() + 1), self.below(self.lists[other].len() + 1));
        match (self.below(12), at < self.lists[list].len()) {
            (0, _) => self.size = self.below(4) as u32,
            (1, _) => self.names[list] = [["config", "settings"], ["c", "cargo"], ["b", "bag"]][list][self.below(2)],
            (2..=4, true) => drop(self.lists[list].remove(at)),
            (5, true) => {
                let moved = self.lists[list].remove(at);
                self.lists[other].insert(to.min(self.lists[other].len()), moved);
            }
            (6..=8, true) => {
                let mut text = self.lists[list][at].clone();
                self.alter(&mut text, 0);
                self.lists[list][at] = text;
            }
            _ => {
                let text = self.write("", 0);
                self.lists[list].insert(at, text);
            }
        }
    }

    fn save(&self, game: &Scratch) -> String {
        let lists = self.lists.iter().map(|list| list.iter().map(Text::source).collect::<Vec<_>>().join("\n"));
        let main = lists.fold(MAIN.to_owned(), |main, list| main.replacen('@', &list, 1));
        let rename =
            |piece| ["config", "c", "b"].iter().position(|name| *name == piece).map_or(piece, |name| self.names[name]);
        let main: String = pieces(&main).map(rename).collect();
        game.write(&format!("{}.lua", self.names[0]), format!("return {{ size = {} }}", self.size));
        game.write("main.lua", &main);
        main
    }
}

#[test]
fn edits_to_generated_programs_give_what_a_fresh_start_gives() {
    for seed in seeds(6) {
        let mut author = Author {
            random: SeedableRng::seed_from_u64(seed),
            lists: Default::default(),
            size: 1,
            names: ["config", "c", "b"],
        };
        let folder = Scratch::with(&[("game.toml", "size = [8, 8]")]);
        let mut before = author.save(&folder);
        let mut trial = Trial::new(folder);
        for _ in 0..60 {
            let lists = author.lists.clone();
            (0..=author.below(4)).for_each(|_| author.edit());
            let after = author.save(&trial.folder);
            if trial.reload(3, &format!("seed {seed}, from\n{before}\nto\n{after}")) {
                before = after;
            } else {
                author.lists = lists;
            }
        }
        assert!(trial.compared >= 45, "seed {seed}: only {} edits applied with no notice", trial.compared);
    }
}
