//! Names what a function has built during play, such as a level, where an edit would have it build that differently.

use rustc_hash::{FxHashMap, FxHashSet};

use super::notes::{Line, Notes};
use super::program::{Id, Index, Place};
use super::syntax::renames::Renames;
use super::syntax::words::{LAYOUT, Usage, Word};
use super::syntax::{FILE, Span};
use crate::tools::heap::{Heap, Kind, Raw};

/// What functions that run in every frame have at the start of their names. Whatever they build follows at once.
const EVERY_FRAME: [&str; 5] = ["draw", "update", "render", "tick", "step"];

/// What to say of the tables that each constructor has made.
pub struct Outdated(FxHashMap<Id, (Line, String)>);

impl Outdated {
    /// `touched` has each name on the way to any data that start-up has changed, and `ran` the functions that it
    /// called.
    pub fn find(
        index: &Index,
        edited: &[(Place, Place)],
        renames: &Renames,
        (touched, ran): (&FxHashSet<Word>, &FxHashSet<Id>),
    ) -> Outdated {
        let functions = || index.values().filter(|(_, table)| table.is_none()).map(|(place, _)| place);
        let edits: FxHashMap<Id, Line> =
            edited.iter().filter_map(|(old, new)| Some((new.ids().own, first_edit(old, new, renames)?))).collect();
        // The functions that are given changed data, by name.
        let mut given: FxHashMap<Word, Line> = FxHashMap::default();
        for place in functions().filter(|place| !touched.is_empty() && place.index != FILE) {
            for call in &place.function().calls {
                let read = first_read(place, call.arguments..call.span.end, touched);
                given.extend(read.map(|line| (place.outline().tokens[call.arguments - 1].word, line)));
            }
        }
        let mut outdated = FxHashMap::default();
        for place in functions().filter(|place| !touched.is_empty() || edits.contains_key(&place.ids().own)) {
            let (outline, function, products) = (place.outline(), place.function(), products(place));
            if products.is_empty() {
                continue;
            }
            // It did for play what it does for start-up, and so the merge has followed it or has said why not.
            let has_choice = function.span.clone().any(|token| outline.tokens[token].fixed() == "if");
            if ran.contains(&place.ids().own) && function.parameters == 0 && !has_choice && !has_loop(place) {
                continue;
            }
            let line = edits.get(&place.ids().own).cloned();
            let line = line.or_else(|| first_read(place, own_tokens(place, &[]).into_iter(), touched));
            if let Some(line) = line.or_else(|| given.get(&outline.tokens[function.name.end - 1].word).cloned()) {
                let name = String::from_utf8_lossy(outline.source(&function.name));
                let text = format!("what {name} has built during play stays as it is until that runs again");
                outdated.extend(products.into_iter().map(|id| (id, (line.clone(), text.clone()))));
            }
        }
        Outdated(outdated)
    }

    /// `built` gives the objects that stand for start-up's, which have followed the edit.
    pub fn note<'h>(&self, heap: &Heap<'h>, built: impl FnOnce() -> Vec<Raw<'h>>, notes: &mut Notes) {
        if self.0.is_empty() {
            return;
        }
        let (built, noted) = (FxHashSet::from_iter(built()), notes.witnesses(heap));
        let mut by_lineage: FxHashMap<u32, Option<&(Line, String)>> = FxHashMap::default();
        for table in heap.all(&[Kind::Table]).filter(|table| !built.contains(table) && !noted.contains(table)) {
            let note = by_lineage.entry(heap.lineage(table)).or_insert_with(|| self.0.get(&heap.makers(table)[0]));
            // An empty list has nothing in it to be out of date.
            if let Some((line, text)) = note.filter(|_| !heap.pairs(table).is_empty()) {
                notes.add_about(heap, table, line.clone(), text.clone());
            }
        }
    }
}

fn has_loop(place: &Place) -> bool {
    place.function().locals.iter().any(|local| place.outline().locals[*local].bounds.is_some())
}

/// The constructors whose tables a function leaves in a variable, or fills in a loop and returns.
fn products(place: &Place) -> Vec<Id> {
    let (outline, function) = (place.outline(), place.function());
    let name = String::from_utf8_lossy(outline.short_name(place.index)).to_lowercase();
    if place.index == FILE || name.is_empty() || EVERY_FRAME.iter().any(|word| name.starts_with(word)) {
        return Vec::new();
    }
    let is_variable = |token: usize| match outline.tokens[token].usage {
        Usage::Local(local) => outline.locals[local as usize].block == FILE,
        usage => matches!(usage, Usage::Global(_)),
    };
    let kept = function.assignments.iter().filter(|set| {
        set.block == function.block && is_variable(set.target.start) && outline.names_after(&set.target).is_some()
    });
    let returned = function.returns.last().filter(|values| has_loop(place) && values.len() == 1);
    let returned = returned.and_then(|values| outline.locals[outline.local_of(values.start)?].value.as_ref());
    let values = kept.map(|set| &set.value).chain(returned);
    values.filter_map(|value| Some(place.ids().tables[outline.table_of(place.index, value)?])).collect()
}

/// A function's tokens, but for `holes` and what follows an edit by itself: its functions, and its tables' named fields.
fn own_tokens(place: &Place, holes: &[Span]) -> Vec<usize> {
    let (outline, function) = (place.outline(), place.function());
    let mut is_own = vec![true; function.span.len()];
    let fields = function.tables.iter().flat_map(|table| &table.fields).map(|(key, value)| *key..value.end);
    let children = function.children.iter().map(|child| outline.functions[*child].span.clone());
    for hole in fields.chain(children).chain(holes.iter().cloned()) {
        is_own[hole.start - function.span.start..hole.end - function.span.start].fill(false);
    }
    let is_word = |token: &usize| outline.tokens[*token].word != LAYOUT && outline.tokens[*token].fixed() != ",";
    function.span.clone().zip(is_own).filter_map(|(token, is_own)| is_own.then_some(token)).filter(is_word).collect()
}

/// Where a function first differs, other than by a name or by giving a new variable a plain value.
fn first_edit(old: &Place, new: &Place, renames: &Renames) -> Option<Line> {
    let (outline, function) = (new.outline(), Some(new.function()).filter(|_| new.index != FILE)?);
    let had: FxHashSet<Word> =
        old.function().assignments.iter().map(|set| old.outline().digest(&set.target, [])).collect();
    let gained = function.assignments.iter().filter(|set| {
        let is_renamed = outline.words(&set.target).any(|word| renames.earlier(word) != word);
        !is_renamed && !had.contains(&outline.digest(&set.target, [])) && outline.is_plain(new.index, &set.value.span)
    });
    let gained: Vec<Span> = gained.map(|set| set.target.start..set.value.span.end.max(set.target.end)).collect();
    let (before, after) = (own_tokens(old, &[]), own_tokens(new, &gained));
    let is_same = |(was, token): &(&usize, &usize)| {
        let (was, word) = (old.outline().tokens[**was].word, outline.tokens[**token].word);
        was == word || was == renames.earlier(word)
    };
    let same = before.iter().zip(&after).take_while(is_same).count();
    let token = *after.get(same).or(after.last().filter(|_| same < before.len()))?;
    Some(new.line(&(token..token + 1)))
}

/// Where some tokens first read a variable, or a field of one, that is on the way to changed data.
fn first_read(place: &Place, mut among: impl Iterator<Item = usize>, touched: &FxHashSet<Word>) -> Option<Line> {
    let tokens = &place.outline().tokens;
    let token = among.find(|start| {
        let is_own = place.outline().local_of(*start).is_some_and(|local| place.outline().locals[local].block != FILE);
        let mut end = *start;
        while tokens[end + 1].fixed() == "." && touched.contains(&tokens[end].word) {
            end += 2;
        }
        let is_set = place.function().assignments.iter().any(|set| tokens[set.target.end - 1].word == tokens[end].word);
        tokens[*start].usage != Usage::None
            && touched.contains(&tokens[end].word)
            && !(is_own || is_set || matches!(tokens[end + 1].fixed(), "(" | ":" | "{"))
    })?;
    Some(place.line(&(token..token + 1)))
}
