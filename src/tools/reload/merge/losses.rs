//! Finds the edited objects that play has dropped or replaced, and follows the edit into a replacement where it can.

use rustc_hash::FxHashSet;

use super::pairs::Change;
use super::{Merge, Why};
use crate::tools::heap::{Kind, Raw};
use crate::tools::reload::startup::graph::{Mark, ROOT, Slot, Sort, Value};
use crate::tools::reload::syntax::words::Word;

impl<'h> Merge<'_, 'h> {
    pub(super) fn find_losses(&mut self, changes: &[Vec<Change>], followed: &FxHashSet<Word>) {
        let (heap, pairs, nodes) = (self.heap, self.pairs, &self.pairs.new.nodes);
        let is_news = |change: &Change| {
            let is_old = change.new.key == Value::NIL && change.old.is_removed();
            !is_old && !change.new.key.text().or(change.old.key.text()).is_some_and(|name| followed.contains(&name))
        };
        // Whether each node, or one that it owns, has been edited; and whether that goes for a live entry of its list.
        let (mut is_edited, mut has_edited_entry) = (vec![false; nodes.len()], vec![false; nodes.len()]);
        for (node, old) in pairs.old_of.iter().enumerate().rev().filter_map(|(node, old)| Some((node, (*old)?))) {
            is_edited[node] |= match (&pairs.old.nodes[old].sort, &nodes[node].sort) {
                (Sort::Object(_, before), Sort::Object(_, after)) => before != after,
                (_, Sort::Closure(_) | Sort::Foreign(_)) => false,
                _ => changes[node].iter().any(is_news) || !pairs.has_same_list(old, node),
            };
            let owner = nodes[node].owner.0;
            is_edited[owner] |= is_edited[node];
            has_edited_entry[owner] |= is_edited[node] && !self.now[node].is_nil();
        }

        for node in (ROOT + 1..nodes.len()).filter(|node| is_edited[*node] && pairs.old_of[*node].is_some()) {
            let (owner, key) = nodes[node].owner;
            let (holder, object) = (self.now[owner], self.now[node]);
            if matches!(holder.kind(), Kind::Nil | Kind::Closure) || matches!(nodes[node].sort, Sort::Cell { .. }) {
                continue;
            }
            let is_named = pairs.new.name(owner, key).is_some();
            let occupant = if is_named { self.get(holder, key) } else { Raw::NIL };
            let is_plays = occupant.kind() > Kind::String && !self.built.contains(&occupant);
            if is_plays
                && (self.follow_into_vector(node, occupant, &changes[node]) || self.follow_into_list(node, occupant))
            {
                continue;
            }
            let is_remade = is_plays
                && occupant.kind() == object.kind()
                && (object.kind() != Kind::Table || heap.lineage(occupant) == heap.lineage(object));
            // That play has removed some of a list's entries goes without saying, if the rest follow.
            if is_remade || object.is_nil() && (is_named || !has_edited_entry[owner]) {
                self.trouble_with(node, Why::Lost(if is_plays { occupant } else { Raw::NIL }));
            }
        }
    }

    /// `place = place + step` leaves another vector in the slot.
    fn follow_into_vector(&mut self, node: usize, occupant: Raw<'h>, changes: &[Change]) -> bool {
        let (Sort::Packed(tag), Kind::Userdata) = (&self.pairs.new.nodes[node].sort, occupant.kind()) else {
            return false;
        };
        let Some(words) = self.heap.packed(occupant).filter(|words| words[0] == *tag) else { return false };
        let (owner, key) = self.pairs.new.nodes[node].owner;
        let (copy, mark) =
            (self.heap.new_packed(&words), self.pairs.new.nodes[owner].slot(key).map_or(Mark::Setup, |it| it.mark));
        self.heap.set_metatable(copy, self.heap.metatable(occupant));
        for Change { old, new } in changes {
            self.merge_slot(node, copy, &Change { old: *old, new: Slot { mark, ..*new } });
        }
        self.set(self.now[owner], key, copy);
        true
    }

    /// `enemies = living` leaves another list in the slot, with some of the same entries.
    fn follow_into_list(&mut self, node: usize, occupant: Raw<'h>) -> bool {
        let Some(old) = self.pairs.old_of[node].map(|old| &self.pairs.old.nodes[old]) else { return false };
        let entries: FxHashSet<Raw> =
            old.list.iter().filter_map(|entry| Some(self.links.objects[entry.node()?])).collect();
        let mut live = (1..).map_while(|index| self.heap.get(occupant, Raw::integer(index)).found());
        let is_copy = old.slots.is_empty() && live.any(|entry| entries.contains(&entry));
        if is_copy {
            self.now[node] = occupant;
        }
        is_copy
    }
}
