//! Tells the author what the running game does not show, each with its file and line.

use std::collections::BTreeSet;

use mlua::Table;
use rustc_hash::FxHashSet;

use super::merge::{Trouble, Why};
use super::program::{Id, Index, Place};
use super::startup::graph::{Graph, ROOT, Sort, Value};
use super::syntax::words::Word;
use super::syntax::{FILE, Span};
use crate::engine::api::Runtime;
use crate::engine::script::Result;
use crate::tools::heap::{self, Heap, Kind, Raw};

/// More than an author would read.
const MAX_NOTES: usize = 12;

/// A file and a line.
pub type Line = (String, u32);

pub struct Notes {
    sure: BTreeSet<(Line, String)>,
    /// Notes that are true only while an object is alive, which is in `witnesses` under the same number.
    doubtful: Vec<(Line, String)>,
    witnesses: Table,
    /// The index in `doubtful` for each of those.
    numbers: Vec<usize>,
}

impl Notes {
    pub fn new(runtime: &Runtime) -> Result<Notes> {
        let witnesses = runtime.lua.create_table()?;
        witnesses.set_metatable(Some(runtime.lua.create_table_from([("__mode", "v")])?))?;
        Ok(Notes { sure: BTreeSet::new(), doubtful: Vec::new(), witnesses, numbers: Vec::new() })
    }

    pub fn add(&mut self, line: Line, text: impl Into<String>) {
        self.sure.insert((line, text.into()));
    }

    /// Adds a note about an object that may be garbage by the time that the reload is over.
    pub fn add_about<'h>(&mut self, heap: &Heap<'h>, witness: Raw<'h>, line: Line, text: String) {
        let note = (line, text);
        let number = self.doubtful.iter().position(|other| *other == note).unwrap_or(self.doubtful.len());
        self.doubtful.extend((number == self.doubtful.len()).then_some(note));
        self.numbers.push(number);
        heap.set(heap.raw(&mlua::Value::Table(self.witnesses.clone())), Raw::integer(self.numbers.len()), witness);
    }

    /// The objects that have a note.
    pub fn witnesses<'h>(&self, heap: &Heap<'h>) -> FxHashSet<Raw<'h>> {
        heap.pairs(heap.raw(&mlua::Value::Table(self.witnesses.clone())))
            .into_iter()
            .map(|(_, object)| object)
            .collect()
    }

    pub fn finish(mut self, runtime: &Runtime) -> Result<Vec<String>> {
        if !self.doubtful.is_empty() {
            heap::collect_garbage(runtime)?;
        }
        let alive = self.witnesses.pairs::<usize, mlua::Value>().flatten().map(|(index, _)| self.numbers[index - 1]);
        self.sure.extend(alive.collect::<FxHashSet<_>>().into_iter().map(|number| self.doubtful[number].clone()));
        let mut notes: Vec<String> =
            self.sure.iter().map(|((file, line), text)| format!("{file}:{line}: {text}")).collect();
        if notes.len() > MAX_NOTES + 1 {
            let more = notes.split_off(MAX_NOTES).len();
            notes.push(format!("and {more} more"));
        }
        Ok(notes)
    }
}

impl Place {
    pub fn line(&self, span: &Span) -> Line {
        (self.edition.name.clone(), self.outline().line(span))
    }

    /// The first line of the function that differs from how it was.
    pub fn first_difference(&self, old: &Place) -> Line {
        let [before, after] = [old, self].map(|place| &place.outline().tokens[place.function().span.clone()]);
        let start =
            self.function().span.start + before.iter().zip(after).take_while(|(old, new)| old.word == new.word).count();
        self.line(&(start.min(self.function().span.end.saturating_sub(1))..start))
    }

    /// Where the function starts.
    pub fn first_line(&self) -> Line {
        self.line(&self.function().span)
    }
}

/// Finds the line that gives a slot of a start-up its value.
pub struct Finder<'a> {
    pub graph: &'a Graph,
    pub index: &'a Index,
    pub ran: &'a FxHashSet<Id>,
    /// The functions that have been edited, as they were and as they are.
    pub edited: &'a [(Place, Place)],
    /// For a slot that no line can be found for.
    pub fallback: Line,
}

impl Finder<'_> {
    pub fn describe<'h>(&self, heap: &Heap<'h>, troubles: Vec<Trouble<'h>>, notes: &mut Notes) {
        let mut seen = FxHashSet::default();
        for Trouble { node, key, why } in troubles {
            let (holder, name) = (&self.graph.nodes[node], self.graph.name(node, key));
            // Whatever the engine's own objects keep to themselves follows from what they show.
            let is_private = steps(self.graph, node, key).any(|(node, key)| {
                let is_engines = self.graph.nodes[node].makers() == [0] && node != self.graph.globals;
                is_engines && node != ROOT && key.text().is_some_and(|name| self.graph.texts[&name].starts_with(b"_"))
            });
            // The objects that one constructor made have one note between them.
            let maker = Some(holder.makers()).filter(|makers| makers.iter().any(|id| *id != 0)).ok_or(node);
            if is_private || seen.len() > 10 * MAX_NOTES || !seen.insert((maker, name)) {
                continue;
            }
            let (line, path) = (self.line(node, key), path_of(self.graph, node, key));
            let lost = format!("play has replaced or dropped {path}, which start-up now builds differently");
            match why {
                Why::Played => notes.add(line, format!("{path} keeps what play made of it")),
                Why::Renumbered => notes
                    .add(line, format!("start-up takes other ids from {path}, so one that play has kept may be wrong")),
                Why::Lost(other) if other.is_nil() => notes.add(line, lost),
                Why::Lost(other) => notes.add_about(heap, other, line, lost),
                Why::Stranded(what) => notes.add(line, format!("{path} is nil: a reload cannot make {what}")),
            }
        }
    }

    fn line(&self, node: usize, key: Value) -> Line {
        let own = self.graph.nodes[node].slot(key).and_then(|slot| slot.value.node());
        // Whatever holds a variable has nothing to do with its value.
        let variable =
            steps(self.graph, node, key).position(|(it, _)| matches!(self.graph.nodes[it].sort, Sort::Cell { .. }));
        let steps = steps(self.graph, node, key).take(variable.map_or(usize::MAX, |at| at + 1));
        let line = steps.take_while(|(node, _)| *node != ROOT).find_map(|(node, key)| {
            let name = self.graph.name(node, key);
            let makers = self.graph.nodes[node].makers().iter().filter_map(|id| self.index.get(id));
            let in_maker = |(place, table): &(Place, Option<usize>)| {
                let (outline, (_, fields)) = (place.outline(), place.outline().fields(place.index, *table));
                let field = fields.iter().find(|field| field.keys.last().map(|key| outline.tokens[*key].word) == name);
                field.map(|field| place.line(&field.value.span))
            };
            makers.rev().find_map(in_maker).or_else(|| self.assignment(name?))
        });
        let constructor = || {
            let (place, table) = self.index.get(self.graph.nodes[own?].makers().first()?)?;
            Some(place.line(&place.function().tables[(*table)?].span))
        };
        line.or_else(constructor).unwrap_or_else(|| self.fallback.clone())
    }

    /// Where start-up assigns to a name: in an edited function if it does, and else in any function before any file.
    fn assignment(&self, name: Word) -> Option<Line> {
        let find = |place: &Place| {
            let (outline, function) = (place.outline(), place.function());
            let targets = function.assignments.iter().map(|set| set.target.end - 1..set.target.end);
            let locals = function.locals.iter().map(|local| &outline.locals[*local]).filter(|local| local.word == name);
            let mut spans = targets.filter(|last| outline.tokens[last.start].word == name).chain(
                locals
                    .filter_map(|local| local.value.as_ref())
                    .map(|value| value.span.clone())
                    .filter(|span| !span.is_empty()),
            );
            spans
                .next()
                .filter(|_| self.ran.contains(&place.ids().own))
                .map(|span| (place.index == FILE, place.line(&span)))
        };
        let others =
            || self.index.values().filter(|(_, table)| table.is_none()).filter_map(|(place, _)| find(place)).min();
        self.edited.iter().filter_map(|(_, place)| find(place)).min().or_else(others).map(|(_, line)| line)
    }
}

/// The slot, and those that lead to it.
fn steps(graph: &Graph, node: usize, key: Value) -> impl Iterator<Item = (usize, Value)> {
    std::iter::successors(Some((node, key)), |(node, _)| (*node != ROOT).then(|| graph.nodes[*node].owner)).take(32)
}

/// Such as `level.doors[2].open`.
pub fn path_of(graph: &Graph, node: usize, key: Value) -> String {
    let mut path = String::new();
    for (node, key) in steps(graph, node, key).take_while(|(node, _)| *node != ROOT) {
        let sort = &graph.nodes[node].sort;
        let name = graph.name(node, key).map(|name| String::from_utf8_lossy(&graph.texts[&name]));
        match (name, key, sort) {
            (Some(name), ..) => path.insert_str(0, &format!(".{}", name.split('#').next().unwrap_or_default())),
            (_, Value::Plain(Kind::Integer, index), Sort::Table(_)) => {
                path.insert_str(0, &format!("[{}]", index as i64))
            }
            _ => {}
        }
        if node == graph.globals || matches!(sort, Sort::Cell { .. } | Sort::Thread(_)) {
            break;
        }
    }
    path.trim_start_matches('.').into()
}
