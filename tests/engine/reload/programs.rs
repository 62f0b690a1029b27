//! Where play has changed nothing, any series of edits to definitions leaves the game as a fresh start would.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::Scratch;

const SHOW: &str = r#"
function show(value)
  if type(value) == "function" then return "f" .. show(value()) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, each in pairs(value) do parts[#parts + 1] = key .. "=" .. show(each) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end
"#;

enum Value {
    Leaf(String),
    Table(Vec<(Option<u32>, Value)>),
}

impl Value {
    fn source(&self) -> String {
        match self {
            Self::Leaf(text) => text.clone(),
            Self::Table(fields) => {
                let key = |key: &Option<u32>| key.map(|key| format!("k{key} = ")).unwrap_or_default();
                let fields: Vec<String> = fields.iter().map(|(name, value)| key(name) + &value.source()).collect();
                format!("{{ {} }}", fields.join(", "))
            }
        }
    }
}

struct Author {
    random: Xoshiro256PlusPlus,
    constants: [u32; 3],
    /// Each becomes `data.kN = value`.
    definitions: Vec<(u32, Value)>,
}

impl Author {
    fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit as u32) as usize
    }

    fn value(&mut self, depth: u32) -> Value {
        let n = self.below(3);
        Value::Leaf(match self.below(if depth < 3 { 10 } else { 7 }) {
            0 | 1 => n.to_string(),
            2 => format!("'s{n}'"),
            3 => format!("A + {n}"),
            4 => ["B", "config.c", "#config.list"][n].into(),
            5 => format!("function() return {n} end"),
            6 => format!("function() return {} end", ["A", "B + A", "config.c"][n]),
            _ => {
                let mut fields = Vec::new();
                (0..self.below(5)).for_each(|_| self.insert(&mut fields, depth));
                return Value::Table(fields);
            }
        })
    }

    fn insert(&mut self, fields: &mut Vec<(Option<u32>, Value)>, depth: u32) {
        let key = Some(self.below(8) as u32).filter(|key| *key < 4 && fields.iter().all(|field| field.0 != Some(*key)));
        fields.insert(self.below(fields.len() + 1), (key, self.value(depth + 1)));
    }

    fn edit_value(&mut self, value: &mut Value, depth: u32) {
        let (choice, Value::Table(fields)) = (self.below(8), &mut *value) else {
            *value = self.value(depth);
            return;
        };
        let [a, b] = [(); 2].map(|()| self.below(fields.len().max(1)));
        match choice {
            0 => *value = self.value(depth),
            _ if choice < 3 || fields.is_empty() => self.insert(fields, depth),
            3 => drop(fields.remove(a)),
            4 => fields.swap(a, b),
            _ => self.edit_value(&mut fields[a].1, depth + 1),
        }
    }

    fn edit(&mut self) {
        let mut definitions = std::mem::take(&mut self.definitions);
        let [a, b] = [(); 2].map(|()| self.below(definitions.len().max(1)));
        match self.below(10) {
            0 => self.constants[self.below(3)] = self.below(4) as u32,
            choice if choice < 3 || definitions.is_empty() => {
                let key = self.below(8) as u32;
                if definitions.iter().all(|definition| definition.0 != key) {
                    definitions.insert(a, (key, self.value(0)));
                }
            }
            3 => drop(definitions.remove(a)),
            4 => definitions.swap(a, b),
            _ => self.edit_value(&mut definitions[a].1, 0),
        }
        self.definitions = definitions;
    }

    fn save(&self, game: &Scratch) -> String {
        let [a, c, length] = self.constants;
        game.write("config.lua", format!("return {{ c = {c}, list = {{ {} }} }}", "0, ".repeat(length as usize)));
        let mut main = format!("local config = require 'config'\nlocal A = {a}\nB = A * 10 + config.c\ndata = {{}}\n");
        main.extend(self.definitions.iter().map(|(key, value)| format!("data.k{key} = {}\n", value.source())));
        game.write("main.lua", main.clone() + SHOW);
        main
    }
}

#[test]
fn edits_to_definitions_give_what_a_fresh_start_gives() {
    for seed in 0..4 {
        let mut author =
            Author { random: SeedableRng::seed_from_u64(seed), constants: [0; 3], definitions: Vec::new() };
        let game = Scratch::with(&[]);
        let mut before = author.save(&game);
        let (mut repl, mut fresh) = (game.repl(), game.repl());
        for _ in 0..100 {
            (0..=author.below(6)).for_each(|_| author.edit());
            let after = author.save(&game);
            let (actual, expected) = (repl.ask(":reload\nshow(data)"), fresh.ask(":restart\nshow(data)"));
            assert!(expected.starts_with('{'), "{}", fresh.errors());
            assert_eq!(actual, expected, "seed {seed}, from\n{before}\nto\n{after}");
            before = after;
        }
    }
}
