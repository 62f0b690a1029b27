//! Makes the plain tables that play has made into objects of the class that has taken their constructor's place.

use mlua::Table;
use rustc_hash::{FxHashMap, FxHashSet};

use super::notes::{Line, Notes};
use super::program::{Id, Index, Place};
use super::startup::graph::{Graph, Sort, Value};
use super::syntax::words::{Word, plain_word};
use crate::tools::heap::{Heap, Kind, Raw};

/// A constructor that an edit has taken out of a function, which calls something new instead.
struct Gone {
    line: Line,
    /// The makers of the class's objects, and its node in the new start-up.
    class: Option<(Vec<Id>, usize)>,
}

#[derive(Default)]
pub struct Conversions {
    gone: FxHashMap<Id, Gone>,
    /// The tables of each class.
    converted: Vec<(usize, Table)>,
}

fn names(place: &Place, table: Option<usize>) -> FxHashSet<Word> {
    let (outline, (_, fields)) = (place.outline(), place.outline().fields(place.index, table));
    fields.iter().filter_map(|field| Some(outline.tokens[*field.keys.first()?].word)).collect()
}

impl Conversions {
    /// A class is taken for a constructor if it is new, and gives most of the same fields.
    pub fn find(edited: &[(Place, Place)], [old, new]: [&Index; 2], start_up: Option<&Graph>) -> Conversions {
        let mut gone = FxHashMap::default();
        let calls_anew = |(old, new): &&(Place, Place)| new.ids().calls.iter().any(|id| !old.ids().calls.contains(id));
        for (before, after) in edited.iter().filter(calls_anew) {
            for (table, id) in before.ids().tables.iter().enumerate().filter(|(_, id)| !new.contains_key(id)) {
                let fields = names(before, Some(table));
                let likeness = |(id, (place, table)): (&Id, &(Place, Option<usize>))| {
                    let shared = names(place, *table).intersection(&fields).count();
                    let makers = if table.is_some() { vec![*id] } else { vec![0, *id] };
                    let class = (2 * shared > fields.len()).then(|| class_with(start_up?, place.ids().own))??;
                    Some((shared, makers, class))
                };
                let best = new.iter().filter(|(id, _)| !old.contains_key(id)).filter_map(likeness).max();
                let class = best.map(|(_, makers, class)| (makers, class));
                gone.extend((!fields.is_empty()).then(|| (*id, Gone { line: after.first_difference(before), class })));
            }
        }
        Conversions { gone, converted: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.gone.is_empty()
    }

    /// Before the objects are surveyed: has them count as the class's, so that they get its fields.
    pub fn claim<'h>(&mut self, heap: &Heap<'h>, built: &[Raw<'h>], notes: &mut Notes) {
        let (built, mut classes): (FxHashSet<_>, FxHashMap<usize, Vec<Raw>>) =
            (built.iter().collect(), Default::default());
        for table in heap.all(&[Kind::Table]).filter(|it| !built.contains(it) && heap.metatable(*it).is_nil()) {
            match self.gone.get(&heap.lineage(table)) {
                Some(Gone { class: Some((makers, class)), .. }) => {
                    heap.set_makers(table, makers);
                    classes.entry(*class).or_default().push(table);
                }
                Some(Gone { line, .. }) => {
                    notes.add_about(
                        heap,
                        table,
                        line.clone(),
                        "the tables that play has made here stay as they are".into(),
                    );
                }
                None => {}
            }
        }
        let list = |tables: Vec<Raw<'h>>| heap.value(heap.new_list(&tables, false)).as_table().cloned();
        self.converted = classes.into_iter().filter_map(|(class, tables)| Some((class, list(tables)?))).collect();
    }

    /// Once the merge has made the classes. `objects` are those of the new start-up.
    pub fn apply<'h>(self, heap: &Heap<'h>, objects: &[Raw<'h>]) {
        for (class, tables) in self.converted {
            let tables = heap.pairs(heap.raw(&mlua::Value::Table(tables)));
            tables.into_iter().for_each(|(_, table)| heap.set_metatable(table, objects[class]));
        }
    }
}

/// The table that has a function as a member, and is a metatable for lookups in itself.
fn class_with(graph: &Graph, function: Id) -> Option<usize> {
    let closure = graph.nodes.iter().find(|node| matches!(node.sort, Sort::Closure(id) if id == function))?;
    let (class, index) = (closure.owner.0, Value::Text(plain_word(b"__index")));
    graph.nodes[class].slot(index).is_some_and(|slot| slot.value == Value::Node(class)).then_some(class)
}
