//! Notices when play builds again what start-up built, as a `newGame` does, so that edits reach the new objects.
//!
//! That is looked for after each frame, while what was rebuilt is still as good as new. By the time of a reload, one level
//! with some bricks gone could not be told from another level.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Links;
use super::slots::{self, could_be};
use crate::engine::api::Runtime;
use crate::tools::heap::{Heap, Kind, Raw};
use crate::tools::reload::program::Place;
use crate::tools::reload::startup::StartUp;
use crate::tools::reload::startup::graph::{Node, Sort, Value};
use crate::tools::reload::syntax::FILE;
use crate::tools::reload::syntax::words::Word;

/// The tables nearest to the variables are watched, up to this many.
const MAX_WATCHED: usize = 200;

/// The named slots in which start-up has left a table.
#[derive(Clone)]
pub struct Watched {
    start_up: Rc<StartUp>,
    slots: Vec<Watch>,
}

#[derive(Clone)]
struct Watch {
    node: usize,
    /// The address of what the slot last held.
    seen: u64,
    /// For how many frames running that has changed. What is replaced in every frame is a value, such as a position.
    streak: u8,
}

impl Watched {
    pub fn new(runtime: &Runtime, start_up: Rc<StartUp>) -> Watched {
        let (graph, file_tables) = (&start_up.graph, start_up.program.file_tables());
        let can_be_rebuilt = |node: &usize| {
            let this @ Node { owner: (owner, key), .. } = &graph.nodes[*node];
            this.age == 0
                && this.makers().iter().any(|id| *id != 0)
                && graph.name(*owner, *key).is_some()
                && (graph.holds_variables(*owner) || !file_tables.contains(&this.makers()[0]))
        };
        let slots = Heap::still(runtime, |heap| {
            let (game, nodes) = (Live::new(heap, &start_up), (0..graph.nodes.len()).filter(can_be_rebuilt));
            nodes.take(MAX_WATCHED).map(|node| Watch { node, seen: game.occupant(node).bits(), streak: 0 }).collect()
        });
        Watched { start_up, slots }
    }

    /// Has each table that is new in its slot, and is a copy of what start-up put there, stand for that from now on.
    pub fn look(&mut self, runtime: &Runtime) {
        Heap::still(runtime, |heap| {
            let (game, mut built) = (Live::new(heap, &self.start_up), None);
            for watch in self.slots.iter_mut().filter(|watch| watch.streak < 3) {
                let occupant = game.occupant(watch.node);
                let is_new = std::mem::replace(&mut watch.seen, occupant.bits()) != occupant.bits();
                watch.streak = if is_new { watch.streak + 1 } else { 0 };
                if is_new && occupant.kind() == Kind::Table && occupant != game.link(watch.node) {
                    let all = || Links::load(heap, &self.start_up.graph).objects.into_iter().collect();
                    game.adopt(watch.node, occupant, built.get_or_insert_with(all));
                }
            }
        });
    }
}

/// A running game beside its start-up.
struct Live<'a, 'h> {
    heap: &'a Heap<'h>,
    start_up: &'a StartUp,
    links: Raw<'h>,
}

impl<'a, 'h> Live<'a, 'h> {
    fn new(heap: &'a Heap<'h>, start_up: &'a StartUp) -> Self {
        Live { heap, start_up, links: Links::table(heap) }
    }

    fn link(&self, node: usize) -> Raw<'h> {
        self.heap.get(self.links, Raw::integer(node + 1))
    }

    fn get(&self, holder: Raw<'h>, key: Value) -> Raw<'h> {
        slots::get(self.heap, holder, key, &|word| &self.start_up.graph.texts[&word])
    }

    /// What is now in the slot that start-up gave a node.
    fn occupant(&self, node: usize) -> Raw<'h> {
        let (owner, key) = self.start_up.graph.nodes[node].owner;
        self.link(owner).found().map_or(Raw::NIL, |holder| self.get(holder, key))
    }

    fn adopt(&self, node: usize, table: Raw<'h>, built: &mut FxHashSet<Raw<'h>>) {
        let Some(copies) = self.copies(node, table, built) else { return };
        for (node, copy) in copies {
            self.heap.set(self.links, Raw::integer(node + 1), copy);
            built.insert(copy);
        }
    }

    /// The object for a node and for each that it owns, if `table` has the same parts, lists as long and the same strings.
    fn copies(&self, root: usize, table: Raw<'h>, built: &FxHashSet<Raw<'h>>) -> Option<FxHashMap<usize, Raw<'h>>> {
        let (heap, StartUp { graph, program, .. }) = (self.heap, self.start_up);
        let (makers, own) = (heap.makers(table), graph.nodes[root].makers());
        let is_made_alike = makers[1..] == own[1..] && (makers[0] == own[0] || !graph.nodes[root].list.is_empty());
        if !is_made_alike || built.contains(&table) {
            return None;
        }
        let (mut copies, mut has_other_entries) = (FxHashMap::from_iter([(root, table)]), false);
        let mut pending = vec![(root, table, false)];
        while let Some((node, holder, is_listed)) = pending.pop() {
            let Node { slots, list, .. } = &graph.nodes[node];
            if !heap.get(holder, Raw::integer(list.len() + 1)).is_nil() {
                return None;
            }
            let slots = slots.iter().filter(|slot| slot.key.node().is_none() && !slot.is_removed());
            let entries = (1..).map(Value::integer).zip(list).map(|(key, value)| (key, *value, true));
            for (key, value, is_listed) in slots.map(|slot| (slot.key, slot.value, is_listed)).chain(entries) {
                let live = self.get(holder, key);
                match value {
                    Value::Node(held) if live == self.link(held) => {}
                    Value::Node(held) if could_be(heap, program, graph, held, live) && !built.contains(&live) => {
                        if graph.nodes[held].owner == (node, key) && copies.insert(held, live).is_none() {
                            let has_parts = !matches!(graph.nodes[held].sort, Sort::Thread(_) | Sort::Object(..));
                            pending.extend(has_parts.then_some((held, live, is_listed)));
                        }
                    }
                    _ if Value::of(heap, live) == Some(value) => {}
                    Value::Plain(..) if !live.is_nil() => has_other_entries |= is_listed,
                    _ => return None,
                }
            }
        }
        // Other numbers may be chance or a frame's movement, or else another level that is as large.
        (!has_other_entries || self.had_same_inputs(makers[0])).then_some(copies)
    }

    /// Whether the function with this constructor takes no arguments, and no count that start-up reads has changed.
    fn had_same_inputs(&self, constructor: u32) -> bool {
        let (StartUp { graph, program, ran, .. }, mut counts) = (self.start_up, FxHashSet::<Word>::default());
        for (node, this) in graph.nodes.iter().enumerate() {
            let holder = self.link(node).found();
            if let Some(holder) = holder.filter(|_| graph.holds_variables(node) || graph.holds_variables(this.owner.0))
            {
                let integers = this.slots.iter().filter(|slot| matches!(slot.value, Value::Plain(Kind::Integer, _)));
                let changed =
                    integers.filter(|slot| Value::of(self.heap, self.get(holder, slot.key)) != Some(slot.value));
                counts.extend(changed.filter_map(|slot| graph.name(node, slot.key)));
            }
        }
        let reads_count = |place: &Place| {
            let tokens = &place.outline().tokens;
            let mut span = place.function().span.clone();
            span.any(|token| counts.contains(&tokens[token].word) && tokens[token + 1].fixed() != "=")
        };
        let index = program.index();
        let functions = ran.iter().filter_map(|id| index.get(id)).map(|(place, _)| place);
        index.get(&constructor).is_none_or(|(place, _)| place.function().parameters == 0)
            && !functions.filter(|place| place.index != FILE).any(reads_count)
    }
}
