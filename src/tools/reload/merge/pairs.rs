//! Decides which object of the old start-up each one of the new is.
//!
//! Objects that two paired ones hold under one key are paired too: at once if they are alike, and otherwise only when
//! nothing surer has claimed them. Lists are aligned by content. What is left may have been moved or renamed.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::tools::reload::startup::graph::{Graph, Node, ROOT, Slot, Sort, Value};
use crate::tools::reload::syntax::align::{Features, Item, Side, align};
use crate::tools::reload::syntax::renames::Renames;
use crate::tools::reload::syntax::words::{Word, chain, plain_word};

pub struct Pairs<'a> {
    pub old: &'a Graph,
    pub new: &'a Graph,
    pub renames: &'a Renames,
    /// For each old node.
    pub new_of: Vec<Option<usize>>,
    /// For each new node.
    pub old_of: Vec<Option<usize>>,
}

/// A slot that differs. A side that lacks it has nil.
pub struct Change {
    pub old: Slot,
    pub new: Slot,
}

impl<'a> Pairs<'a> {
    pub fn new(old: &'a Graph, new: &'a Graph, renames: &'a Renames) -> Self {
        let pairs =
            Pairs { old, new, renames, new_of: vec![None; old.nodes.len()], old_of: vec![None; new.nodes.len()] };
        let (old, new) = (Contents::of(old), Contents::of(new));
        let mut pairer = Pairer { pairs, old, new, entered: VecDeque::new(), doubts: Default::default() };
        pairer.pair(ROOT, ROOT);
        pairer.spread();
        while pairer.pair_moved() {}
        pairer.pairs
    }

    pub fn is_same(&self, old: Value, new: Value) -> bool {
        self.to_new(old) == Some(new)
    }

    /// An old value as the new start-up has it, if it does.
    pub fn to_new(&self, old: Value) -> Option<Value> {
        old.node().map_or(Some(old), |node| self.new_of[node].map(Value::Node))
    }

    /// The slot of an old node that a key of its partner stands for.
    fn earlier_slot(&self, old: &'a Node, new: &Node, key: Value) -> Option<&'a Slot> {
        match key {
            Value::Node(node) => old.slot(Value::Node(self.old_of[node]?)),
            Value::Text(name) => old.slot(key).or_else(|| {
                let earlier = Value::Text(self.renames.earlier(name));
                old.slot(earlier).filter(|_| new.slot(earlier).is_none())
            }),
            Value::Plain(..) => old.slot(key),
        }
    }

    /// How a new node's slots differ from its partner's.
    pub fn changes(&self, node: usize) -> Vec<Change> {
        let Some(old) = self.old_of[node].map(|old| &self.old.nodes[old]) else { return Vec::new() };
        let (new, mut changes, mut kept) = (&self.new.nodes[node], Vec::new(), Vec::with_capacity(old.slots.len()));
        let blank = |slot: &Slot| Slot { key: Value::NIL, value: Value::NIL, ..*slot };
        for slot in &new.slots {
            let was = self.earlier_slot(old, new, slot.key);
            kept.extend(was.map(|was| was.key));
            let is_same = |was: &Slot| {
                self.is_same(was.key, slot.key) && self.is_same(was.value, slot.value) && !was.is_removed()
            };
            if !was.is_some_and(is_same) {
                changes.push(Change { old: was.copied().unwrap_or(blank(slot)), new: *slot });
            }
        }
        if kept.len() < old.slots.len() {
            kept.sort_unstable();
            let removed = old.slots.iter().filter(|slot| kept.binary_search(&slot.key).is_err());
            changes.splice(..0, removed.map(|slot| Change { old: *slot, new: blank(slot) }));
        }
        changes
    }

    /// The names of the variables and fields that have other values.
    pub fn changed_names(&self) -> FxHashSet<Word> {
        let name = |node: usize, key: Value| match &self.new.nodes[node] {
            Node { sort: Sort::Packed(_), owner, .. } => self.new.name(owner.0, owner.1),
            _ => self.new.name(node, key),
        };
        let each = |node| self.changes(node).into_iter().filter_map(move |change| name(node, change.new.key));
        (0..self.new.nodes.len()).flat_map(each).collect()
    }

    /// The names on the way to each piece of data that has another value.
    pub fn touched_names(&self) -> FxHashSet<Word> {
        let (nodes, mut names) = (&self.new.nodes, FxHashSet::default());
        let is_data = |change: &Change| {
            let is_code = |graph: &Graph, slot: Slot| {
                slot.value
                    .node()
                    .is_some_and(|held| matches!(graph.nodes[held].sort, Sort::Closure(_) | Sort::Cell { .. }))
            };
            !change.old.is_removed() && !is_code(self.old, change.old) && !is_code(self.new, change.new)
        };
        let mut is_touched = vec![false; nodes.len()];
        for (node, old) in self.old_of.iter().enumerate().rev().filter_map(|(node, old)| Some((node, (*old)?))) {
            for change in self.changes(node).into_iter().filter(is_data) {
                names.extend(self.new.name(node, change.new.key).or(self.old.name(old, change.old.key)));
                is_touched[node] = true;
            }
            is_touched[node] |= !self.has_same_list(old, node);
            let (owner, key) = nodes[node].owner;
            if is_touched[node] && !self.new.holds_variables(node) {
                names.extend(self.new.name(owner, key));
                is_touched[owner] = true;
            }
        }
        names
    }

    pub fn has_same_list(&self, old: usize, new: usize) -> bool {
        let (old, new) = (&self.old.nodes[old].list, &self.new.nodes[new].list);
        old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.is_same(*old, *new))
    }
}

/// Words for what the nodes of a graph are and hold.
struct Contents<'a> {
    graph: &'a Graph,
    /// Only nodes of one family can be partners.
    families: Vec<Word>,
    /// A node's family, name and strings, which stand for it where another refers to it.
    titles: Vec<Word>,
    /// All that it holds, with all that it owns.
    digests: Vec<Word>,
    present: FxHashSet<Word>,
}

impl<'a> Contents<'a> {
    fn of(graph: &'a Graph) -> Self {
        let families: Vec<Word> = graph.nodes.iter().map(|node| family(graph, node)).collect();
        let title = |(node, family): (&Node, &Word)| {
            let strings = node.slots.iter().filter_map(|slot| Some(chain([slot.key.text()?, slot.value.text()?])));
            chain([*family, node.owner.1.text().unwrap_or(0), strings.fold(0, u64::wrapping_add)])
        };
        let titles = graph.nodes.iter().zip(&families).map(title).collect();
        let mut this = Contents { graph, digests: families.clone(), families, titles, present: FxHashSet::default() };
        for node in (0..graph.nodes.len()).rev() {
            let own = if let Sort::Object(_, digest) = graph.nodes[node].sort { digest } else { 0 };
            this.digests[node] = chain([this.families[node], own, this.features(node).fold(0, u64::wrapping_add)]);
        }
        this.present = this.digests.iter().copied().collect();
        this
    }

    /// A word for each of a node's slots and entries.
    fn features(&self, node: usize) -> impl Iterator<Item = Word> {
        let word = move |key: Value, value: Value| match value {
            Value::Node(held) if held > node && self.graph.nodes[held].owner == (node, key) => self.digests[held],
            Value::Node(held) => self.titles[held],
            plain => plain.word(),
        };
        let Node { slots, list, .. } = &self.graph.nodes[node];
        let slots = slots.iter().filter(|slot| !slot.is_removed()).map(|slot| (slot.key, slot.value));
        let all = slots.chain((1..).map(Value::integer).zip(list.iter().copied()));
        all.map(move |(key, value)| chain([word(Value::NIL, key), word(key, value)]))
    }

    /// The table with this digest that a node owns, unless that is empty.
    fn wraps(&self, node: usize, digest: Word) -> Option<usize> {
        let (nodes, Node { slots, list, .. }) =
            (&self.graph.nodes, self.graph.nodes.get(node).filter(|_| self.present.contains(&digest))?);
        let mut held = slots.iter().map(|slot| slot.value).chain(list.iter().copied()).filter_map(Value::node);
        held.find(|held| {
            self.digests[*held] == digest && nodes[*held].owner.0 == node && nodes[*held].is_filled_table()
        })
    }

    /// The families of the closures that a table has.
    fn methods(&self, node: usize) -> FxHashSet<Word> {
        let nodes = &self.graph.nodes;
        let held = nodes[node].slots.iter().filter_map(|slot| slot.value.node().filter(|_| slot.key.text().is_some()));
        held.filter(|held| matches!(nodes[*held].sort, Sort::Closure(_))).map(|held| self.families[held]).collect()
    }

    /// If a table is not made as the `other` side's `class` is and has none of its methods, the one that it holds that is
    /// most like that.
    fn wraps_class(&self, node: usize, other: &Contents, class: usize) -> Option<usize> {
        let is_made_alike = |node: &usize| self.graph.nodes[*node].makers() == other.graph.nodes[class].makers();
        let methods = (!is_made_alike(&node)).then(|| other.methods(class))?;
        if methods.is_empty() || !self.methods(node).is_disjoint(&methods) {
            return None;
        }
        let slots = self.graph.nodes[node].slots.iter().filter(|slot| slot.key.text().is_some());
        let held = slots.filter_map(|slot| slot.value.node()).filter(is_made_alike);
        let alike = held.map(|held| (held, self.methods(held))).filter(|(_, own)| !own.is_disjoint(&methods));
        alike.min_by_key(|(_, own)| own.symmetric_difference(&methods).count()).map(|(held, _)| held)
    }

    fn likeness(&self, value: Value) -> Features {
        let Value::Node(node) = value else { return Features::default() };
        let Node { slots, sort, .. } = &self.graph.nodes[node];
        // A string counts double, as it often names its entry.
        let strings = slots.iter().filter_map(|slot| Some(chain([slot.value.text()?, slot.key.text()?])));
        let site = if let Sort::Table(makers) = sort { chain(makers.iter().map(|id| u64::from(*id))) } else { 0 };
        let title = strings.clone().next();
        Features { all: self.features(node).take(256).chain(strings).chain([site]).collect(), title }
    }
}

fn family(graph: &Graph, node: &Node) -> Word {
    let of = |value: Option<&Value>| value.and_then(|value| value.node()).map(|node| &graph.nodes[node]);
    match &node.sort {
        Sort::Table(_) => 1,
        Sort::Cell { .. } => 2,
        Sort::Closure(id) => chain([3, u64::from(*id)]),
        Sort::Foreign(word) | Sort::Packed(word) | Sort::Opaque(word) => *word,
        Sort::Native(function) => match of(node.slots.first().map(|slot| &slot.value)) {
            Some(Node { sort: Sort::Opaque(binding), .. }) => chain([*function, *binding]),
            _ => *function,
        },
        Sort::Object(object, digest) => match object.class() {
            (class, true) => plain_word(class.as_bytes()),
            (_, false) => *digest,
        },
        Sort::Thread(stack) => match of(stack.values.get(1)) {
            Some(Node { sort: Sort::Closure(id), .. }) => chain([4, u64::from(*id)]),
            _ => 4,
        },
    }
}

/// The order in which doubtful pairs are made.
enum Doubt {
    List,
    Edited,
    /// One of the two has a twin elsewhere.
    Twinned,
}

struct Pairer<'a> {
    pairs: Pairs<'a>,
    old: Contents<'a>,
    new: Contents<'a>,
    /// Pairs whose contents are still to be paired.
    entered: VecDeque<(usize, usize)>,
    doubts: [VecDeque<(usize, usize)>; 3],
}

impl Pairer<'_> {
    fn is_free(&self, old: usize, new: usize) -> bool {
        self.pairs.new_of[old].is_none()
            && self.pairs.old_of[new].is_none()
            && self.old.families[old] == self.new.families[new]
    }

    fn pair(&mut self, old: usize, new: usize) -> bool {
        let is_free = self.is_free(old, new);
        if is_free {
            (self.pairs.new_of[old], self.pairs.old_of[new]) = (Some(new), Some(old));
            self.entered.push_back((old, new));
        }
        is_free
    }

    fn suggest(&mut self, old: Value, new: Value) {
        let Some((old, new)) = old.node().zip(new.node()).filter(|(old, new)| self.is_free(*old, *new)) else { return };
        let (before, after) = (self.old.digests[old], self.new.digests[new]);
        if before == after {
            self.pair(old, new);
        } else if let Some(inner) = self.new.wraps(new, before).or_else(|| self.new.wraps_class(new, &self.old, old)) {
            self.pair(old, inner);
        } else if let Some(inner) = self.old.wraps(old, after).or_else(|| self.old.wraps_class(old, &self.new, new)) {
            self.pair(inner, new);
        } else {
            let is_twinned = self.new.present.contains(&before) || self.old.present.contains(&after);
            self.doubts[if is_twinned { Doubt::Twinned } else { Doubt::Edited } as usize].push_back((old, new));
        }
    }

    fn spread(&mut self) {
        loop {
            if let Some((old, new)) = self.entered.pop_front() {
                self.enter(old, new);
            } else if let Some((old, new)) = self.doubts[Doubt::List as usize].pop_front() {
                self.align_contents(old, new);
            } else if let Some((old, new)) = self.doubts.iter_mut().find_map(VecDeque::pop_front) {
                self.pair(old, new);
            } else {
                return;
            }
        }
    }

    fn enter(&mut self, old: usize, new: usize) {
        let (before, after) = (&self.old.graph.nodes[old], &self.new.graph.nodes[new]);
        for slot in &after.slots {
            if let Some(was) = self.pairs.earlier_slot(before, after, slot.key) {
                self.suggest(was.value, slot.value);
            }
        }
        if let (Sort::Thread(before), Sort::Thread(after)) = (&before.sort, &after.sort) {
            before.values.iter().zip(&after.values).take(2).for_each(|(old, new)| self.suggest(*old, *new));
        }
        if self.is_same_series(&before.list, &after.list) {
            let entries = before.list.iter().zip(&after.list).filter_map(|(old, new)| old.node().zip(new.node()));
            entries.for_each(|(old, new)| _ = self.pair(old, new));
        }
        // An entry that is alike and in the same place, in a list of the same length, has not moved.
        let mut is_settled = !after.slots.iter().any(|slot| slot.key.node().is_some());
        for (index, entry) in after.list.iter().enumerate() {
            let was =
                before.list.get(index).filter(|_| before.list.len() == after.list.len()).and_then(|was| was.node());
            match (was, entry.node()) {
                (Some(old), Some(new)) if self.old.digests[old] == self.new.digests[new] => drop(self.pair(old, new)),
                (_, new) => is_settled &= new.is_none(),
            }
        }
        if !is_settled {
            self.doubts[Doubt::List as usize].push_back((old, new));
        }
    }

    /// Whether two lists are the turns of one loop, which differ in their numbers alone, and not just in their order.
    /// Then a number that has gone from one entry to another does so by chance.
    fn is_same_series(&self, old: &[Value], new: &[Value]) -> bool {
        let kind = |contents: &Contents, entry: &Value| {
            let makers = contents.graph.nodes[entry.node()?].makers();
            let ids = makers.iter().map(|id| u64::from(*id));
            makers.iter().any(|id| *id != 0).then(|| entry.node().map(|it| chain(ids.chain([contents.titles[it]]))))?
        };
        let digests = |contents: &Contents, list: &[Value]| -> Vec<Word> {
            list.iter().filter_map(|entry| Some(contents.digests[entry.node()?])).collect()
        };
        let Some(first) = old.first().and_then(|first| kind(&self.old, first)) else { return false };
        let is_uniform = |contents, list: &[Value]| list.iter().all(|entry| kind(contents, entry) == Some(first));
        if old.len() != new.len() || !is_uniform(&self.old, old) || !is_uniform(&self.new, new) {
            return false;
        }
        let [mut before, mut after] = [digests(&self.old, old), digests(&self.new, new)];
        let kept = before.iter().zip(&after).filter(|(before, after)| before == after).count();
        before.sort_unstable();
        after.sort_unstable();
        kept <= 1 && before != after
    }

    /// Pairs the entries of two tables, and the objects that they have as keys.
    fn align_contents(&mut self, old: usize, new: usize) {
        let (before, after) = (&self.old.graph.nodes[old], &self.new.graph.nodes[new]);
        self.align(&before.list, &after.list);
        let keys =
            |node: &Node| node.slots.iter().map(|slot| slot.key).filter(|key| key.node().is_some()).collect::<Vec<_>>();
        self.align(&keys(before), &keys(after));
        for slot in after.slots.iter().filter(|slot| slot.key.node().is_some()) {
            if let Some(was) = self.pairs.earlier_slot(before, after, slot.key) {
                self.suggest(was.value, slot.value);
            }
        }
    }

    fn align(&mut self, old: &[Value], new: &[Value]) {
        let item = |contents: &Contents, value: Value, settled: Option<Value>| match (value, settled) {
            (Value::Node(node), None) => {
                Item { digest: contents.digests[node], family: contents.families[node], ..Item::default() }
            }
            (_, settled) => {
                let word = settled.unwrap_or(value).word();
                Item { digest: word, family: word, ..Item::default() }
            }
        };
        let is_paired = |value: &Value| value.node().is_some_and(|node| self.pairs.old_of[node].is_some());
        let before: Vec<Item> = old.iter().map(|value| item(&self.old, *value, self.pairs.to_new(*value))).collect();
        let after: Vec<Item> =
            new.iter().map(|value| item(&self.new, *value, Some(*value).filter(is_paired))).collect();
        let matches = align(&before, &after, &|side, index| match side {
            Side::Old => self.old.likeness(old[index]),
            Side::New => self.new.likeness(new[index]),
        });
        for (found, new) in matches.into_iter().zip(new) {
            if let Some((old, new)) = found.and_then(|found| old[found.old].node()).zip(new.node()) {
                self.pair(old, new);
            }
        }
    }

    /// Pairs some of what is no longer where it was, and says whether there was any.
    fn pair_moved(&mut self) -> bool {
        let mut waiting: FxHashMap<Word, VecDeque<usize>> = FxHashMap::default();
        for old in (0..self.old.graph.nodes.len()).filter(|old| self.pairs.new_of[*old].is_none()) {
            self.clues(Side::Old, old)
                .into_iter()
                .flatten()
                .for_each(|clue| waiting.entry(clue).or_default().push_back(old));
        }
        let free: Vec<usize> =
            (0..self.new.graph.nodes.len()).filter(|new| self.pairs.old_of[*new].is_none()).collect();
        let free: Vec<_> = free.into_iter().map(|new| (new, self.clues(Side::New, new))).collect();
        let mut has_paired = false;
        for rank in 0..CLUES {
            for (new, clues) in &free {
                let Some(olds) = clues[rank].and_then(|clue| waiting.get_mut(&clue)) else { continue };
                olds.drain(..olds.iter().take_while(|old| self.pairs.new_of[**old].is_some()).count());
                if let Some(old) = olds.iter().copied().take(8).find(|old| self.may_have_moved(*old, *new, rank)) {
                    has_paired |= self.pair(old, *new);
                    self.spread();
                }
            }
        }
        has_paired
    }

    /// What an object that has moved is known by, the surest first.
    fn clues(&self, side: Side, index: usize) -> [Option<Word>; CLUES] {
        let Contents { graph, digests, families, .. } = if let Side::Old = side { &self.old } else { &self.new };
        let node = &graph.nodes[index];
        let earlier = |name| if let Side::New = side { self.pairs.renames.earlier(name) } else { name };
        let is_closure = |node: &usize| matches!(graph.nodes[*node].sort, Sort::Closure(_));
        // A class or a module is known by any one of the functions that it has brought along.
        let functions = node.slots.iter().filter_map(|slot| slot.value.node()).filter(is_closure);
        let function =
            functions.filter(|function| graph.nodes[*function].owner.0 == index).map(|it| families[it]).min();
        let makers = Some(node.makers()).filter(|makers| makers.iter().any(|id| *id != 0));
        [
            graph.name(node.owner.0, node.owner.1).map(|name| chain([earlier(name), families[index]])),
            function.map(|function| !function),
            is_closure(&index).then(|| families[index]),
            makers.map(|makers| chain(makers.iter().map(|id| u64::from(*id)).chain([digests[index]]))),
            makers.filter(|makers| makers[0] != 0).map(|makers| chain([makers[0].into()])),
            node.is_filled_table().then(|| digests[index]),
        ]
    }

    /// An object moves to or from a variable, between lists, or to another key of its table. What was deleted before this edit comes back
    /// only by its name, its functions or as it was.
    fn may_have_moved(&self, old: usize, new: usize, clue: usize) -> bool {
        let (before, after) = (&self.old.graph.nodes[old], &self.new.graph.nodes[new]);
        let is_variable = |graph: &Graph, node: usize| {
            graph.holds_variables(graph.nodes[node].owner.0) || graph.holds_variables(node)
        };
        let is_variable = is_variable(self.old.graph, old) || is_variable(self.new.graph, new);
        let is_listed = before.owner.1.text().is_none()
            && after.owner.1.text().is_none()
            && self.pairs.new_of[before.owner.0].is_some()
            && self.pairs.old_of[after.owner.0].is_some();
        self.is_free(old, new)
            && match clue {
                0 => is_variable,
                1 => !is_listed,
                2 => is_variable || is_listed,
                3 | 5 if is_listed => clue == 3 || self.pairs.new_of[before.owner.0] == Some(after.owner.0),
                3 | 4 if self.pairs.new_of[before.owner.0] == Some(after.owner.0) && !is_listed => before.age == 0,
                _ => is_variable && before.age == 0,
            }
    }
}

const CLUES: usize = 6;
