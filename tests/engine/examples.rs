//! The example games and the starter game: their specs pass.

use std::fs;

use crate::support::{Finished, repository, sconce};

fn specs_pass(folder: &str) {
    let report = Finished::of(sconce().arg("test").arg(repository(folder))).ok();
    assert!(report.contains(" passed, 0 failed, 0 ignored"), "{report}");
}

macro_rules! examples {
    ($($name:ident),*) => {$(
        mod $name {
            #[test]
            fn passes_its_specs() {
                super::specs_pass(concat!("examples/", stringify!($name)));
            }
        }
    )*};
}

examples!(boids, tictactoe, wari, wumpus);

#[test]
fn the_starter_game_passes_its_specs() {
    specs_pass("src/ship/template");
}

/// Each example ships alone, so it has its own copy of the modules that they share.
#[test]
fn copies_of_a_module_are_the_same() {
    let shared = [
        ("search.lua", "wari"),
        ("minimax.lua", "wari"),
        ("ui.lua", "wari"),
        ("ui.lua", "wumpus"),
        ("spec/support/mouse.lua", "wari"),
        ("spec/support/mouse.lua", "wumpus"),
    ];
    for (file, game) in shared {
        let read = |game: &str| fs::read(repository(&format!("examples/{game}/{file}"))).unwrap();
        assert!(read(game) == read("tictactoe"), "{game}/{file} differs from tictactoe/{file}");
    }
}
