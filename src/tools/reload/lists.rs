//! Merges an edit to a constructor's list with what play has done to that list.
//!
//! There are three lists: the one that was built, the one in the new source, and the live one. Entries are followed
//! from the first to the other two, so that an edit finds its entry wherever play has moved it.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use mlua::{Result, Table, Value};

use super::journal::{Place, identity, same};
use super::session::{Session, Site};
use super::syntax::align::{Features, Item, align};
use super::tables::{Build, Patch};

/// What becomes of a value that the constructor built.
#[derive(Clone, Copy)]
enum Fate {
    Deleted,
    /// It is this entry of the new source, in the same order.
    Stays(usize),
    Moves(usize),
    /// One of the further values of a last entry that is unchanged.
    Trails,
}

impl Session<'_> {
    pub fn patch_list(&self, patch: &Patch, site: Site, build: &Build) -> Result<()> {
        let built = read_list(&build.record, build.record.raw_get("n")?)?;
        let live = read_list(&build.table, live_length(patch, &build.table, built.len())?)?;
        let fates = fates(patch, built.len());
        let origins = origins(&built, &live);

        // The values of each entry of the new source, as if it had just been built.
        let mut values: Vec<Vec<Value>> = Vec::new();
        for (index, entry) in patch.new.entries.iter().enumerate() {
            let was =
                patch.pairing.entries[index].and_then(|found| built.get(found.old)).cloned().unwrap_or(Value::Nil);
            let mut fresh =
                if patch.entries[index] { self.evaluate(patch.file, site, entry, &was)?.into_vec() } else { vec![was] };
            if index + 1 < patch.new.entries.len() || !patch.new.open_ended {
                fresh.resize(1, Value::Nil);
            }
            values.push(fresh);
        }

        // Each run of values is headed by the entry that it stays as, if any.
        let mut runs: Vec<(Option<usize>, Vec<Value>)> = Vec::new();
        let mut arrivals: HashMap<usize, Vec<Value>> = HashMap::new();
        for (value, origin) in live.iter().zip(&origins) {
            let now = |entry: usize| {
                if patch.entries[entry] { values[entry].clone() } else { vec![value.clone()] }
            };
            match origin.map(|origin| (fates[origin], &built[origin])) {
                Some((Fate::Stays(entry), _)) => runs.push((Some(entry), now(entry))),
                Some((Fate::Moves(entry), _)) => drop(arrivals.insert(entry, now(entry))),
                Some((Fate::Deleted, was)) if same(was, value) || !value.is_string() && live.len() == built.len() => {}
                _ => runs.push((None, vec![value.clone()])),
            }
        }
        // An entry that is new or has moved goes after the nearest one before it that is still in the list.
        let run_of: HashMap<usize, usize> =
            runs.iter().enumerate().filter_map(|(at, run)| Some((run.0?, at))).collect();
        let (mut merged, mut run) = (Vec::new(), None);
        for (entry, found) in patch.pairing.entries.iter().enumerate() {
            run = run_of.get(&entry).or(run);
            let arriving =
                if found.is_none() { values[entry].clone() } else { arrivals.remove(&entry).unwrap_or_default() };
            run.map_or(&mut merged, |run| &mut runs[*run].1).extend(arriving);
        }
        merged.extend(runs.into_iter().flat_map(|run| run.1));
        self.write_list(&build.table, &merged, live.len())?;

        let trailing = built.iter().zip(&fates).filter(|(_, fate)| matches!(fate, Fate::Trails));
        let rebuilt: Vec<Value> =
            values.into_iter().flatten().chain(trailing.map(|(value, _)| value.clone())).collect();
        let length = Place::field(&build.record, Value::String(self.lua.create_string("n")?));
        self.journal.put(&length, &Value::Integer(rebuilt.len() as i64))?;
        differences(&build.record, &rebuilt, built.len())?
            .iter()
            .try_for_each(|(place, value)| self.journal.put(place, value))
    }

    /// Replaces the first `old_length` entries of a list with `values`.
    pub fn write_list(&self, list: &Table, values: &[Value], old_length: usize) -> Result<()> {
        differences(list, values, old_length)?.iter().try_for_each(|(place, value)| self.write(place, value))
    }
}

fn read_list(list: &Table, length: usize) -> Result<Vec<Value>> {
    (1..=length).map(|index| list.raw_get(index)).collect()
}

fn differences(list: &Table, values: &[Value], old_length: usize) -> Result<Vec<(Place, Value)>> {
    let mut writes = Vec::new();
    for index in 0..values.len().max(old_length) {
        let value = values.get(index).unwrap_or(&Value::Nil);
        if !same(&list.raw_get(index + 1)?, value) {
            writes.push((Place::field(list, Value::Integer(index as i64 + 1)), value.clone()));
        }
    }
    Ok(writes)
}

/// The length of a live list, which may have holes where the source has `nil` or play has made them.
fn live_length(patch: &Patch, list: &Table, built: usize) -> Result<usize> {
    let has_hole = patch.old.entries.iter().any(|entry| patch.file.old.outline.source(&entry.span) == b"nil");
    let mut length = built;
    while !has_hole && length > 0 && list.raw_get::<Value>(length)?.is_nil() {
        length -= 1;
    }
    while !list.raw_get::<Value>(length + 1)?.is_nil() {
        length += 1;
    }
    Ok(length)
}

fn fates(patch: &Patch, built: usize) -> Vec<Fate> {
    let entries = patch.old.entries.len();
    let mut fates = vec![Fate::Deleted; built.max(entries)];
    for (entry, found) in patch.pairing.entries.iter().enumerate() {
        let Some(found) = found else { continue };
        fates[found.old] = if found.moved { Fate::Moves(entry) } else { Fate::Stays(entry) };
        if found.old + 1 == entries && entry + 1 == patch.entries.len() && !patch.entries[entry] {
            fates[entries..].fill(Fate::Trails);
        }
    }
    fates
}

/// For each live value, its index in the list that was built.
fn origins(built: &[Value], live: &[Value]) -> Vec<Option<usize>> {
    let describe = |value: &Value| {
        let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(identity(value));
        // A table or a function is only ever itself. Any other value may be what play made of the one in its place.
        let family = if matches!(value, Value::Table(_) | Value::Function(_)) { digest } else { 0 };
        Item { digest, family, ..Item::default() }
    };
    let (old, new): (Vec<Item>, Vec<Item>) =
        (built.iter().map(describe).collect(), live.iter().map(describe).collect());
    let sorted = |items: &[Item]| {
        let mut digests: Vec<u64> = items.iter().map(|item| item.digest).collect();
        digests.sort_unstable();
        digests
    };
    // Numbers that change while the length does not are a position or a set of counters, unless they were shuffled.
    let is_quantity = |value: &Value| !matches!(value, Value::Table(_) | Value::Function(_) | Value::String(_));
    if built.len() == live.len() && live.iter().all(is_quantity) && sorted(&old) != sorted(&new) {
        return (0..live.len()).map(Some).collect();
    }
    align(&old, &new, &|_, _| Features::default()).into_iter().map(|found| Some(found?.old)).collect()
}
