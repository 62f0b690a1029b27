//! Drawing, where it depends on a game's files and settings. The rest is in the API's specs.

use std::fs;

use crate::support::{Scratch, repository};

fn picture(name: &str) -> Vec<u8> {
    fs::read(repository("tests/api/assets/images").join(name)).unwrap()
}

const DRAWN: &str = "
    function drawn(source, ...)
      local target = image(4, 4)
      setContext(target)
      sprite(source, 2, 2, 4, 4)
      setContext()
      return target:get(...)
    end";

#[test]
fn a_saved_image_reloads_in_whatever_holds_it_unless_the_game_has_changed_it() {
    let held = "
        function setup()
          held, edited, sheet = readImage(asset.hero), readImage(asset.hero), spritesheet(asset.hero, 1, 1)
          cell = sheet[1]
        end";
    let game = Scratch::main(&format!("{DRAWN}{held}"));
    game.write("hero.png", picture("both.png"));
    let mut repl = game.repl();
    repl.ask("edited:set(1, 1, 7)");
    assert_eq!(repl.ask("#sheet, drawn(cell, 1, 1)"), "1\t255\t0\t0\t255");

    game.write("hero.png", picture("both@2x.png"));
    repl.ask(":reload");
    for source in ["held", "cell", "asset.hero", "'hero.png'"] {
        assert_eq!(repl.ask(&format!("drawn({source}, 1, 1)")), "0\t255\t0\t255", "{source}");
    }
    assert_eq!(repl.ask("#sheet, held.width, edited.width, (edited:get(1, 1))"), "4\t2\t1\t7");

    game.write("hero.png", picture("cut.png"));
    repl.ask(":reload");
    assert!(repl.errors().contains("hero.png"));
    assert_eq!(repl.ask("drawn(held, 1, 1)"), "0\t255\t0\t255");
}

#[test]
fn a_dense_image_is_found_by_its_plain_name() {
    let game = Scratch::main("");
    game.write("old man@2x.png", picture("dense@2x.png"));
    game.write("old dog@3x.png", picture("dense@2x.png"));
    let mut repl = game.repl();
    assert_eq!(repl.ask("readImage(asset.old_man).width, readImage(asset.old_dog).rawWidth"), "2\t4");
    assert_eq!(repl.ask("asset.old_dog_3x.name"), "old dog@3x.png");
}

#[test]
fn a_games_own_font_is_used_and_reloads() {
    let game = Scratch::main("function setup() font(asset.Face) end");
    game.write("Face.TTF", dejavu::sans_mono::oblique());
    let mut repl = game.repl();
    let is_monospaced = "font(font()) return textSize('iiii') == textSize('MMMM')";
    assert_eq!(repl.ask(is_monospaced), "true");
    game.write("Face.TTF", dejavu::serif::italic());
    repl.ask(":reload");
    assert_eq!(repl.ask(is_monospaced), "false");
}

#[test]
fn a_missing_pack_sprite_is_a_placeholder_with_one_warning() {
    let game = Scratch::main(DRAWN);
    let mut repl = game.repl();
    assert_eq!(repl.ask("spriteSize('Planet Cute:Character Boy')"), "101\t171");
    assert_eq!(repl.ask("select(4, drawn(asset.builtin.Planet_Cute.Character_Boy, 2, 1)) > 0"), "true");
    assert_eq!(repl.errors().matches("placeholder").count(), 1);
}

#[test]
fn pixel_art_starts_without_filtering() {
    for (settings, is_sharp) in [("pixel_art = true", "true"), ("", "false")] {
        let game = Scratch::with(&[("main.lua", DRAWN), ("game.toml", settings)]);
        game.write("hero.png", picture("plain.png"));
        assert_eq!(game.repl().ask("drawn(asset.hero, 2, 4) == 255"), is_sharp);
    }
}

#[test]
fn images_and_meshes_count_against_the_memory_limit_until_they_are_dropped() {
    let game = Scratch::with(&[("main.lua", ""), ("game.toml", "memory_mb = 32")]);
    let mut repl = game.repl();
    for make in ["image(1024, 1024)", "mesh() kept[i]:resize(130000)"] {
        assert_eq!(repl.ask(&format!("for i = 1, 40 do local kept = {{}} kept[i] = {make} end return 'fine'")), "fine");
        repl.ask(&format!("local kept = {{}} for i = 1, 40 do kept[i] = {make} end"));
        assert!(repl.errors().contains("memory_mb"), "{make}");
    }
}
