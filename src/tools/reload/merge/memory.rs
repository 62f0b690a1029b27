//! Which live object each node of a start-up is, and what is remembered of those that edits have removed.
//!
//! What is removed stays in the graph for a while, and its live value is kept. So if the deletion is undone, it is found
//! again like anything else.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Merge;
use super::slots::could_be;
use crate::tools::heap::{Heap, Kind, Raw};
use crate::tools::reload::startup::graph::{Graph, Mark, Node, ROOT, Slot, Sort, Value};

/// The registry's names for the live objects, which are held weakly, and for the removed values.
const OBJECTS: &str = "reload objects";
const KEPT: &str = "reload kept";

/// For how many merges a deletion can be undone.
const MAX_AGE: u8 = 16;

pub struct Links<'h> {
    /// For each node, or nil once the object has been collected.
    pub objects: Vec<Raw<'h>>,
}

impl<'h> Links<'h> {
    pub fn load(heap: &Heap<'h>, graph: &Graph) -> Self {
        let table = Links::table(heap);
        Links { objects: (1..=graph.nodes.len()).map(|index| heap.get(table, Raw::integer(index))).collect() }
    }

    /// It has each node's object under the node's number plus one.
    pub(super) fn table(heap: &Heap<'h>) -> Raw<'h> {
        heap.field(heap.registry(), OBJECTS)
    }

    pub fn store(heap: &Heap<'h>, objects: &[Raw<'h>], kept: &[Raw<'h>]) {
        heap.set(heap.registry(), heap.string(OBJECTS), heap.new_list(objects, true));
        heap.set(heap.registry(), heap.string(KEPT), heap.new_list(kept, false));
    }

    /// The objects that edits have removed.
    pub fn removed(heap: &Heap<'h>) -> FxHashSet<Raw<'h>> {
        heap.pairs(heap.field(heap.registry(), KEPT)).into_iter().map(|(_, object)| object).collect()
    }

    pub(super) fn kept(&self, heap: &Heap<'h>, number: u32) -> Raw<'h> {
        heap.get(heap.field(heap.registry(), KEPT), Raw::integer(number as usize))
    }
}

/// What the new graph is to keep of the old.
#[derive(Default)]
pub struct Remains {
    nodes: Vec<Node>,
    slots: Vec<(usize, Slot)>,
}

impl Remains {
    pub fn add_to(self, graph: &mut Graph, old: &Graph) {
        let slots = self.nodes.iter().flat_map(|node| &node.slots).chain(self.slots.iter().map(|(_, slot)| slot));
        let others = self.nodes.iter().flat_map(|node| node.list.iter().chain([&node.owner.1])).copied();
        for word in slots.flat_map(|slot| [slot.key, slot.value]).chain(others).filter_map(Value::text) {
            graph.texts.extend(old.texts.get(&word).map(|text| (word, text.clone())));
        }
        graph.nodes.extend(self.nodes);
        for (node, slot) in self.slots {
            let slots = &mut graph.nodes[node].slots;
            slots.insert(slots.partition_point(|other| other.key < slot.key), slot);
        }
    }
}

impl<'h> Merge<'_, 'h> {
    /// Changes nothing in the game: the new start-up only has more of what play has built already, from files that it
    /// has loaded. Finds those objects, by their constructors and by where they are held.
    pub fn recognise(mut self) -> Remains {
        let (heap, pairs) = (self.heap, self.pairs);
        let mut by_constructor: FxHashMap<u32, [Vec<_>; 2]> = FxHashMap::default();
        for node in (0..pairs.new.nodes.len()).filter(|node| pairs.old_of[*node].is_none()) {
            if let [constructor] = pairs.new.nodes[node].makers()
                && *constructor != 0
            {
                by_constructor.entry(*constructor).or_default()[0].push(Raw::integer(node));
            }
        }
        for table in heap.all(&[Kind::Table]).filter(|table| !self.built.contains(table)) {
            by_constructor.entry(heap.lineage(table)).and_modify(|[_, tables]| tables.push(table));
        }
        for [nodes, tables] in by_constructor.values() {
            if let ([node], [table]) = (&nodes[..], &tables[..]) {
                self.now[node.bits() as usize] = *table;
                self.built.insert(*table);
            }
        }
        let mut pending: Vec<usize> = (0..pairs.new.nodes.len()).filter(|node| !self.now[*node].is_nil()).collect();
        while let Some(holder) = pending.pop() {
            let Node { slots, list, .. } = &pairs.new.nodes[holder];
            let entries = (1..).map(Value::integer).zip(list.iter().copied());
            for (key, value) in slots.iter().map(|slot| (slot.key, slot.value)).chain(entries) {
                let Some(node) = value.node().filter(|node| pairs.old_of[*node].is_none() && self.now[*node].is_nil())
                else {
                    continue;
                };
                let live = self.get(self.now[holder], key);
                if could_be(heap, self.code.program, pairs.new, node, live) && self.built.insert(live) {
                    self.now[node] = live;
                    pending.push(node);
                }
            }
        }
        for node in 0..pairs.new.nodes.len() {
            for change in pairs.changes(node).into_iter().filter(|change| change.new.key == Value::NIL) {
                if let Mark::Removed { kept, .. } = change.old.mark {
                    self.removed.push((node, change.old, self.links.kept(heap, kept)));
                }
            }
        }
        self.remember()
    }

    /// Stores the links of the new graph.
    pub(super) fn remember(&mut self) -> Remains {
        let (pairs, mut objects, mut kept) = (self.pairs, self.now.clone(), Vec::new());
        let mut places = pairs.new_of.clone();
        let is_remembered = |old: &usize| {
            pairs.new_of[*old].is_none() && pairs.old.nodes[*old].age < MAX_AGE && !self.links.objects[*old].is_nil()
        };
        let remembered: Vec<usize> = (0..places.len()).filter(is_remembered).collect();
        for old in &remembered {
            places[*old] = Some(objects.len());
            objects.push(self.links.objects[*old]);
            kept.push(self.links.objects[*old]);
        }
        let value = |value: Value| value.node().map_or(Some(value), |node| places[node].map(Value::Node));
        let mut remains = Remains::default();
        for node in remembered.into_iter().map(|old| &pairs.old.nodes[old]) {
            let slots = node.slots.iter().filter(|slot| !slot.is_removed());
            let mut slots: Vec<Slot> =
                slots.filter_map(|it| Some(Slot { key: value(it.key)?, value: value(it.value)?, ..*it })).collect();
            slots.sort_unstable_by_key(|slot| slot.key);
            let sort = match &node.sort {
                Sort::Thread(stack) => Sort::Thread(stack.map(|it| value(it).unwrap_or(Value::NIL)).into()),
                other => other.clone(),
            };
            remains.nodes.push(Node {
                owner: places[node.owner.0].zip(value(node.owner.1)).unwrap_or((ROOT, Value::NIL)),
                list: node.list.iter().filter_map(|entry| value(*entry)).collect(),
                list_mark: node.list_mark,
                age: node.age + 1,
                sort,
                slots,
            });
        }
        for (node, slot, live) in &self.removed {
            let age = if let Mark::Removed { age, .. } = slot.mark { age + 1 } else { 1 };
            if let Some(value) = value(slot.value).filter(|_| age <= MAX_AGE) {
                kept.push(*live);
                remains
                    .slots
                    .push((*node, Slot { key: slot.key, value, mark: Mark::Removed { age, kept: kept.len() as u32 } }));
            }
        }
        Links::store(self.heap, &objects, &kept);
        remains
    }
}
