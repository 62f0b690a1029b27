//! `sconce new`.

use super::*;

fn new(scratch: &Scratch, folder: &str) -> Finished {
    Finished::of(sconce().current_dir(scratch.path("")).args(["new", folder]))
}

#[test]
fn a_new_game_passes_its_specs_and_ships_without_its_editor_files() {
    let scratch = Scratch::with(&[]);
    new(&scratch, "deep/Rosé's game").ok();
    let folder = scratch.path("deep/Rosé's game");
    assert!(fs::read_to_string(folder.join("game.toml")).unwrap().contains("title = \"Rosé's game\""));

    let settings: serde_json::Value = serde_json::from_slice(&fs::read(folder.join(".luarc.json")).unwrap()).unwrap();
    let stubs = folder.join(settings["workspace.library"][0].as_str().unwrap());
    let mut expected = names_in(&crate::support::repository("src/engine/stubs"));
    expected.push("busted.lua".into());
    expected.sort();
    assert_eq!(names_in(&stubs), expected);

    let shipped = Finished::of(sconce().current_dir(&folder).args(["ship", "--out", "dist"]));
    assert_eq!(shipped.err, "");
    assert!(shipped.ok().contains(" passed, 0 failed"));
    let packed = packed(&folder.join("dist"));
    assert!(packed.contains(&"main.lua".into()));
    assert!(!packed.iter().any(|path| path.starts_with('.') || path.starts_with("spec")), "{packed:?}");
}

#[test]
fn only_a_new_or_empty_folder_is_used() {
    let scratch = Scratch::with(&[(".hidden", "mine")]);
    new(&scratch, "game").fails(2, &["game is not empty"]);
    new(&scratch, "game/.hidden").fails(2, &["as a folder"]);
    assert_eq!(names_in(&scratch.game()), [".hidden"]);

    fs::create_dir(scratch.path("empty")).unwrap();
    Finished::of(sconce().current_dir(scratch.path("empty")).args(["new", "."])).ok();
    assert!(fs::read_to_string(scratch.path("empty/README.md")).unwrap().starts_with("# empty"));
}
