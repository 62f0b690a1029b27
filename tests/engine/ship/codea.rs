//! Shipping Codea's projects: dependencies, packs and single files.

use super::*;

#[test]
fn a_project_ships_with_its_dependencies_and_the_pack_files_that_it_names() {
    let plist = "<plist><dict><key>Dependencies</key><array><string>Documents:Tools</string></array></dict></plist>";
    let main = "function setup()
        print(greeting, spriteSize('Space Art:Red Ship'), spriteSize(asset.builtin.Space_Art.Star))
        local name = 'Two' print(spriteSize('Cards:' .. name), (spriteSize('Absent:Thing')) > 0)
      end";
    let game = Scratch::with(&[
        ("Quest.codea/Info.plist", plist),
        ("Quest.codea/Main.lua", main),
        ("Tools.codea/Info.plist", ""),
        ("Tools.codea/Main.lua", "error('never run')"),
        ("Tools.codea/Greet.lua", "greeting = 'hello'"),
        ("Unrelated.codea/Main.lua", ""),
    ]);
    for image in ["Space Art/Red Ship", "Space Art/Star", "Space Art/Unused", "Cards/One", "Cards/Two", "Other/Tree"] {
        game.write(&format!("packs/{image}.png"), png([0, 0, 255]));
    }
    ship_with(&game, &["game/Quest.codea", "--out", "out", "--packs", "game/packs"])
        .fails(0, &["'Absent/Thing' is not in --packs"]);
    let expected = [
        "Info.plist",
        "Main.lua",
        "game.toml",
        "/packs/Cards/One.png",
        "/packs/Cards/Two.png",
        "/packs/Space Art/Red Ship.png",
        "/packs/Space Art/Star.png",
        "/dependencies/Tools.codea/Greet.lua",
        "/dependencies/Tools.codea/Info.plist",
    ];
    assert_eq!(packed(&game.path("out")), expected);
    fs::remove_dir_all(game.game()).unwrap();
    assert_eq!(play(&game, "out/Quest", &[]).ok(), "hello\t16\t16\t16\n16\ttrue\n");
}

#[test]
fn a_single_file_ships_only_what_it_names() {
    let source = "--# Main
      function setup() print(require('helper'), tilemap.load(asset.cave).width, 'diary') end
      --# Other
      function later(n) sprite(asset.hero) sprite('Project:orc') sprite(asset.cards[n]) sprite(asset .. 'frame' .. n) sprite(asset[n]) end";
    let game = Scratch::with(&[
        ("tiny.lua", &source.replace("      ", "")),
        ("helper.lua", "return readText(asset .. 'story.txt')"),
        ("story.txt", "once"),
        ("cave.tmx", MAP),
        ("sets/ground.tsx", TILESET),
        ("diary.txt", "private"),
        ("hero.lua", "another ( game"),
        ("game.toml", "name = 'another game'"),
    ]);
    for image in ["hero", "hero@2x", "orc", "cards/ace", "frame1", "sets/ground", "sets/sky", "photo"] {
        game.write(&format!("{image}.png"), png([0, 255, 0]));
    }
    ship_with(&game, &["game/tiny.lua", "--out", "out"]).fails(0, &["tiny.lua:4: this name is worked out"]);
    let expected = [
        "cards/ace.png",
        "cave.tmx",
        "frame1.png",
        "helper.lua",
        "hero.png",
        "hero@2x.png",
        "orc.png",
        "sets/ground.png",
        "sets/ground.tsx",
        "story.txt",
        "tiny.game.toml",
        "tiny.lua",
    ];
    assert_eq!(packed(&game.path("out")), expected);
    assert_eq!(play(&game, "out/tiny", &[]).ok(), "once\t1\tdiary\n");
}
