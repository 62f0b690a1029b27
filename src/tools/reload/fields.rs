//! Has the objects that play has made follow an edit to what made them.
//!
//! Each table knows its makers: its constructor, and the functions that set it up. Between them they give it its fields.

use std::collections::BTreeMap;

use mlua::{Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::given::{Arguments, Given, Ideals};
use super::merge::pairs::Pairs;
use super::notes::Notes;
use super::program::{Id, Index, Place};
use super::startup::graph::Sort;
use super::syntax::makers::Subject;
use super::syntax::renames::Renames;
use super::syntax::words::Word;
use crate::engine::api::Runtime;
use crate::engine::script::Result;
use crate::tools::heap::{Heap, Kind, Raw};

enum Change {
    /// With the constants among the fields that it is worked out from, which play may have changed since.
    Gained(Given, Arguments, Vec<Given>),
    /// The objects that still have the old value get the new, or lose the field.
    Retuned {
        old: Given,
        value: Value,
        new: Option<Given>,
    },
    /// As `Retuned`, for a value that each object has worked out from its other fields.
    Derived {
        old: Given,
        new: Given,
        is_edited: bool,
    },
    Renamed {
        old: Given,
        new: Given,
    },
    Unfollowed(Given),
}

#[derive(Default)]
pub struct Fields(Vec<Group>);

/// Objects that were made in the same way.
struct Group {
    objects: Table,
    changes: Vec<Change>,
    /// If any change is derived: the objects as their old makers gave them.
    ideals: Option<Ideals>,
}

/// The source before and after an edit.
pub struct Survey<'a> {
    pub old: &'a Index,
    pub new: &'a Index,
    pub renames: &'a Renames,
    /// The names whose values start-up has changed.
    pub changed: &'a FxHashSet<Word>,
}

impl Survey<'_> {
    /// Whether an edit to a function changes what it gives to any object.
    pub fn concerns(old: &Place, new: &Place) -> bool {
        let all = |place: &Place| -> Vec<(Id, Word, Word)> {
            let (outline, ids) = (place.outline(), place.ids());
            let makers = ids.tables.iter().enumerate().map(|(table, id)| (*id, Some(table))).chain([(ids.own, None)]);
            let fields = makers.flat_map(|(id, table)| givens(place, table).map(move |it| (id, it)));
            fields.map(|(id, it)| (id, outline.digest(&it.field.span, []), it.shape())).collect()
        };
        all(old) != all(new)
    }

    /// Looks at the objects before the reload changes anything. `built` gives those that start-up made, which are left out.
    pub fn run(
        &self,
        runtime: &Runtime,
        pairs: Option<&Pairs>,
        built: impl for<'h> Fn(&Heap<'h>) -> Vec<Raw<'h>>,
    ) -> Result<Fields> {
        let groups = Heap::still(runtime, |heap| {
            let built = built(heap);
            let gains = pairs.map(|pairs| self.new_initialisers(pairs, &built)).unwrap_or_default();
            let (built, mut lineages) = (FxHashSet::from_iter(built), BTreeMap::<u32, Vec<Raw>>::new());
            for table in heap.all(&[Kind::Table]).filter(|table| !built.contains(table)) {
                if let Some(id) = gains.get(&heap.metatable(table)) {
                    heap.set_makers(table, &[&[*id], &heap.makers(table)[..]].concat());
                }
                if heap.lineage(table) != 0 {
                    lineages.entry(heap.lineage(table)).or_default().push(table);
                }
            }
            let group = |mut tables: Vec<Raw<'_>>| {
                let (makers, differences) = (heap.makers(tables[0]), self.differences(&heap.makers(tables[0])));
                tables.reverse();
                (!differences.is_empty()).then(|| (heap.value(heap.new_list(&tables, false)), makers, differences))
            };
            lineages.into_values().filter_map(group).collect::<Vec<_>>()
        });
        let mut fields = Fields::default();
        for (objects, makers, differences) in groups {
            let Value::Table(objects) = objects else { continue };
            let changes: Vec<_> =
                differences.into_iter().filter_map(|(old, new)| self.change(runtime, &makers, old, new)).collect();
            let is_derived = changes.iter().any(|change| matches!(change, Change::Derived { .. }));
            let ideals = is_derived.then(|| Ideals::of(runtime, &objects)).transpose()?;
            for change in &changes {
                if let (Some(ideals), Change::Retuned { old, .. } | Change::Derived { old, .. }) = (&ideals, change) {
                    ideals.give(runtime, old)?;
                }
            }
            fields.0.push(Group { objects, changes, ideals });
        }
        Ok(fields)
    }

    /// The live classes that are to have an initialiser which is new to the program, with that.
    fn new_initialisers<'h>(&self, pairs: &Pairs, built: &[Raw<'h>]) -> FxHashMap<Raw<'h>, Id> {
        let nodes = &pairs.new.nodes;
        let is_new = |id: &Id| {
            !self.old.contains_key(id) && self.new.get(id).is_some_and(|(it, _)| it.outline().is_initialiser(it.index))
        };
        let initialiser = |node: usize| {
            let mut held = nodes[node].slots.iter().filter_map(|slot| slot.value.node());
            held.find_map(|held| if let Sort::Closure(id) = nodes[held].sort { Some(id).filter(is_new) } else { None })
        };
        let classes = pairs.old_of.iter().enumerate().filter_map(|(node, old)| Some((node, built[(*old)?].found()?)));
        classes.filter_map(|(node, class)| Some((class, initialiser(node)?))).collect()
    }

    /// Each field that differs or may, as it was and as it is.
    fn differences(&self, makers: &[Id]) -> Vec<(Option<Given>, Option<Given>)> {
        // A maker that has gone takes nothing with it.
        let makers: Vec<Id> = makers.iter().copied().filter(|id| self.new.contains_key(id)).collect();
        let earlier: Vec<Id> = makers.iter().copied().filter(|id| self.old.contains_key(id)).collect();
        let mut old: FxHashMap<Vec<Word>, Given> = fields(self.old, &earlier).into_iter().collect();
        let new = fields(self.new, &makers);
        let kept: FxHashSet<Vec<Word>> = new.iter().map(|(key, _)| key.clone()).collect();
        let (mut differences, mut differing) = (Vec::new(), FxHashSet::default());
        for (key, new) in new {
            // A new initialiser calls its base's, which has been called.
            let is_new_maker = !self.old.contains_key(&new.place.ids().own);
            let callee = new.place.outline().source(&(new.field.span.end - 1..new.field.span.end));
            if is_new_maker && new.field.keys.is_empty() && callee == new.place.outline().short_name(new.place.index) {
                continue;
            }
            let earlier: Vec<Word> = key.iter().map(|word| self.renames.earlier(*word)).collect();
            let old = old.remove(&key).or_else(|| old.remove(&earlier).filter(|_| !kept.contains(&earlier)));
            let may_differ = new.inputs().any(|word| self.changed.contains(&word) || differing.contains(&word));
            if old.as_ref().is_none_or(|old| old.keys() != new.keys() || old.shape() != new.shape() || may_differ) {
                differing.extend(key.last().filter(|_| new.is_plain()).copied());
                differences.push((old, Some(new)));
            }
        }
        let mut removed: Vec<Given> = old.into_values().collect();
        removed.sort_by_key(Given::name);
        differences.extend(removed.into_iter().map(|old| (Some(old), None)));
        differences
    }

    fn change(&self, runtime: &Runtime, makers: &[Id], old: Option<Given>, new: Option<Given>) -> Option<Change> {
        let Some(old) = old else {
            let new = new?;
            let maker = self.old.get(&new.place.ids().own);
            let mut arguments = maker.map(|(old, _)| new.new_arguments(old)).unwrap_or_default();
            let kept = new.kept_arguments().into_iter().filter(|kept| arguments.iter().all(|new| new.0 != kept.0));
            arguments.extend(kept.collect::<Vec<_>>());
            let is_sure = new.field.is_sure && !new.field.keys.is_empty();
            let makers: Vec<Id> = makers.iter().copied().filter(|id| self.new.contains_key(id)).collect();
            let is_read = |(key, it): &(Vec<Word>, Given)| it.is_constant() && new.inputs().any(|word| *key == [word]);
            let constants = fields(self.new, &makers).into_iter().filter(|it| new.is_plain() && is_read(it));
            let constants = constants.map(|(_, given)| given).collect();
            return Some(if is_sure { Change::Gained(new, arguments, constants) } else { Change::Unfollowed(new) });
        };
        let words = |given: &Given| given.words().map(|it| self.renames.earlier(it)).collect::<Vec<_>>();
        let is_edited = new.as_ref().is_some_and(|new| new.shape() != old.shape() && words(new) != words(&old));
        let is_constant = old.is_constant()
            && new.as_ref().is_none_or(|new| new.is_constant() && new.function(runtime, &[]).is_ok() || !is_edited);
        let value = || runtime.call::<Value>(old.function(runtime, &[]).ok()?, ()).ok();
        let is_derived = |it: &Given| {
            it.is_plain() && it.field.keys.len() == 1 && it.function(runtime, &it.kept_arguments()).is_ok()
        };
        match (new, is_constant.then(value).flatten()) {
            (Some(new), _) if new.keys() != old.keys() && !new.keys().is_empty() => Some(Change::Renamed { old, new }),
            (new, Some(value)) => Some(Change::Retuned { old, value, new }),
            (Some(new), None) if is_derived(&old) && is_derived(&new) => Some(Change::Derived { old, new, is_edited }),
            (Some(new), None) if is_edited && new.is_constant() => {
                Some(Change::Retuned { old, value: Value::Nil, new: Some(new) })
            }
            (new, None) => {
                let is_retuned = |new: &Given| {
                    new.is_plain() && new.reads_settings() && new.inputs().any(|word| self.changed.contains(&word))
                };
                new.filter(|new| is_edited || is_retuned(new)).map(Change::Unfollowed)
            }
        }
    }
}

/// What one of a function's constructors, or with none the function itself, gives an object.
fn givens(place: &Place, table: Option<usize>) -> impl Iterator<Item = Given> {
    let (subject, fields) = place.outline().fields(place.index, table);
    fields.into_iter().map(move |field| Given { place: place.clone(), subject, table, field })
}

/// The fields that some makers give an object, by the words of their keys, in the order in which they are set.
fn fields(index: &Index, makers: &[Id]) -> Vec<(Vec<Word>, Given)> {
    let is_initialiser = |(place, table): &&(Place, Option<usize>)| {
        table.is_none() && matches!(place.outline().subject(place.index), Some(Subject::Argument(..)))
    };
    // An initialiser is entered before its base's, and has the last word. A function that returns the object comes after.
    let (initialisers, others): (Vec<_>, Vec<_>) = makers.iter().map(|id| &index[id]).partition(is_initialiser);
    let (constructors, returners): (Vec<_>, Vec<_>) = others.into_iter().partition(|(_, table)| table.is_some());
    let mut all: Vec<(Vec<Word>, Given)> = Vec::new();
    for (place, table) in constructors.into_iter().chain(initialisers.into_iter().rev()).chain(returners) {
        for given in givens(place, *table) {
            let (outline, field) = (place.outline(), &given.field);
            let key: Vec<Word> = match field.is_sure && !field.keys.is_empty() {
                true => field.keys.iter().map(|key| outline.tokens[*key].word).collect(),
                false => outline.words(&field.span).chain([0]).collect(),
            };
            all.retain(|(other, _)| *other != key);
            all.push((key, given));
        }
    }
    all
}

impl Fields {
    /// The names of the fields that will follow.
    pub fn followed(&self) -> FxHashSet<Word> {
        let given = self.0.iter().flat_map(|group| &group.changes).filter_map(|change| match change {
            Change::Gained(given, ..) | Change::Retuned { old: given, .. } => Some(given),
            Change::Derived { new, .. } | Change::Renamed { new, .. } => Some(new),
            Change::Unfollowed(_) => None,
        });
        given.filter_map(|given| Some(given.place.outline().tokens[*given.field.keys.last()?].word)).collect()
    }

    /// Once the game has its new code.
    pub fn apply(self, runtime: &Runtime, notes: &mut Notes) -> Result<()> {
        const UNFOLLOWED: &str = "objects that play has made already do not follow this line";
        for Group { objects, changes, ideals } in self.0 {
            let ideals = ideals.map(|old| Ideals::of(runtime, &objects).map(|new| (old, new))).transpose()?;
            let (list, objects) = (&objects, || objects.sequence_values::<Table>().flatten());
            for change in changes {
                if let (Some((_, ideals)), Change::Retuned { new: Some(new), .. } | Change::Derived { new, .. }) =
                    (&ideals, &change)
                {
                    ideals.give(runtime, new)?;
                }
                let mut subjects = list.clone();
                let (given, was, arguments) = match change {
                    Change::Gained(new, arguments, constants) => {
                        if !constants.is_empty() {
                            let ideals = Ideals::of(runtime, list)?;
                            constants.iter().try_for_each(|constant| ideals.give(runtime, constant))?;
                            subjects = ideals.0;
                        }
                        (new, Value::Nil, arguments)
                    }
                    Change::Retuned { value, new: Some(new), .. } if !value.is_nil() => (new, value, Vec::new()),
                    Change::Derived { new, is_edited, .. } => {
                        let (before, after) = ideals.as_ref().expect("it is derived");
                        let key = Value::String(runtime.lua.create_string(&new.keys()[0])?);
                        for (object, (was, now)) in objects().zip(before.values(&key).zip(after.values(&key))) {
                            if is_equal(runtime, &object.raw_get(&key)?, &was) && (was.is_nil() || !now.is_nil()) {
                                object.raw_set(&key, now)?;
                            } else if is_edited {
                                notes.add(new.place.line(&new.field.span), UNFOLLOWED);
                            }
                        }
                        continue;
                    }
                    Change::Retuned { old, value, new: None } => {
                        for (holder, key) in objects().filter_map(|object| holder(object, &old.keys())) {
                            if is_equal(runtime, &holder.raw_get(runtime.lua.create_string(&key)?)?, &value) {
                                holder.raw_set(runtime.lua.create_string(key)?, Value::Nil)?;
                            }
                        }
                        continue;
                    }
                    Change::Renamed { old, new } => {
                        for object in objects() {
                            if let Some(((from, old), (to, new))) =
                                holder(object.clone(), &old.keys()).zip(holder(object, &new.keys()))
                            {
                                move_field(runtime, (&from, &old), (&to, &new))?;
                            }
                        }
                        continue;
                    }
                    Change::Unfollowed(new) | Change::Retuned { new: Some(new), .. } => {
                        notes.add(new.place.line(&new.field.span), UNFOLLOWED);
                        continue;
                    }
                };
                let (name, locals) = (given.name(), &given.place.outline().locals);
                let objects = objects().zip(subjects.sequence_values::<Table>().flatten());
                let text = match (give(runtime, objects, &given, &was, &arguments), arguments.first()) {
                    (Err(why), _) => format!("do not get this '{name}': {why}"),
                    (Ok(()), Some((local, None))) => {
                        format!("get this '{name}' as if '{}' were nil", locals[*local].name)
                    }
                    (Ok(()), Some((_, Some(field)))) => format!("get this '{name}' from their '{field}' as it is now"),
                    (Ok(()), None) => continue,
                };
                notes.add(given.place.line(&given.field.span), format!("objects that play has made already {text}"));
            }
        }
        Ok(())
    }
}

/// Gives a value of its own to each object whose field still `was` that. Each comes with the table to work that out
/// from. The error says why it cannot.
fn give(
    runtime: &Runtime,
    objects: impl Iterator<Item = (Table, Table)>,
    given: &Given,
    was: &Value,
    arguments: &Arguments,
) -> Result<(), String> {
    let (keys, function) =
        (given.keys(), given.function(runtime, arguments).map_err(|name| format!("it needs '{name}'")));
    let set = |(object, subject): (Table, Table), function: &dyn Fn() -> Result<Value>| -> Result<()> {
        let Some((holder, key)) = holder(object, &keys) else { return Ok(()) };
        let key = runtime.lua.create_string(key)?;
        if is_equal(runtime, &holder.raw_get(&key)?, was) {
            holder.raw_set(key, runtime.call::<Value>(function()?, subject)?)?;
        }
        Ok(())
    };
    let function = || function.clone().map_err(crate::engine::script::Fault::plain);
    objects.into_iter().try_for_each(|object| set(object, &function)).map_err(|fault| fault.to_string())
}

/// Moves a field's value, unless there is one where it would go.
fn move_field(runtime: &Runtime, from: (&Table, &[u8]), to: (&Table, &[u8])) -> Result<()> {
    let (old, new) = (runtime.lua.create_string(from.1)?, runtime.lua.create_string(to.1)?);
    if to.0.raw_get::<Value>(&new)?.is_nil() {
        to.0.raw_set(new, from.0.raw_get::<Value>(&old)?)?;
        from.0.raw_set(old, Value::Nil)?;
    }
    Ok(())
}

/// The table that has the last of some keys, and that key.
fn holder(object: Table, keys: &[Vec<u8>]) -> Option<(Table, Vec<u8>)> {
    let (last, path) = keys.split_last()?;
    let holder =
        path.iter().try_fold(object, |table, key| table.raw_get::<Table>(mlua::BString::from(key.clone())).ok())?;
    Some((holder, last.clone()))
}

/// Vectors and colours are equal by their numbers.
fn is_equal(runtime: &Runtime, one: &Value, other: &Value) -> bool {
    let packed = |heap: &Heap, value| {
        Some(heap.raw(value)).filter(|raw| raw.kind() == Kind::Userdata).and_then(|raw| heap.packed(raw))
    };
    one == other
        || one.is_userdata()
            && Heap::still(runtime, |heap| packed(heap, one).is_some_and(|one| Some(one) == packed(heap, other)))
}
