//! Makes in the live heap what only the new start-up has.

use super::{Merge, Why};
use crate::tools::heap::{Kind, Raw};
use crate::tools::reload::startup::graph::{Node, Sort, Value};
use crate::tools::reload::syntax::words::plain_word;

impl<'h> Merge<'_, 'h> {
    /// The live value for one of the new start-up. An object that it makes is empty until [`Merge::fill`].
    pub(super) fn build(&mut self, value: Value) -> Raw<'h> {
        let Value::Node(node) = value else { return self.old_scalar(value) };
        if self.now[node].is_nil() {
            match self.make(&self.pairs.new.nodes[node]) {
                Ok(object) => {
                    self.now[node] = object;
                    self.unfilled.push(node);
                }
                Err(what) => self.trouble_with(node, Why::Stranded(what)),
            }
        }
        self.now[node]
    }

    fn make(&mut self, node: &Node) -> Result<Raw<'h>, String> {
        let (heap, nodes) = (self.heap, &self.pairs.new.nodes);
        let can_copy =
            |value: Value| matches!(value.node().map(|it| &nodes[it].sort), Some(Sort::Thread(it)) if !it.must_close);
        Ok(match &node.sort {
            Sort::Table(makers) => {
                let table = heap.new_table(node.list.len(), node.slots.len());
                heap.set_makers(table, makers);
                table
            }
            Sort::Cell { .. } => heap.new_cell(Raw::NIL),
            Sort::Closure(id) => heap.new_closure(self.code.by_id(*id).ok_or("a function whose file has gone")?),
            Sort::Foreign(dump) => heap.new_closure(heap.undump(self.text(*dump))),
            Sort::Packed(tag) => {
                let numbers = node.slots.iter().filter_map(|slot| {
                    if let Value::Plain(Kind::Float, bits) = slot.value { Some(bits) } else { None }
                });
                heap.new_packed(&[*tag].into_iter().chain(numbers).collect::<Vec<_>>())
            }
            Sort::Object(object, _) => heap.raw(&self.carrier.userdata(*object).map_err(|what| what.to_string())?),
            Sort::Thread(stack) if !stack.must_close => heap.new_thread(),
            // That is what `coroutine.wrap` gives.
            Sort::Native(function) if matches!(node.slots[..], [only] if can_copy(only.value)) => {
                heap.new_c_closure(Raw::plain(Kind::CFunction, *function))
            }
            Sort::Thread(_) => return Err("a coroutine that has a <close> variable".into()),
            Sort::Native(_) | Sort::Opaque(_) => return Err("an iterator that is under way".into()),
        })
    }

    pub(super) fn fill(&mut self) {
        let heap = self.heap;
        while let Some(index) = self.unfilled.pop() {
            let (object, node) = (self.now[index], &self.pairs.new.nodes[index]);
            match &node.sort {
                Sort::Closure(_) | Sort::Foreign(_) => {
                    let cells = self.cells(node, heap.code(object));
                    cells.into_iter().enumerate().for_each(|(place, cell)| heap.set_part(object, place, cell));
                }
                Sort::Thread(stack) => {
                    let stack = stack.map(|value| self.build(value));
                    heap.rewrite(object, &stack.without_calls());
                    self.merged.threads.push((object, stack));
                }
                _ => {
                    for (entry, index) in node.list.iter().zip(1..) {
                        heap.set(object, Raw::integer(index), self.build(*entry));
                    }
                    for slot in &node.slots {
                        let value = match self.moved.get(&(index, slot.key)) {
                            Some(&(old, live)) => self.settle(index, slot, old, live),
                            None => self.build(slot.value),
                        };
                        self.set(object, slot.key, value);
                    }
                }
            }
        }
        self.metatables.drain(..).for_each(|(object, metatable)| heap.set_metatable(object, metatable));
    }

    /// Notes what a closure that start-up made is to become, if its code or its cells have changed.
    pub(super) fn follow_closure(&mut self, index: usize, closure: Raw<'h>, has_other_cells: bool) {
        let (heap, node) = (self.heap, &self.pairs.new.nodes[index]);
        let newer = if let Sort::Closure(id) = node.sort { self.code.newer(id, heap.code(closure)) } else { None };
        if let Some(code) = newer.or(has_other_cells.then(|| heap.code(closure))) {
            let cells = self.cells(node, code);
            self.merged.closures.insert(closure, (code, cells));
        }
    }

    fn cells(&mut self, closure: &Node, code: Raw<'h>) -> Vec<Raw<'h>> {
        let upvalues = self.heap.upvalues(code);
        let cell = |(name, is_spare): (&[u8], bool)| match closure
            .slot(Value::Text(plain_word(name)))
            .map(|slot| slot.value)
        {
            // The collector has let this one go.
            Some(Value::Node(cell)) if is_spare && self.pairs.old_of[cell].is_some() => self.now[cell],
            Some(cell) => self.build(cell),
            None if is_spare => Raw::NIL,
            None => self.heap.new_cell(Raw::NIL),
        };
        upvalues.into_iter().map(cell).collect()
    }
}
