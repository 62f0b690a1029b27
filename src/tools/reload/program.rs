//! The source that a game follows, with a lasting number for each of its functions, calls and constructors.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use mlua::Lua;
use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::makers::Subject;
use super::syntax::pairing::{Pairing, are_alike};
use super::syntax::renames::Renames;
use super::syntax::words::{Word, chain, plain_word};
use super::syntax::{FILE, Function, Outline};
use crate::engine::script::loader::Source;
use crate::tools::heap::{self, Label, Role};

/// How many deleted functions are remembered, so that one that is put back is again the one that the game holds.
const MAX_RETIRED: usize = 2000;

/// Names a function, a call or a constructor through all edits. It is never 0.
pub type Id = u32;

/// The ids in one function.
#[derive(Clone)]
pub struct Ids {
    pub own: Id,
    pub calls: Vec<Id>,
    pub tables: Vec<Id>,
}

/// One version of a chunk.
#[derive(Clone)]
pub struct Edition {
    pub chunk: String,
    pub name: String,
    pub outline: Arc<Outline>,
    pub ids: Vec<Ids>,
    /// The serial number of its first function's code. The others follow.
    pub serial: u32,
}

/// One version of a function.
#[derive(Clone)]
pub struct Place {
    pub edition: Arc<Edition>,
    pub index: usize,
}

impl Place {
    pub fn outline(&self) -> &Outline {
        &self.edition.outline
    }

    pub fn function(&self) -> &Function {
        &self.outline().functions[self.index]
    }

    pub fn ids(&self) -> &Ids {
        &self.edition.ids[self.index]
    }

    pub fn serial(&self) -> u32 {
        self.edition.serial + self.index as u32
    }
}

impl Edition {
    pub fn places(self: &Arc<Self>) -> impl Iterator<Item = Place> {
        (0..self.ids.len()).map(|index| Place { edition: self.clone(), index })
    }

    pub fn compile(&self, lua: &Lua) -> mlua::Result<mlua::Function> {
        heap::compile(lua, &self.name, &self.outline.text, (0..self.ids.len()).map(|function| self.label(function)))
    }

    pub fn label(&self, function: usize) -> Label<'_> {
        let (this, ids) = (&self.outline.functions[function], &self.ids[function]);
        let register = |local| {
            let earlier = this.locals.iter().take_while(|earlier| **earlier != local);
            earlier.filter(|earlier| self.outline.locals[**earlier].block == this.block).count() as u8
        };
        let (role, subject) = match self.outline.subject(function) {
            _ if function == FILE => (Role::File, 0),
            Some(Subject::Returned(local)) => (Role::ReturnsObject, register(local)),
            Some(Subject::Argument(_, true)) => (Role::Initialises, 0),
            Some(Subject::Argument(_, false)) => (Role::MayInitialise, 0),
            None => (Role::Plain, 0),
        };
        Label { serial: self.serial + function as u32, role, stamp: ids.own, subject, tables: &ids.tables }
    }

    /// Gives a function the ids of the one that it was, and so those inside it. `spelt` is this outline with its old names.
    fn inherit(&mut self, spelt: &Outline, new: usize, old: &Place, is_free: &impl Fn(Id, Id) -> bool) {
        let pairing = Pairing::new((old.outline(), old.index), (spelt, new));
        let ids = &mut self.ids[new];
        ids.own = old.ids().own;
        for (ids, was, pairs) in
            [(&mut ids.calls, &old.ids().calls, pairing.calls), (&mut ids.tables, &old.ids().tables, pairing.tables)]
        {
            ids.iter_mut().zip(pairs).for_each(|(id, pair)| *id = pair.map_or(*id, |pair| was[pair]));
        }
        for (child, pair) in spelt.functions[new].children.iter().zip(pairing.children) {
            let was = pair.map(|pair| Place { edition: old.edition.clone(), index: old.function().children[pair] });
            if let Some(was) = was.filter(|was| is_free(was.ids().own, self.ids[*child].own)) {
                self.inherit(spelt, *child, &was, is_free);
            }
        }
    }

    fn all_ids(&self) -> impl Iterator<Item = Id> {
        self.ids.iter().flat_map(|ids| ids.calls.iter().chain(&ids.tables).chain([&ids.own])).copied()
    }
}

#[derive(Clone, Default)]
pub struct Program {
    /// By chunk.
    pub current: BTreeMap<String, Arc<Edition>>,
    /// Every edition whose code may be alive, by serial number.
    editions: BTreeMap<u32, Arc<Edition>>,
    retired: Vec<Place>,
    /// The last id or serial number that was given, in this or any copy.
    last: Arc<AtomicU32>,
}

impl Program {
    /// The constructors that are outside any function.
    pub fn file_tables(&self) -> FxHashSet<Id> {
        self.current.values().flat_map(|edition| &edition.ids[FILE].tables).copied().collect()
    }

    /// The edition of a source, which becomes the current one only if the chunk has none.
    pub fn admit(&mut self, source: &Source) -> Arc<Edition> {
        let edition = self.edit(source, Outline::parse(&source.text), &Renames::default());
        self.current.entry(source.id.clone()).or_insert_with(|| edition.clone());
        edition
    }

    /// The edition that has this text, if there is one.
    pub fn find(&self, source: &Source) -> Option<Arc<Edition>> {
        let has_text = |edition: &&Arc<Edition>| edition.chunk == source.id && edition.outline.text == source.text;
        let current = self.current.get(&source.id)?;
        std::iter::once(current)
            .chain(self.editions.range(current.serial..).map(|(_, later)| later))
            .find(has_text)
            .cloned()
    }

    /// Follows new text for some of its chunks.
    pub fn revise(&mut self, sources: &[Source]) -> Renames {
        let outlines: Vec<Outline> = sources.iter().map(|source| Outline::parse(&source.text)).collect();
        let versions = sources.iter().zip(&outlines).map(|(source, new)| (&*self.current[&source.id].outline, new));
        let renames = Renames::find(&versions.collect::<Vec<_>>());
        for (source, outline) in sources.iter().zip(outlines) {
            let edition = self.edit(source, outline, &renames);
            self.current.insert(source.id.clone(), edition);
        }
        renames
    }

    fn edit(&mut self, source: &Source, outline: Outline, renames: &Renames) -> Arc<Edition> {
        let take = |count: usize| self.last.fetch_add(count as u32, Ordering::Relaxed) + 1;
        let fresh = |count: usize| (take(count)..).take(count).collect();
        let ids = |function: &Function| Ids {
            own: take(1),
            calls: fresh(function.calls.len()),
            tables: fresh(function.tables.len()),
        };
        let (ids, outline): (Vec<Ids>, _) = (outline.functions.iter().map(ids).collect(), Arc::new(outline));
        let (chunk, name, serial) = (source.id.clone(), source.name.clone(), take(ids.len()));
        let mut edition = Edition { chunk, name, outline: outline.clone(), ids, serial };
        if let Some(old) = self.current.get(&source.id) {
            let file = Place { edition: old.clone(), index: FILE };
            edition.inherit(renames.undone(&outline).as_ref().unwrap_or(&outline), FILE, &file, &|_, _| true);
        }
        self.editions.entry(serial).or_insert(Arc::new(edition)).clone()
    }

    /// The editions that `other` does not have.
    pub fn beyond<'a>(&'a self, other: &'a Program) -> impl Iterator<Item = &'a Arc<Edition>> {
        self.current.values().filter(|edition| !other.is_current(edition))
    }

    pub fn is_current(&self, edition: &Edition) -> bool {
        self.current.get(&edition.chunk).is_some_and(|current| current.serial == edition.serial)
    }

    /// The functions whose own code differs in `new`, as they are here and as they are there.
    pub fn edited_in(&self, new: &Program) -> Vec<(Place, Place)> {
        let before: FxHashMap<Id, Place> =
            self.beyond(new).flat_map(Edition::places).map(|it| (it.ids().own, it)).collect();
        let own = |place: &Place| {
            let children = place.function().children.iter().map(|child| place.edition.ids[*child].own);
            (place.outline().own_digest(place.index), children.collect::<Vec<_>>())
        };
        let pairs =
            new.beyond(self).flat_map(Edition::places).filter_map(|it| Some((before.get(&it.ids().own)?.clone(), it)));
        pairs.filter(|(old, new)| own(old) != own(new)).collect()
    }

    /// Finds the functions that have moved since `old`, even to another file, or that have been deleted and put back.
    /// Gives them their earlier ids, and says what each of the ids that they had has become.
    pub fn find_moved(&mut self, old: &Program, renames: &Renames) -> FxHashMap<Id, Id> {
        let [mut gone, mut come]: [Vec<Place>; 2] =
            [old.beyond(self), self.beyond(old)].map(|editions| editions.flat_map(Edition::places).collect());
        let [before, after]: [FxHashSet<Id>; 2] = [&gone, &come].map(|all| all.iter().map(|it| it.ids().own).collect());
        gone.retain(|place| !after.contains(&place.ids().own) && place.index != FILE);
        come.retain(|place| !before.contains(&place.ids().own) && place.index != FILE);
        self.retired.extend(gone);
        let mut by_name: FxHashMap<Word, Vec<Place>> = FxHashMap::default();
        for place in self.retired.iter().rev() {
            keys(place.outline(), place.index).for_each(|key| by_name.entry(key).or_default().push(place.clone()));
        }

        let (mut aliases, mut taken, mut spelt) = (FxHashMap::default(), FxHashSet::default(), FxHashMap::default());
        for Place { edition, index } in come {
            let spelt = spelt.entry(edition.serial).or_insert_with(|| renames.undone(&edition.outline));
            let spelt = spelt.as_ref().unwrap_or(&edition.outline);
            let is_free = |old: Id, new: Id| {
                !taken.contains(&old) && !after.contains(&old) && !taken.contains(&new) && !before.contains(&new)
            };
            let current = self.current[&edition.chunk].clone();
            let fits = |old: &&Place| {
                let (was, now) = (old.function(), &spelt.functions[index]);
                let is_same_name = was.label == now.label && old.edition.chunk == edition.chunk && !now.name.is_empty();
                is_free(old.ids().own, current.ids[index].own)
                    && (is_same_name && was.parent == Some(FILE)
                        || are_alike((old.outline(), old.index), (spelt, index)))
            };
            let candidates = keys(spelt, index).flat_map(|key| by_name.get(&key).into_iter().flatten());
            let Some(was) = candidates.take(64).find(fits) else { continue };
            let mut revised = Edition::clone(&current);
            revised.inherit(spelt, index, was, &is_free);
            aliases.extend(current.all_ids().zip(revised.all_ids()).filter(|(fresh, earlier)| fresh != earlier));
            taken.extend(current.ids.iter().zip(&revised.ids).filter(|(a, b)| a.own != b.own).map(|(_, ids)| ids.own));
            let revised = Arc::new(revised);
            self.editions.insert(revised.serial, revised.clone());
            self.current.insert(edition.chunk.clone(), revised);
        }
        self.retired.retain(|place| !taken.contains(&place.ids().own));
        self.retired.drain(..self.retired.len().saturating_sub(MAX_RETIRED));
        aliases
    }

    /// The function whose code has this serial number.
    pub fn place(&self, serial: u32) -> Option<Place> {
        let (first, edition) = self.editions.range(..=serial).next_back()?;
        Some(Place { edition: edition.clone(), index: (serial - first) as usize })
            .filter(|place| place.index < edition.ids.len())
    }

    /// Each current function and constructor by its id. A constructor is an index among its function's.
    pub fn index(&self) -> Index {
        let mut index = FxHashMap::default();
        for place in self.current.values().flat_map(Edition::places) {
            index.extend(place.ids().tables.iter().enumerate().map(|(table, id)| (*id, (place.clone(), Some(table)))));
            index.insert(place.ids().own, (place, None));
        }
        index
    }

    /// How many chunks each file has.
    pub fn files(&self) -> FxHashMap<&str, usize> {
        let mut files = FxHashMap::default();
        self.current.values().for_each(|edition| *files.entry(&*edition.name).or_default() += 1);
        files
    }

    pub fn calls(&self) -> FxHashSet<Id> {
        self.current.values().flat_map(|edition| &edition.ids).flat_map(|ids| &ids.calls).copied().collect()
    }

    /// Forgets the earlier editions but those with these serial numbers.
    pub fn keep_only(&mut self, in_use: &FxHashSet<u32>) {
        let editions = std::mem::take(&mut self.editions).into_iter();
        self.editions =
            editions.filter(|(serial, edition)| in_use.contains(serial) || self.is_current(edition)).collect();
    }
}

pub type Index = FxHashMap<Id, (Place, Option<usize>)>;

/// What a function that has moved is looked for by, the surest first. A short body says too little by itself.
fn keys(outline: &Outline, function: usize) -> impl Iterator<Item = Word> {
    let Function { span, name, label, .. } = &outline.functions[function];
    let (body, is_named) = (outline.digest(span, []), !name.is_empty());
    let short_name = is_named.then(|| outline.tokens[name.end - 1].word ^ plain_word(b"."));
    [Some(chain([body, *label])), is_named.then_some(*label), (span.len() > 8).then_some(body), short_name]
        .into_iter()
        .flatten()
}
