//! Has the objects that play has made follow an edit to what made them.
//!
//! Each table knows its makers: its constructor, and the functions that set it up. Between them they give it its fields.

use std::collections::BTreeMap;

use mlua::{Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fragment::Fragment;
use super::notes::Notes;
use super::program::{Id, Index, Place};
use super::syntax::makers::{Field, Subject};
use super::syntax::renames::Renames;
use super::syntax::words::Word;
use crate::engine::api::Runtime;
use crate::engine::script::Result;
use crate::tools::heap::{Heap, Kind, Raw};

/// A field, as one of an object's makers gives it.
pub struct Given {
    pub place: Place,
    /// The local that holds the object there.
    pub subject: Option<usize>,
    pub field: Field,
}

impl Given {
    fn name(&self) -> String {
        String::from_utf8_lossy(self.place.outline().source(&self.field.span)).trim_start_matches(['.', ':']).into()
    }

    fn keys(&self) -> Vec<Vec<u8>> {
        self.field.keys.iter().map(|key| self.place.outline().source(&(*key..key + 1)).into()).collect()
    }

    fn shape(&self) -> Word {
        self.place.outline().shape(self.place.index, &self.field.value)
    }

    fn is_constant(&self) -> bool {
        let (outline, span) = (self.place.outline(), &self.field.value.span);
        let uses_subject = self.subject.is_some() && span.clone().any(|token| outline.local_of(token) == self.subject);
        self.field.is_sure
            && !self.field.keys.is_empty()
            && !uses_subject
            && outline.is_constant(self.place.index, span)
    }

    /// A function of the object that gives the value. The error is the name of what it lacks.
    pub fn function(&self, runtime: &Runtime) -> Result<Value, String> {
        Heap::still(runtime, |heap| {
            let fragment = Fragment::new(heap, &self.place, &self.field.value, self.subject, &|_| false)?;
            Ok(heap.value(fragment.bind(heap, Raw::NIL, &|_| Raw::NIL)?))
        })
    }
}

enum Change {
    Gained(Given),
    /// The objects that still have the old value get the new, or lose the field.
    Retuned {
        old: Given,
        value: Value,
        new: Option<Given>,
    },
    Renamed {
        old: Given,
        new: Given,
    },
    Unfollowed(Given),
}

/// The changes for each list of objects that were made in the same way.
#[derive(Default)]
pub struct Fields(Vec<(Table, Vec<Change>)>);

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
            let fields =
                makers.flat_map(|(id, table)| outline.fields(place.index, table).1.into_iter().map(move |it| (id, it)));
            fields.map(|(id, it)| (id, outline.digest(&it.span, []), outline.shape(place.index, &it.value))).collect()
        };
        all(old) != all(new)
    }

    /// Looks at the objects before the reload changes anything. `built` gives those that start-up made, which are left out.
    pub fn run(&self, runtime: &Runtime, built: impl for<'h> Fn(&Heap<'h>) -> FxHashSet<Raw<'h>>) -> Fields {
        let groups = Heap::still(runtime, |heap| {
            let (built, mut lineages) = (built(heap), BTreeMap::<u32, Vec<Raw>>::new());
            for table in heap.all(&[Kind::Table]).filter(|table| heap.lineage(*table) != 0 && !built.contains(table)) {
                lineages.entry(heap.lineage(table)).or_default().push(table);
            }
            let group = |mut tables: Vec<Raw<'_>>| {
                let differences = self.differences(&heap.makers(tables[0]));
                tables.reverse();
                (!differences.is_empty()).then(|| (heap.value(heap.new_list(&tables, false)), differences))
            };
            lineages.into_values().filter_map(group).collect::<Vec<_>>()
        });
        let changes = |(objects, differences): (Value, Vec<_>)| {
            let changes = differences.into_iter().filter_map(|(old, new)| self.change(runtime, old, new));
            Some((objects.as_table()?.clone(), changes.collect()))
        };
        Fields(groups.into_iter().filter_map(changes).collect())
    }

    /// Each field that differs or may, as it was and as it is.
    fn differences(&self, makers: &[Id]) -> Vec<(Option<Given>, Option<Given>)> {
        // A maker that has gone takes nothing with it.
        let makers: Vec<Id> =
            makers.iter().copied().filter(|id| self.old.contains_key(id) && self.new.contains_key(id)).collect();
        let mut old: FxHashMap<Vec<Word>, Given> = fields(self.old, &makers).into_iter().collect();
        let new = fields(self.new, &makers);
        let kept: FxHashSet<Vec<Word>> = new.iter().map(|(key, _)| key.clone()).collect();
        let mut differences = Vec::new();
        for (key, new) in new {
            let earlier: Vec<Word> = key.iter().map(|word| self.renames.earlier(*word)).collect();
            let old = old.remove(&key).or_else(|| old.remove(&earlier).filter(|_| !kept.contains(&earlier)));
            let may_differ = new.place.outline().words(&new.field.value.span).any(|word| self.changed.contains(&word));
            if old.as_ref().is_none_or(|old| old.keys() != new.keys() || old.shape() != new.shape() || may_differ) {
                differences.push((old, Some(new)));
            }
        }
        let mut removed: Vec<Given> = old.into_values().collect();
        removed.sort_by_key(Given::name);
        differences.extend(removed.into_iter().map(|old| (Some(old), None)));
        differences
    }

    fn change(&self, runtime: &Runtime, old: Option<Given>, new: Option<Given>) -> Option<Change> {
        let Some(old) = old else {
            return new.map(|new| {
                if new.field.is_sure && !new.field.keys.is_empty() {
                    Change::Gained(new)
                } else {
                    Change::Unfollowed(new)
                }
            });
        };
        let words = |given: &Given| {
            given.place.outline().words(&given.field.value.span).map(|it| self.renames.earlier(it)).collect::<Vec<_>>()
        };
        let is_edited = new.as_ref().is_some_and(|new| new.shape() != old.shape() && words(new) != words(&old));
        let is_constant = old.is_constant()
            && new.as_ref().is_none_or(|new| new.is_constant() && new.function(runtime).is_ok() || !is_edited);
        let value = || runtime.call::<Value>(old.function(runtime).ok()?, ()).ok();
        match (new, is_constant.then(value).flatten()) {
            (Some(new), _) if new.keys() != old.keys() && !new.keys().is_empty() => Some(Change::Renamed { old, new }),
            (new, Some(value)) => Some(Change::Retuned { old, value, new }),
            (Some(new), None) if is_edited && new.is_constant() => {
                Some(Change::Retuned { old, value: Value::Nil, new: Some(new) })
            }
            (new, None) => new.filter(|_| is_edited).map(Change::Unfollowed),
        }
    }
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
        let (outline, (subject, fields)) = (place.outline(), place.outline().fields(place.index, *table));
        for field in fields {
            let key: Vec<Word> = match field.is_sure && !field.keys.is_empty() {
                true => field.keys.iter().map(|key| outline.tokens[*key].word).collect(),
                false => outline.words(&field.span).chain([0]).collect(),
            };
            all.retain(|(other, _)| *other != key);
            all.push((key, Given { place: place.clone(), subject, field }));
        }
    }
    all
}

impl Fields {
    /// The names of the fields that will follow.
    pub fn followed(&self) -> FxHashSet<Word> {
        let given = self.0.iter().flat_map(|(_, changes)| changes).filter_map(|change| match change {
            Change::Gained(given) | Change::Retuned { old: given, .. } | Change::Renamed { new: given, .. } => {
                Some(given)
            }
            Change::Unfollowed(_) => None,
        });
        given.filter_map(|given| Some(given.place.outline().tokens[*given.field.keys.last()?].word)).collect()
    }

    /// Once the game has its new code.
    pub fn apply(self, runtime: &Runtime, notes: &mut Notes) -> Result<()> {
        for (objects, changes) in self.0 {
            let objects = || objects.sequence_values::<Table>().flatten();
            for change in changes {
                let (given, was) = match change {
                    Change::Gained(new) => (new, Value::Nil),
                    Change::Retuned { value, new: Some(new), .. } if !value.is_nil() => (new, value),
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
                        notes.add(
                            new.place.line(&new.field.span),
                            "objects that play has made already do not follow this line",
                        );
                        continue;
                    }
                };
                if let Err(why) = give(runtime, objects(), &given, &was) {
                    let text = format!("objects that play has made already do not get this '{}': {why}", given.name());
                    notes.add(given.place.line(&given.field.span), text);
                }
            }
        }
        Ok(())
    }
}

/// Gives a value of its own to each object whose field still `was` that. The error says why it cannot.
pub fn give(runtime: &Runtime, objects: impl Iterator<Item = Table>, given: &Given, was: &Value) -> Result<(), String> {
    let (keys, function) = (given.keys(), given.function(runtime).map_err(|name| format!("it needs '{name}'")));
    let set = |object: Table, function: &dyn Fn() -> Result<Value>| -> Result<()> {
        let Some((holder, key)) = holder(object.clone(), &keys) else { return Ok(()) };
        let key = runtime.lua.create_string(key)?;
        if is_equal(runtime, &holder.raw_get(&key)?, was) {
            holder.raw_set(key, runtime.call::<Value>(function()?, object)?)?;
        }
        Ok(())
    };
    let function = || function.clone().map_err(crate::engine::script::Fault::plain);
    objects.into_iter().try_for_each(|object| set(object, &function)).map_err(|fault| fault.to_string())
}

/// Moves a field's value, unless there is one where it would go.
pub fn move_field(runtime: &Runtime, from: (&Table, &[u8]), to: (&Table, &[u8])) -> Result<()> {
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
