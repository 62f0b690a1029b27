//! What must hold for any two texts. The unit tests and the fuzz target share it.

use std::collections::HashSet;

use super::emit::{Fragment, Id, Ids};
use super::pairing::Pairing;
use super::{Action, Outline};
use crate::engine::lexer::count_lines;

/// Panics if the outline disagrees with Lua, whose compiler is `compiles`, or if the pairing is not one to one.
pub fn check_edit(old: &[u8], new: &[u8], compiles: &dyn Fn(&[u8]) -> bool) {
    let [Some(old), Some(new)] = [old, new].map(|text| check_file(text, compiles)) else { return };
    let pairing = Pairing::new(&old, &new);
    assert_distinct(pairing.statements.iter().flatten().map(|found| found.old), old.statements.len());
    assert_distinct(pairing.locals.iter().flatten().copied(), old.locals.len());
    assert_distinct(pairing.functions.iter().flatten().copied(), old.functions.len());
    assert_distinct(pairing.tables.iter().flatten().map(|found| found.old), old.tables.len());
    for table in pairing.tables.iter().flatten() {
        assert_distinct(table.fields.iter().flatten().map(|found| found.old), old.tables[table.old].fields.len());
        assert_distinct(table.entries.iter().flatten().map(|found| found.old), old.tables[table.old].entries.len());
    }

    let unchanged = Pairing::new(&new, &new);
    assert_eq!(unchanged.statements, Pairing::identity(&new).statements);
    assert_eq!(unchanged.functions, Pairing::identity(&new).functions);
}

fn assert_distinct(mut indices: impl Iterator<Item = usize>, limit: usize) {
    let mut seen = HashSet::new();
    assert!(indices.all(|index| index < limit && seen.insert(index)));
}

fn check_file(text: &[u8], compiles: &dyn Fn(&[u8]) -> bool) -> Option<Outline> {
    let outline = Outline::parse(text);
    if !compiles(text) {
        return None;
    }
    let outline = outline.unwrap_or_else(|| panic!("no outline for {}", text.escape_ascii()));
    let numbers = |count: usize| (1..=count as Id).collect();
    let ids = Ids {
        statements: numbers(outline.statements.len()),
        locals: numbers(outline.locals.len()),
        tables: numbers(outline.tables.len()),
        functions: numbers(outline.functions.len()),
    };
    let file = outline.emit_file(&ids);
    assert!(file.functions.iter().filter(|id| **id != 0).eq(&ids.functions));
    assert!(count_lines(&file.text).abs_diff(count_lines(text)) <= 1);

    // What is added uses up some of Lua's limits on nesting, and a `goto` may not be able to leave its statement.
    let is_modest = text.len() < 400 && text.iter().filter(|byte| **byte == b'{').count() < 30;
    let must_compile = |emitted: &[u8]| assert!(!is_modest || compiles(emitted), "{}", emitted.escape_ascii());
    must_compile(&file.text);
    for statement in outline.statements.iter().filter(|statement| !statement.code.span.is_empty()) {
        let emit = |span, fragment| outline.emit_fragment(&ids, span, &["_ENV".into()], fragment).text;
        let code = &statement.code;
        if !matches!(statement.action, Action::Other) {
            must_compile(&emit(&code.span, Fragment::Values { keep: outline.principal_table(code) }));
            statement.targets().iter().for_each(|target| must_compile(&emit(&target.span, Fragment::Target)));
        } else if !outline.source(&code.span).windows(4).any(|word| word == b"goto") {
            must_compile(&emit(&code.span, Fragment::Statement));
        }
    }
    Some(outline)
}
