//! What must hold for any two texts. The unit tests and the fuzz target share it.

use std::collections::HashSet;

use super::Outline;
use super::pairing::Pairing;
use super::renames::Renames;

/// Panics if text that Lua `compiles` has no outline, or if a pairing is not one to one.
pub fn check_edit(old: &[u8], new: &[u8], compiles: &dyn Fn(&[u8]) -> bool) {
    let [old, new] = [old, new].map(Outline::parse);
    for outline in [&old, &new] {
        assert!(
            !outline.locals.is_empty() || !compiles(&outline.text),
            "no outline for {}",
            outline.text.escape_ascii()
        );
        for (index, function) in outline.functions.iter().enumerate() {
            let Pairing { children, calls, tables } = Pairing::new((outline, index), (outline, index));
            assert!(
                [children, calls, tables].iter().all(|pairs| pairs.iter().zip(0..).all(|(old, new)| *old == Some(new)))
            );
            for table in (0..function.tables.len()).map(Some).chain([None]) {
                outline
                    .fields(index, table)
                    .1
                    .iter()
                    .for_each(|field| _ = outline.shape(index, &outline.sources(index, &field.value, None)));
            }
        }
    }
    let new = Renames::find(&[(&old, &new)]).undone(&new).unwrap_or(new);
    for (index, function) in old.functions.iter().enumerate().take(new.functions.len()) {
        let pairing = Pairing::new((&old, index), (&new, index));
        assert_distinct(pairing.children, function.children.len());
        assert_distinct(pairing.calls, function.calls.len());
        assert_distinct(pairing.tables, function.tables.len());
    }
}

fn assert_distinct(pairs: Vec<Option<usize>>, limit: usize) {
    let mut seen = HashSet::new();
    assert!(pairs.into_iter().flatten().all(|index| index < limit && seen.insert(index)));
}
