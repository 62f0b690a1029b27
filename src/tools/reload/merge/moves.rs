//! Finds the variables that have moved: between files, between a global and a local, or into or out of a table.

use rustc_hash::FxHashMap;

use super::pairs::Change;
use super::{Hints, Merge};
use crate::tools::heap::Raw;
use crate::tools::reload::startup::graph::{Graph, Mark, Slot, Sort, Value};
use crate::tools::reload::syntax::words::Word;

/// The one slot of each name, or `None` if there are several.
type ByName = FxHashMap<Word, Option<(usize, Slot)>>;

fn add(slots: &mut ByName, graph: &Graph, node: usize, slot: Slot) {
    let is_field = matches!(graph.nodes[node].sort, Sort::Table(_));
    let is_cell = slot.value.node().is_some_and(|held| matches!(graph.nodes[held].sort, Sort::Cell { .. }));
    if let Some(name) = graph.name(node, slot.key).filter(|_| (is_field || graph.holds_variables(node)) && !is_cell) {
        slots.entry(name).and_modify(|only| *only = None).or_insert(Some((node, slot)));
    }
}

impl<'h> Merge<'_, 'h> {
    pub(super) fn find_moves(&mut self, changes: &[Vec<Change>], hints: &Hints) {
        let (pairs, value_of_cell) = (self.pairs, Value::integer(0));
        // A variable's slot counts even while it is nil.
        let slots = |graph: &Graph, node: usize| match &graph.nodes[node].slots[..] {
            [] if graph.holds_variables(node) => vec![Slot { key: value_of_cell, value: Value::NIL, mark: Mark::File }],
            slots => slots.to_vec(),
        };
        let (mut gone, mut come) = (ByName::default(), ByName::default());
        for old in
            (0..pairs.old.nodes.len()).filter(|old| pairs.new_of[*old].is_none() && pairs.old.nodes[*old].age == 0)
        {
            slots(pairs.old, old).into_iter().for_each(|slot| add(&mut gone, pairs.old, old, slot));
        }
        for (node, changes) in changes.iter().enumerate() {
            let Some(old) = pairs.old_of[node] else {
                slots(pairs.new, node).into_iter().for_each(|slot| add(&mut come, pairs.new, node, slot));
                continue;
            };
            for change in changes.iter().filter(|change| !change.old.is_removed()) {
                match (change.old.key, change.new.key) {
                    _ if matches!(pairs.new.nodes[node].sort, Sort::Cell { .. }) => {}
                    (Value::NIL, _) => add(&mut come, pairs.new, node, change.new),
                    (_, Value::NIL) => add(&mut gone, pairs.old, old, change.old),
                    _ => {}
                }
            }
        }

        let globals = self.now[pairs.new.globals];
        let mut come: Vec<_> = come.into_iter().filter_map(|(name, only)| Some((name, only?))).collect();
        come.sort_by_key(|(name, _)| *name);
        for (name, (node, slot)) in come {
            let is_variable = pairs.new.holds_variables(node);
            let (was, live) = match gone.remove(&pairs.renames.earlier(name)).flatten() {
                Some((old, was)) if !self.links.objects[old].is_nil() => {
                    let is_from_variable = pairs.old.holds_variables(old);
                    let is_same = (is_variable || is_from_variable) && pairs.is_same(was.value, slot.value);
                    if !(is_variable && is_from_variable || is_same) {
                        continue;
                    }
                    (was.value, self.get(self.links.objects[old], was.key))
                }
                // It was a global that only play set.
                None if is_variable && hints.localised.contains(&name) => {
                    let Some(live) = self.get(globals, Value::Text(name)).found() else { continue };
                    if pairs.old.nodes[pairs.old.globals].slot(Value::Text(name)).is_some() {
                        continue;
                    }
                    self.set(globals, Value::Text(name), Raw::NIL);
                    (slot.value.node().map_or(slot.value, |_| Value::NIL), live)
                }
                _ => continue,
            };
            if slot.value == Value::NIL {
                let cell = self.build(Value::Node(node));
                self.set(cell, value_of_cell, if self.is_unplayed(was, live) { Raw::NIL } else { live });
            }
            self.moved.insert((node, slot.key), (was, live));
        }
        let mut globalised: Vec<_> = gone.into_iter().filter(|(name, _)| hints.globalised.contains(name)).collect();
        globalised.sort_by_key(|(name, _)| *name);
        for (name, (old, was)) in globalised.into_iter().filter_map(|(name, only)| Some((name, only?))) {
            if was.value == Value::NIL && self.get(globals, Value::Text(name)).is_nil() {
                self.set(globals, Value::Text(name), self.get(self.links.objects[old], was.key));
            }
        }
    }
}
