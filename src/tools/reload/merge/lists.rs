//! Merges an edit to a list with what play has done to it.
//!
//! Each entry that start-up built is followed into the new list and into the live one, so that an edit finds it wherever
//! play has moved it.

use rustc_hash::FxHashMap;

use super::Merge;
use super::pairs::Change;
use crate::tools::heap::{Kind, Raw};
use crate::tools::reload::startup::graph::{Slot, Value};
use crate::tools::reload::syntax::align::{Features, Item, Match, align};

impl<'h> Merge<'_, 'h> {
    pub(super) fn merge_list(&mut self, old: usize, node: usize, table: Raw<'h>) {
        if self.pairs.has_same_list(old, node) {
            return;
        }
        let (heap, old, new) = (self.heap, &self.pairs.old.nodes[old].list, &self.pairs.new.nodes[node]);
        let slot = |list: &[Value], index: usize| match list.get(index) {
            Some(value) => Slot { key: Value::integer(index + 1), value: *value, mark: new.list_mark },
            None => Slot { key: Value::NIL, value: Value::NIL, mark: new.list_mark },
        };
        let entry = |index: usize| heap.get(table, Raw::integer(index + 1)).found();
        let live: Vec<Raw> = (0..).map_while(entry).collect();
        if (live.len()..old.len()).any(|index| entry(index).is_some()) {
            // Play has left holes in it, so its numbers are keys and not an order.
            for index in 0..old.len().max(new.list.len()) {
                match new.list.get(index) {
                    Some(_) => {
                        self.merge_slot(node, table, &Change { old: slot(old, index), new: slot(&new.list, index) })
                    }
                    None => heap.set(table, Raw::integer(index + 1), Raw::NIL),
                }
            }
            return;
        }

        // An object that only one of the lists has is given a number that no node has.
        let stranger = |index: usize| Value::Node(usize::MAX - index);
        let objects: FxHashMap<Raw, Value> =
            old.iter().filter_map(|it| Some((self.links.objects[it.node()?], *it))).collect();
        let as_built = |(index, raw): (usize, &Raw<'h>)| {
            Value::of(heap, *raw).or(objects.get(raw).copied()).unwrap_or(stranger(index))
        };
        let played: Vec<Value> = live.iter().enumerate().map(as_built).collect();
        let translated: Vec<Value> =
            old.iter().enumerate().map(|(index, it)| self.pairs.to_new(*it).unwrap_or(stranger(index))).collect();
        let (origins, sources) = (follow(old, &played), follow(&translated, &new.list));
        let mut fates = vec![None; old.len()];
        for (index, source) in sources.iter().enumerate() {
            source.iter().for_each(|source| fates[source.old] = Some((index, source.moved)));
        }

        // Each run of entries starts with one of the live list, and is headed by the new entry that this stays as.
        let mut runs: Vec<(Option<usize>, Vec<Raw>)> = Vec::new();
        let mut arrivals = FxHashMap::default();
        for ((raw, origin), played) in live.iter().zip(origins).zip(&played) {
            match origin.map(|origin| (old[origin.old], fates[origin.old])) {
                Some((was, Some((index, has_moved)))) => {
                    let value = self.settle(node, &slot(&new.list, index), was, *raw);
                    if has_moved {
                        arrivals.insert(index, value);
                    } else {
                        runs.push((Some(index), vec![value]));
                    }
                }
                Some((was, None)) if was == *played || played.text().is_none() && live.len() == old.len() => {}
                _ => runs.push((None, vec![*raw])),
            }
        }
        // An entry that is new or has moved goes after the nearest one before it that is still in the list.
        let run_of: FxHashMap<usize, usize> =
            runs.iter().enumerate().filter_map(|(at, run)| Some((run.0?, at))).collect();
        let (mut merged, mut run) = (Vec::new(), None);
        for (index, source) in sources.iter().enumerate() {
            run = run_of.get(&index).or(run);
            let arrival = if source.is_none() { self.build(new.list[index]).found() } else { arrivals.remove(&index) };
            run.map_or(&mut merged, |run| &mut runs[*run].1).extend(arrival);
        }
        merged.extend(runs.into_iter().flat_map(|run| run.1));
        for index in 0..merged.len().max(live.len()) {
            heap.set(table, Raw::integer(index + 1), merged.get(index).copied().unwrap_or(Raw::NIL));
        }
    }
}

/// For each entry of a later list, the one of an earlier list that it was.
fn follow(earlier: &[Value], later: &[Value]) -> Vec<Option<Match>> {
    let sorted = |list: &[Value]| {
        let mut list = list.to_vec();
        list.sort_unstable();
        list
    };
    // Numbers that change while the length does not are a position, counters or cells, unless they were shuffled.
    let is_quantity = |value: &Value| matches!(value, Value::Plain(Kind::Integer | Kind::Float | Kind::Boolean, _));
    if earlier == later
        || earlier.len() == later.len() && later.iter().all(is_quantity) && sorted(earlier) != sorted(later)
    {
        return (0..later.len()).map(|old| Some(Match { old, moved: false })).collect();
    }
    // An object is only ever itself. Any other value may be what has become of the one in its place.
    let item = |value: &Value| Item {
        digest: value.word(),
        family: value.node().map_or(0, |_| value.word()),
        ..Item::default()
    };
    let [earlier, later]: [Vec<Item>; 2] = [earlier, later].map(|list| list.iter().map(item).collect());
    align(&earlier, &later, &|_, _| Features::default())
}
