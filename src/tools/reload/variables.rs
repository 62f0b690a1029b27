//! Has the variables and fields that only play sets follow an edit: one that is renamed, and one that a function which has
//! run already now sets.

use mlua::Value;
use rustc_hash::FxHashSet;

use super::fragment::Fragment;
use super::program::{Place, Program};
use super::startup::loading::latest_run;
use super::syntax::FILE;
use super::syntax::renames::Renames;
use super::syntax::words::{Usage, Word};
use crate::engine::api::Runtime;
use crate::engine::lexer;
use crate::tools::heap::{Heap, Kind, Raw};

/// Renames each key, among the globals and in the game's own tables, that the source no longer has anywhere.
pub fn rename(heap: &Heap, program: &Program, renames: &Renames) {
    let mut gone: FxHashSet<Word> = renames.all().map(|rename| rename.old_word).collect();
    if !gone.is_empty() {
        for token in program.current.values().flat_map(|edition| &edition.outline.tokens) {
            gone.remove(&if token.kind == lexer::Kind::String { !token.word } else { token.word });
        }
    }
    let renames: Vec<_> = renames
        .all()
        .filter(|it| gone.contains(&it.old_word))
        .map(|it| (heap.string(&it.old), heap.string(&it.new)))
        .collect();
    if renames.is_empty() {
        return;
    }
    let globals = heap.raw(&Value::Table(heap.runtime.lua.globals()));
    let builtins = heap.runtime.builtins().map_or(Raw::NIL, |builtins| heap.raw(&Value::Table(builtins)));
    for table in heap.all(&[Kind::Table]).filter(|table| *table == globals || heap.lineage(*table) != 0) {
        for (old, new) in renames.iter().filter(|(old, _)| table != globals || heap.get(builtins, *old).is_nil()) {
            if let Some(value) = heap.get(table, *old).found().filter(|_| heap.get(table, *new).is_nil()) {
                heap.set(table, *old, Raw::NIL);
                heap.set(table, *new, value);
            }
        }
    }
}

/// Makes each plain assignment that an edited function has gained, and would surely have made, where the variable is nil.
/// So a new `coins = {}` in `newGame` is there for the code that uses it.
///
/// `is_merged` says whether the merge of start-up has seen to what a cell or a table holds.
pub fn initialise(runtime: &Runtime, old: &Place, new: &Place, is_merged: impl for<'h> Fn(&Heap<'h>, Raw<'h>) -> bool) {
    let (outline, function) = (new.outline(), new.function());
    let had: FxHashSet<Word> =
        old.function().assignments.iter().map(|set| old.outline().digest(&set.target, [])).collect();
    let first_return = function.returns.iter().map(|values| values.start).min().unwrap_or(usize::MAX);
    for set in &function.assignments {
        let (root, last) = (&outline.tokens[set.target.start], &outline.tokens[set.target.end - 1]);
        let is_new = set.block == function.block
            && !(runtime.config().strict && set.target.len() == 1 && matches!(root.usage, Usage::Global(_)))
            && set.target.start < first_return
            && !had.contains(&outline.digest(&set.target, []))
            && outline.is_plain(new.index, &set.value.span)
            && outline.words(&set.value.span).all(|word| word != last.word);
        let (Usage::Local(variable) | Usage::Global(variable)) = root.usage else { continue };
        let (Some(keys), Some(key), true) =
            (outline.names_after(&set.target), outline.file_key(variable as usize), is_new && new.index != FILE)
        else {
            continue;
        };
        let mut keys: Vec<&[u8]> = keys.iter().map(|key| outline.source(&(*key..key + 1))).collect();
        keys.splice(
            ..0,
            matches!(root.usage, Usage::Global(_)).then(|| outline.source(&(set.target.start..set.target.start + 1))),
        );
        let fragment = Heap::still(runtime, |heap| {
            vacancy(heap, new, &key, &keys).filter(|holder| !is_merged(heap, *holder))?;
            Some(
                heap.value(
                    Fragment::new(heap, new, &set.value, None, &|_| false, &[])
                        .ok()?
                        .bind(heap, Raw::NIL, &|_| Raw::NIL)
                        .ok()?,
                ),
            )
        });
        // If it fails, the function will say so when it next runs.
        let Some(value) = fragment.and_then(|fragment| runtime.call::<Value>(fragment, ()).ok()) else { continue };
        Heap::still(runtime, |heap| match (vacancy(heap, new, &key, &keys), keys.last()) {
            (Some(table), Some(key)) => heap.set(table, heap.string(key), heap.raw(&value)),
            (Some(cell), None) => heap.set_part(cell, 0, heap.raw(&value)),
            (None, _) => {}
        });
    }
}

/// The cell of a file-level local if it is nil, or the table that some keys lead to from it if that lacks the last.
fn vacancy<'h>(heap: &Heap<'h>, place: &Place, local: &str, keys: &[&[u8]]) -> Option<Raw<'h>> {
    let file = heap.part(latest_run(heap, &place.edition.chunk), 1);
    let cell = heap.field(heap.part(file, 0), local).found()?;
    let Some((last, path)) = keys.split_last() else { return heap.part(cell, 0).is_nil().then_some(cell) };
    let table = path.iter().fold(heap.part(cell, 0), |table, key| heap.field(table, key));
    (table.kind() == Kind::Table && heap.field(table, last).is_nil()).then_some(table)
}
