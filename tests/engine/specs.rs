//! The Lua specs: the engine's own, and the dungeon's.

use crate::support::{Finished, repository, sconce};

fn passes(game: &str) {
    let out = Finished::of(sconce().arg("test").arg(repository(game)).args(["--timeout", "600"])).ok();
    assert!(out.contains(" passed, 0 failed, 0 ignored in ") && out.lines().count() == 1, "{out}");
}

#[test]
fn the_api_specs_pass() {
    passes("tests/api");
}

#[test]
fn the_dungeon_specs_pass() {
    passes(".");
}
