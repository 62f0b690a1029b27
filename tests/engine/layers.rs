//! What the Cargo features cannot hold: which modules may name which, and what the engine leaves to a host.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::repository;

const LAYERS: [&str; 3] = ["engine", "hosts", "tools"];

/// A layer's name, and that of a module directly in it.
type Module = (String, String);

/// Each source file's path from the crate's root, and its code, less comments and tests.
fn sources(folder: &Path, path: &[String], found: &mut Vec<(Vec<String>, String)>) {
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        let inner = if name == "mod" { path.to_vec() } else { [path, std::slice::from_ref(&name)].concat() };
        if file.is_dir() {
            sources(&file, &inner, found);
        } else if file.extension().is_some_and(|end| end == "rs") && name != "tests" {
            let text = fs::read_to_string(&file).unwrap().replace('\r', "");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            found.push((inner, code.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join(" ")));
        }
    }
}

fn layer(name: &str) -> Vec<(Vec<String>, String)> {
    let mut found = Vec::new();
    sources(&repository("src").join(name), &[name.into()], &mut found);
    found
}

/// Adds the modules that a path such as `engine::{api::Call, text}` leads into.
fn follow(mut at: Vec<String>, text: &str, named: &mut BTreeSet<Module>) {
    let text = text.trim_start();
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    match word {
        "crate" => at.clear(),
        "super" => drop(at.pop()),
        "" if rest.starts_with('{') && at.len() < 2 => {
            let mut depth = 0;
            for (index, c) in rest.char_indices() {
                depth += i32::from(c == '{') - i32::from(c == '}');
                match (depth, c) {
                    (0, _) => return,
                    (1, '{' | ',') => follow(at.clone(), &rest[index + 1..], named),
                    _ => {}
                }
            }
        }
        "" => {}
        _ => at.push(word.into()),
    }
    match (rest.strip_prefix("::"), &at[..]) {
        (Some(rest), _) => follow(at, rest, named),
        (None, [layer, module, ..]) => drop(named.insert((layer.clone(), module.clone()))),
        _ => {}
    }
}

fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut imports: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (path, code) in LAYERS.into_iter().flat_map(layer).filter(|(path, _)| path.len() > 1) {
        let own = (path[0].clone(), path[1].clone());
        let named = imports.entry(own.clone()).or_default();
        let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
        for (start, _) in starts.filter(|(start, _)| !code[..*start].ends_with("::")) {
            follow(path.clone(), &code[start..], named);
        }
        named.remove(&own);
    }
    imports
}

#[test]
fn no_layer_names_one_above_it() {
    let (imports, rank) = (imports(), |(layer, _): &Module| LAYERS.iter().position(|name| name == layer));
    assert!(imports[&("tools".into(), "cli".into())].contains(&("hosts".into(), "window".into())));
    for (module, named) in &imports {
        for other in named {
            assert!(rank(other).is_some() && rank(other) <= rank(module), "{module:?} names {other:?}");
        }
    }
}

#[test]
fn no_modules_import_each_other_even_through_others() {
    let mut left = imports();
    while let Some(leaf) = left.keys().find(|module| left[module].iter().all(|other| !left.contains_key(other))) {
        left.remove(&leaf.clone());
    }
    assert!(left.is_empty(), "these are in a circle, or import one: {left:#?}");
}

#[test]
fn the_engine_starts_no_thread_and_reads_no_clock() {
    for (path, code) in layer("engine") {
        for word in ["thread::", "rayon", "::now", ".elapsed()", "cfg(feature"] {
            assert!(!code.contains(word), "{} has {word}", path.join("::"));
        }
    }
}
