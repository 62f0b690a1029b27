//! Reads and writes the slots of live objects, whatever their kind.

use rustc_hash::FxHashMap;

use super::Merge;
use crate::engine::api::carry::AnyObject;
use crate::tools::heap::{Heap, Kind, Raw};
use crate::tools::reload::program::Program;
use crate::tools::reload::startup::graph::{self, Graph, Sort, Value};
use crate::tools::reload::syntax::words::Word;

impl<'a, 'h> Merge<'a, 'h> {
    pub(super) fn object(&self, raw: Raw<'h>) -> Option<AnyObject> {
        (raw.kind() == Kind::Userdata).then(|| AnyObject::of(self.heap.runtime, &self.heap.value(raw)))?
    }

    /// The bytes of a string of either start-up.
    pub(super) fn text(&self, word: Word) -> &'a [u8] {
        self.pairs.new.texts.get(&word).unwrap_or_else(|| &self.pairs.old.texts[&word])
    }

    /// Nil for a node.
    pub(super) fn old_scalar(&self, value: Value) -> Raw<'h> {
        scalar(self.heap, value, &|word| self.text(word))
    }

    /// What a live object has in a slot. A node as the key is a new one.
    pub(super) fn get(&self, holder: Raw<'h>, key: Value) -> Raw<'h> {
        match key {
            Value::Node(node) => self.heap.get(holder, self.now[node]),
            _ => get(self.heap, holder, key, &|word| self.text(word)),
        }
    }

    pub(super) fn set(&mut self, holder: Raw<'h>, key: Value, value: Raw<'h>) {
        let heap = self.heap;
        match (holder.kind(), key) {
            // Lua looks for a `__gc` as the metatable is set, so that must be whole by then.
            (_, Value::METATABLE) => self.metatables.push((holder, value)),
            (Kind::Table, _) => {
                let key = self.build(key);
                key.found().into_iter().for_each(|key| self.set_member(holder, key, value));
            }
            (Kind::Userdata, Value::Plain(_, index @ 1..)) => heap.set_component(holder, index as usize, value.bits()),
            (Kind::CClosure, _) if value.kind() != Kind::Thread => {}
            _ => {
                let place = place(heap, holder, key, &|word| self.text(word));
                place.into_iter().for_each(|place| heap.set_part(holder, place, value));
            }
        }
    }

    /// Sets a field, and the copies of it in the classes that play has derived from the table.
    fn set_member(&self, table: Raw<'h>, key: Raw<'h>, value: Raw<'h>) {
        let (heap, base) = (self.heap, self.heap.string("_base"));
        let was = heap.get(table, key);
        heap.set(table, key, value);
        if !self.built.contains(&table) || heap.field(table, "is_a").is_nil() || key == base {
            return;
        }
        let subclasses = self.subclasses.get_or_init(|| {
            let mut subclasses: FxHashMap<Raw, Vec<Raw>> = FxHashMap::default();
            for class in heap.all(&[Kind::Table]).filter(|class| !self.built.contains(class)) {
                heap.get(class, base)
                    .found()
                    .into_iter()
                    .for_each(|base| subclasses.entry(base).or_default().push(class));
            }
            subclasses
        });
        let mut pending = vec![table];
        while let Some(class) = pending.pop() {
            for subclass in
                subclasses.get(&class).into_iter().flatten().filter(|it| was != value && heap.get(**it, key) == was)
            {
                heap.set(*subclass, key, value);
                pending.push(*subclass);
            }
        }
    }
}

/// Gives the bytes of a string.
type Texts<'a, 't> = &'a dyn Fn(Word) -> &'t [u8];

fn scalar<'h>(heap: &Heap<'h>, value: Value, text: Texts) -> Raw<'h> {
    match value {
        Value::Plain(kind, bits) => Raw::plain(kind, bits),
        Value::Text(word) => heap.string(text(word)),
        Value::Node(_) => Raw::NIL,
    }
}

/// What a live object has in a slot, or nil if the key is a node.
pub fn get<'h>(heap: &Heap<'h>, holder: Raw<'h>, key: Value, text: Texts) -> Raw<'h> {
    match (holder.kind(), key) {
        (_, Value::METATABLE) => heap.metatable(holder),
        (Kind::Table, _) => heap.get(holder, scalar(heap, key, text)),
        (Kind::Userdata, Value::Plain(_, index)) if let Some(words) = heap.packed(holder) => {
            words.get(index as usize).map_or(Raw::NIL, |bits| Raw::plain(Kind::Float, *bits))
        }
        _ => place(heap, holder, key, text).map_or(Raw::NIL, |place| heap.part(holder, place)),
    }
}

/// Which of an object's parts a slot is.
fn place<'h>(heap: &Heap<'h>, holder: Raw<'h>, key: Value, text: Texts) -> Option<usize> {
    match (holder.kind(), key) {
        (Kind::Thread, Value::Text(name)) => {
            let (stack, is_alive) = heap.stack(holder);
            graph::locals(heap, &stack).get(text(name)).copied().filter(|_| is_alive)
        }
        (Kind::Closure, Value::Text(name)) => {
            heap.upvalues(heap.code(holder)).iter().position(|(upvalue, _)| *upvalue == text(name))
        }
        (Kind::Cell | Kind::CClosure | Kind::Userdata, Value::Plain(Kind::Integer, index)) => Some(index as usize),
        _ => None,
    }
}

/// Whether a live object was made as a node was.
pub fn could_be<'h>(heap: &Heap<'h>, program: &Program, graph: &Graph, node: usize, live: Raw<'h>) -> bool {
    match (&graph.nodes[node].sort, live.kind()) {
        (Sort::Table(makers), Kind::Table) => heap.makers(live)[0] == makers[0],
        (Sort::Closure(id), Kind::Closure) => {
            program.place(heap.about(heap.code(live)).serial).is_some_and(|place| place.ids().own == *id)
        }
        (Sort::Foreign(dump), Kind::Closure) => heap.dump(heap.code(live)) == *graph.texts[dump],
        (Sort::Native(function), Kind::CClosure) => heap.c_function(live).bits() == *function,
        (Sort::Packed(tag), Kind::Userdata) => heap.packed(live).is_some_and(|words| words[0] == *tag),
        (Sort::Object(object, _), Kind::Userdata) => {
            AnyObject::of(heap.runtime, &heap.value(live)).is_some_and(|it| it.class() == object.class())
        }
        (Sort::Thread(_), Kind::Thread) => heap.is_coroutine(live),
        (Sort::Cell { .. }, Kind::Cell) => true,
        _ => false,
    }
}
