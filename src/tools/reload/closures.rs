//! Gives live closures their new code, with the variables that it uses.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fragment::{Fragment, Initials};
use super::notes::Notes;
use super::program::{Id, Index, Place, Program};
use super::startup::loading::latest_run;
use super::syntax::renames::Renames;
use super::syntax::words::{Word, plain_word};
use super::syntax::{FILE, Local};
use crate::tools::heap::{Heap, Kind, Raw};

/// The code of a program in the live heap, compiled as it is wanted.
pub struct Code<'a, 'h> {
    pub heap: &'a Heap<'h>,
    pub program: &'a Program,
    pub index: &'a Index,
    pub renames: &'a Renames,
    /// The serial numbers of the editions that the reload replaces, and of those that it brings.
    edited: FxHashSet<u32>,
    /// By an edition's serial number.
    compiled: RefCell<FxHashMap<u32, Vec<Raw<'h>>>>,
}

impl<'a, 'h> Code<'a, 'h> {
    /// `index` is that of `program`, which takes the place of `old`.
    pub fn new(
        heap: &'a Heap<'h>,
        old: &Program,
        program: &'a Program,
        index: &'a Index,
        renames: &'a Renames,
    ) -> Self {
        let edited = old.beyond(program).chain(program.beyond(old)).map(|edition| edition.serial).collect();
        Code { heap, program, index, renames, edited, compiled: RefCell::default() }
    }

    pub fn of(&self, Place { edition, index }: &Place) -> Raw<'h> {
        let heap = self.heap;
        let compile = || {
            let run = latest_run(heap, &edition.chunk).found().map(|run| heap.code(run));
            let file = run.filter(|code| heap.about(*code).serial == edition.serial).unwrap_or_else(|| {
                let chunk = edition.compile(&heap.runtime.lua).expect("it has been compiled before");
                heap.code(heap.raw(&Value::Function(chunk)))
            });
            heap.nested(file)
        };
        self.compiled.borrow_mut().entry(edition.serial).or_insert_with(compile)[*index]
    }

    pub fn by_id(&self, id: Id) -> Option<Raw<'h>> {
        self.index.get(&id).map(|(place, _)| self.of(place))
    }

    /// The function's code, unless that is what a closure has.
    pub fn newer(&self, id: Id, code: Raw<'h>) -> Option<Raw<'h>> {
        let (place, _) = self.index.get(&id)?;
        (place.serial() != self.heap.about(code).serial).then(|| self.of(place))
    }

    /// If this reload has replaced some code: the function that it was of, and what that is now unless it has gone.
    pub fn succession(&self, code: Raw<'h>) -> Option<(Place, Option<Place>)> {
        let old = self.program.place(self.heap.about(code).serial)?;
        let new = self.index.get(&old.ids().own).map(|(place, _)| place.clone());
        let is_edited = new.iter().chain([&old]).any(|place| self.edited.contains(&place.edition.serial));
        (is_edited && new.as_ref().is_none_or(|new| new.serial() != old.serial())).then_some((old, new))
    }

    /// Where a name is among some that it may have had before the edit.
    pub fn position(&self, names: impl Iterator<Item = Word> + Clone, name: Word) -> Option<usize> {
        [name, self.renames.earlier(name)].into_iter().find_map(|name| names.clone().position(|other| other == name))
    }

    /// Whether a local holds a constant, which is not the one that it held.
    pub fn is_retuned(&self, old: &Place, was: &Local, new: &Place, local: &Local) -> bool {
        let words = |place: &Place, local: &Local| {
            let value = local
                .value
                .as_ref()
                .filter(|it| !local.is_assigned && place.outline().is_constant(local.function, &it.span))?;
            Some(place.outline().words(&value.span).map(|word| self.renames.earlier(word)).collect::<Vec<_>>())
        };
        words(old, was).zip(words(new, local)).is_some_and(|(old, new)| old != new)
    }
}

/// Where a closure gets one of its new cells.
enum Source<'h> {
    /// It has it, at this index.
    Own(usize),
    /// The one that lists its file's locals.
    File,
    /// That list has it under this key.
    Listed(Raw<'h>),
    /// A local of its maker that is new, or holds a new constant.
    Initial { local: usize, own: Option<usize>, fragment: Option<Fragment<'h>> },
}

/// How the closures of one piece of code change.
struct Plan<'h> {
    new: Place,
    code: Raw<'h>,
    /// For each upvalue, with its name and whether it is a spare.
    sources: Vec<(Source<'h>, &'h [u8], bool)>,
    /// The index of each of the maker's locals that the closure has.
    own: FxHashMap<usize, usize>,
    has_moved: bool,
}

/// The code and the cells that each closure is to have.
pub type Changes<'h> = FxHashMap<Raw<'h>, (Raw<'h>, Vec<Raw<'h>>)>;

pub struct Closures<'a, 'h> {
    pub code: &'a Code<'a, 'h>,
    pub notes: &'a mut Notes,
    pub initials: &'a mut Initials,
}

impl<'h> Closures<'_, 'h> {
    /// Adds to `changes` those for the closures that play has made. Nothing is said of the `removed`, which are
    /// kept only in case a deletion is undone. Gives the editions whose code stays in use.
    pub fn plan(&mut self, changes: &mut Changes<'h>, removed: &FxHashSet<Raw<'h>>) -> FxHashSet<u32> {
        let (code, heap) = (self.code, self.code.heap);
        let (mut plans, mut shared, mut staying) = (FxHashMap::default(), FxHashMap::default(), FxHashSet::default());
        for object in heap.all(&[Kind::Closure, Kind::Code]) {
            let old = if object.kind() == Kind::Code { object } else { heap.code(object) };
            let plan = plans.entry(old).or_insert_with(|| {
                let (was, now) = code.succession(old)?;
                now.iter().for_each(|now| heap.inherit_runs(code.of(now), old));
                Some(now.map(|now| Rc::new(make_plan(code, old, &was, now))).ok_or(was))
            });
            if object == old || changes.contains_key(&object) {
                continue;
            }
            match plan.as_ref().map(|plan| plan.as_ref().map(|plan| (plan, self.cells(plan, object, &mut shared)))) {
                Some(Ok((plan, Ok(cells)))) => {
                    changes.insert(object, (plan.code, cells));
                    continue;
                }
                _ if removed.contains(&object) => {}
                Some(Ok((plan, Err(name)))) => {
                    let text =
                        format!("closures already made from this function keep their old code: they have no '{name}'");
                    self.notes.add_about(heap, object, plan.new.first_line(), text);
                }
                Some(Err(was)) if code.edited.contains(&was.edition.serial) => {
                    let maker =
                        was.function().parent.filter(|maker| *maker != FILE).map(|maker| was.edition.ids[maker].own);
                    if let Some((maker, _)) = maker.and_then(|maker| code.index.get(&maker)) {
                        let text = "a closure that this function no longer makes is still in use, with its old code";
                        self.notes.add_about(heap, object, maker.first_line(), text.into());
                    }
                }
                _ => {}
            }
            staying.insert(heap.about(old).serial);
        }
        staying.into_iter().filter_map(|serial| Some(code.program.place(serial)?.edition.serial)).collect()
    }

    /// `shared` has the cells given to new locals so far, by a cell that tells one call of their maker from another.
    fn cells(
        &mut self,
        plan: &Plan<'h>,
        closure: Raw<'h>,
        shared: &mut FxHashMap<(Raw<'h>, Word), Raw<'h>>,
    ) -> Result<Vec<Raw<'h>>, String> {
        let (heap, outline) = (self.code.heap, plan.new.outline());
        let latest = || heap.part(latest_run(heap, &plan.new.edition.chunk), 1);
        let file = if plan.has_moved { latest() } else { heap.part(closure, 0) };
        let own = |local: usize| plan.own.get(&local).map_or(Raw::NIL, |index| heap.part(closure, *index));
        let mut cells = Vec::with_capacity(plan.sources.len());
        for (source, name, is_spare) in &plan.sources {
            let cell = match source {
                Source::Own(index) => heap.part(closure, *index),
                Source::File => file,
                Source::Listed(key) => {
                    heap.get(heap.part(file, 0), *key).found().unwrap_or_else(|| heap.get(heap.part(latest(), 0), *key))
                }
                Source::Initial { local, own: index, fragment } => {
                    let (maker, earlier) = (&outline.functions[outline.locals[*local].function], own(*local));
                    let mut siblings =
                        maker.locals.iter().filter(|it| outline.locals[**it].block == outline.locals[*local].block);
                    let is_only_child = outline
                        .functions_in(&maker.span)
                        .filter(|inner| outline.functions[*inner].span != maker.span)
                        .count()
                        == 1;
                    let call = earlier
                        .found()
                        .or_else(|| siblings.find_map(|it| own(*it).found()))
                        .or(is_only_child.then_some(closure));
                    match call.zip(fragment.as_ref().and_then(|fragment| fragment.bind(heap, file, &own).ok())) {
                        Some((call, fragment)) if index.is_some() || !is_spare => {
                            *shared.entry((call, plain_word(name))).or_insert_with(|| {
                                let cell = earlier.found().unwrap_or_else(|| heap.new_cell(Raw::NIL));
                                self.initials.add(heap, &plan.new, *local, [fragment, cell, Raw::NIL], None);
                                cell
                            })
                        }
                        _ => earlier,
                    }
                }
            };
            if cell.is_nil() && !is_spare {
                return Err(String::from_utf8_lossy(name).into());
            }
            cells.push(cell);
        }
        Ok(cells)
    }
}

fn make_plan<'h>(code: &Code<'_, 'h>, old_code: Raw<'h>, old: &Place, new: Place) -> Plan<'h> {
    let (heap, new_code, outline) = (code.heap, code.of(&new), new.outline());
    let local_named = |place: &Place, name: &[u8]| {
        let outline = place.outline();
        outline.visible_to(place.index).find(|local| outline.locals[*local].name.as_bytes() == name)
    };
    // Its makers' locals, with 0 in the place of any other upvalue.
    let had: Vec<Option<usize>> = heap.upvalues(old_code).iter().map(|(name, _)| local_named(old, name)).collect();
    let is_makers = |local: &usize| old.outline().locals[*local].block != FILE;
    let names = had.iter().map(|local| local.filter(is_makers).map_or(0, |local| old.outline().locals[local].word));
    let makers = outline.visible_to(new.index).filter(|local| outline.locals[*local].block != FILE);
    let own: FxHashMap<usize, usize> = makers
        .filter(|local| local_named(&new, outline.locals[*local].name.as_bytes()) == Some(*local))
        .filter_map(|local| Some((local, code.position(names.clone(), outline.locals[local].word)?)))
        .collect();

    let source = |index: usize, name: &[u8]| {
        let Some(local) = local_named(&new, name) else {
            return if new.index == FILE { Source::Own(index) } else { Source::File };
        };
        if let Some(key) = outline.file_key(local) {
            return Source::Listed(heap.string(key));
        }
        let (declared, index) = (&outline.locals[local], own.get(&local).copied());
        let is_retuned = |index: usize| {
            had[index].is_some_and(|was| code.is_retuned(old, &old.outline().locals[was], &new, declared))
        };
        if let Some(index) = index.filter(|index| !is_retuned(*index)) {
            return Source::Own(index);
        }
        let maker = Place { index: declared.function, ..new.clone() };
        let fragment = |value| Fragment::new(heap, &maker, value, None, &|local| own.contains_key(&local), &[]).ok();
        Source::Initial { local, own: index, fragment: declared.value.as_ref().and_then(fragment) }
    };
    let upvalues = heap.upvalues(new_code).into_iter().enumerate();
    let sources = upvalues.map(|(index, (name, is_spare))| (source(index, name), name, is_spare)).collect();
    Plan { has_moved: old.edition.chunk != new.edition.chunk, new, code: new_code, sources, own }
}
