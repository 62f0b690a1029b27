//! Decides what each function, call and constructor of an edited file used to be.

use std::collections::HashSet;

use super::align::{Features, Item, Side, align};
use super::words::{LAYOUT, Word, chain};
use super::{Function, Outline, Span};
use crate::engine::lexer::Kind;

/// How many tokens on each side of a call help to tell it from its twins.
const REACH: usize = 6;

/// For each of a new function's parts, the index of the old one's that it was.
pub struct Pairing {
    pub children: Vec<Option<usize>>,
    pub calls: Vec<Option<usize>>,
    pub tables: Vec<Option<usize>>,
}

impl Pairing {
    pub fn new(old: (&Outline, usize), new: (&Outline, usize)) -> Self {
        let named = |outline: &Outline, family: Word, span: &Span| {
            let digest = chain([family, outline.digest(span, [])]);
            (Item { digest, family, is_named: true, may_change_family: true }, span.clone())
        };
        let children = pair(old, new, |outline, function| {
            let children = function.children.iter().map(|child| &outline.functions[*child]);
            children.map(|child| named(outline, child.label, &child.span)).collect()
        });
        let mut tables = pair(old, new, |outline, function| {
            function.tables.iter().map(|table| named(outline, table.label, &table.span)).collect()
        });
        // A function's one table that has changed beyond recognition is still the one that it makes.
        let taken: HashSet<usize> = tables.iter().flatten().copied().collect();
        let mut gone = (0..old.0.functions[old.1].tables.len()).filter(|table| !taken.contains(table));
        let mut come = tables.iter_mut().filter(|table| table.is_none());
        if let (Some(gone), None, Some(come), None, true) =
            (gone.next(), gone.next(), come.next(), come.next(), old.1 > 0)
        {
            *come = Some(gone);
        }
        let calls = pair(old, new, |outline, function| {
            let describe = |call: &super::Call| {
                let start = call.span.start.max(call.arguments.saturating_sub(REACH));
                let end = call.span.end.min(call.arguments + 4 * REACH);
                let near = start.saturating_sub(REACH).max(function.span.start)..(end + REACH).min(function.span.end);
                let family = outline.digest(&(start..call.arguments), []);
                let digest = chain([family, outline.digest(&near, [])]);
                (Item { digest, family, is_named: true, may_change_family: false }, near)
            };
            function.calls.iter().map(describe).collect()
        });
        Pairing { children, calls, tables }
    }
}

/// Aligns the parts that `describe` lists, each with the tokens that it covers.
fn pair(
    old: (&Outline, usize),
    new: (&Outline, usize),
    describe: impl Fn(&Outline, &Function) -> Vec<(Item, Span)>,
) -> Vec<Option<usize>> {
    let [(old_items, old_spans), (new_items, new_spans)]: [(Vec<_>, Vec<_>); 2] =
        [old, new].map(|(outline, function)| describe(outline, &outline.functions[function]).into_iter().unzip());
    if old_items.iter().map(|item| item.digest).eq(new_items.iter().map(|item| item.digest)) {
        return (0..new_items.len()).map(Some).collect();
    }
    let matches = align(&old_items, &new_items, &|side, index| match side {
        Side::Old => features(old.0, &old_spans[index]),
        Side::New => features(new.0, &new_spans[index]),
    });
    matches.into_iter().map(|found| Some(found?.old)).collect()
}

/// Whether two functions have half of their words in common.
pub fn are_alike(old: (&Outline, usize), new: (&Outline, usize)) -> bool {
    let [old, new]: [HashSet<u64>; 2] = [old, new]
        .map(|(outline, function)| features(outline, &outline.functions[function].span).all.into_iter().collect());
    4 * old.intersection(&new).count() >= old.len() + new.len()
}

/// Each name and literal, alone and with the one before it. A string counts double, as it often names its entry.
fn features(outline: &Outline, span: &Span) -> Features {
    let mut features = Vec::new();
    let mut previous = LAYOUT;
    for token in &outline.tokens[span.clone()] {
        if token.kind == Kind::String {
            features.extend([token.word.rotate_left(2), token.word.rotate_left(1)]);
        }
        if matches!(token.kind, Kind::Name | Kind::Number | Kind::String) || matches!(token.fixed(), "true" | "false") {
            features.extend([token.word, previous.rotate_left(17) ^ token.word]);
            previous = token.word;
        }
    }
    let first_string = outline.tokens[span.clone()].iter().find(|token| token.kind == Kind::String);
    Features { all: features, title: first_string.map(|token| token.word) }
}
