//! Codea's projects, and the older Lua that they are written in.

use std::fs;

use crate::support::Scratch;

fn codea(main: &str) -> Scratch {
    Scratch::with(&[("Main.lua", main)])
}

fn plist(tabs: &[&str], dependencies: &[&str]) -> String {
    let array = |key, names: &[&str]| {
        let strings: String = names.iter().map(|name| format!("\t\t<string>{name}</string>\n")).collect();
        format!("\t<key>{key}</key>\n\t<array>\n{strings}\t</array>\n")
    };
    let (tabs, dependencies) = (array("Buffer Order", tabs), array("Dependencies", dependencies));
    format!("<?xml version=\"1.0\"?>\n<plist version=\"1.0\">\n<dict>\n{tabs}{dependencies}</dict>\n</plist>\n")
}

fn tabs() -> Scratch {
    let tab = |name: &str| format!("print('{name}', private) local private = 1");
    Scratch::with(&[("Main.lua", &tab("Main")), ("A & é .lua", &tab("A")), ("B.lua", &tab("B")), ("Z.lua", &tab("Z"))])
}

#[test]
fn tabs_load_as_separate_chunks_in_the_plists_order_with_unlisted_ones_last() {
    let text = plist(&["Z", "Gone", "Main", "A &amp; é "], &[]);
    let mut binary = Vec::new();
    ::plist::Value::from_reader_xml(text.as_bytes()).unwrap().to_writer_binary(&mut binary).unwrap();
    for bytes in crate::projects::encodings(&text).into_iter().chain([binary]) {
        let game = tabs();
        game.write("Info.plist", bytes);
        assert_eq!(game.run(0).ok(), "Z\tnil\nMain\tnil\nA\tnil\nB\tnil\n");
    }
}

#[test]
fn with_no_usable_plist_tabs_load_by_name_and_main_last() {
    let game = tabs();
    assert_eq!(game.run(0).ok(), "A\tnil\nB\tnil\nZ\tnil\nMain\tnil\n");
    game.write("Info.plist", "\0\0garbage");
    assert_eq!(game.run(0).ok(), "A\tnil\nB\tnil\nZ\tnil\nMain\tnil\n");
}

#[test]
fn a_plist_in_another_encoding_is_reported() {
    let game = tabs();
    game.write("Info.plist", crate::projects::latin1(&plist(&["Z", "A &amp; é "], &[])));
    game.run(0).fails(0, &["'Info.plist'", "is not UTF-8 text (line 7", "save it as UTF-8"]);
}

#[test]
fn a_dependencys_damaged_plist_is_reported() {
    let game = codea("");
    game.write("Info.plist", plist(&["Main"], &["Tools"]));
    game.write("../Tools/Info.plist", "<plist><dict><key>a</key><string>b & c</string></dict></plist>");
    game.run(0).fails(0, &["Tools/Info.plist' is a damaged plist", "offset"]);
}

#[test]
fn dependencies_beside_the_project_load_first_without_their_main() {
    let game = codea("print(Tool, CodeaUnit ~= nil, type(runTests)) print(io.open('/dependencies/Other/Main.lua'))");
    game.write("Info.plist", plist(&["Main"], &["Documents:Tools", "Absent", "Documents:CodeaUnit", "..", "../game"]));
    for (file, text) in
        [("Tools.codea/Main.lua", "error 'main'"), ("Tools.codea/Tool.lua", "Tool = 1"), ("Other/Main.lua", "")]
    {
        fs::create_dir_all(game.path(file).parent().unwrap()).unwrap();
        fs::write(game.path(file), text).unwrap();
    }
    assert!(game.run(0).ok().starts_with("1\ttrue\tfunction\nnil\t"));
}

#[test]
fn a_new_tab_joins_the_running_game() {
    let game = codea("function draw() end");
    let mut repl = game.repl();
    game.write("Extra.lua", "loads = (loads or 0) + 1");
    repl.ask(":reload");
    repl.ask(":reload");
    assert_eq!(repl.ask("loads"), "1");
}

#[test]
fn only_codeas_layouts_take_fractions_for_integers() {
    let source = "print(type(unpack), (pcall(math.random, 1.5, 3.5)))";
    assert_eq!(codea(source).run(0).ok(), "function\ttrue\n");
    assert_eq!(Scratch::main(source).run(0).ok(), "function\tfalse\n");
    assert_eq!(
        codea("print(string.format('%d %s %02d', 7.9, 1.5, -2.5), ('a'):rep(2.5))").run(0).ok(),
        "7 1.5 -2\taa\n"
    );
    codea("\nstring.format('%d', {})").run(0).fails(1, &["Main.lua:2: bad argument #2 to 'format'"]);
}

#[test]
fn a_vararg_function_has_its_implicit_arg_unless_the_program_declares_one() {
    let source = "
        function count(first, ...) if first then return arg.n, (function() return arg[2] end)() end end
        local t = { arg = 'field' }
        function t:method(...) return self.arg, #arg end
        function own(...) local arg = 'local' return arg end
        function outer(arg) return function(...) return arg end end
        print(count(1, 'a', 'b', nil)) print(t.method(t, 1, 2)) print(own(1), outer('outer')(1))";
    assert_eq!(codea(source).run(0).ok(), "3\tb\nfield\t2\nlocal\touter\n");
}

#[test]
fn unknown_escapes_and_odd_spaces_are_accepted_with_line_numbers_kept() {
    let source = "local\u{a0}s\u{a0}= \"[\\^\\x\\u]\\\\^\\65\\x41\\\"\u{a0}\" -- it's\nprint(s, [[\\^]]) --[==[\n']==]\nerror('here')";
    assert_eq!(codea(source).run(0).fails(1, &["Main.lua:4: here"]).out, "[^xu]\\^AA\"\u{a0}\t\\^\n");
    Scratch::main("s = '\\^'").run(0).fails(1, &["invalid escape"]);
}

#[test]
fn an_unsupported_feature_is_named() {
    for (code, feature) in [
        ("craft.scene()", "craft"),
        ("http.request('x')", "http"),
        ("print(objc.UIView)", "objc"),
        ("perspective()", "3D"),
    ] {
        for game in [codea(&format!("\n{code}")), Scratch::main(&format!("\n{code}"))] {
            let run = game.run(0).fails(1, &["ain.lua:2:", feature, "unsupported"]);
            assert!(!run.err.contains("nil value"), "{}", run.err);
        }
    }
}

#[test]
fn a_project_that_expects_one_of_sconces_names_to_start_as_nil_gets_nil() {
    let source = "if grid == nil then grid = 'own' end play = play or 'own' print(grid, play, craft and 'craft', input.down('a'))";
    assert_eq!(codea(source).run(0).ok(), "own\town\tnil\tfalse\n");
}

#[test]
fn a_game_may_overwrite_any_name_without_harming_the_engine() {
    let source = "local p = print
        function setup() for name in pairs(_G) do if name ~= 'draw' and name ~= '_G' then _G[name] = nil end end end
        local t, subject = tween, { x = 0 }
        t(0.01, subject, { x = 1 })
        function draw() _G.tween = t p(subject.x, ElapsedTime > 0) end";
    assert_eq!(codea(source).run(2).ok().lines().last(), Some("1\ttrue"));
}

#[test]
fn assets_are_found_by_key_and_by_pack_string() {
    let game = codea(
        "print(asset.Read_Me.name, readText(asset.Read_Me), readText('Project:Read Me'), readText(asset.both_txt), readText(asset.both))
         print(asset['Read Me.txt'] == asset .. 'Read Me.txt', #asset.sub, asset.sub.all[1].name, asset.sub.type, readText(asset.none))
         saveText('Documents:note', 'kept') print(readText(asset.documents.note), assetList('Documents')[1])
         print(readText(asset.builtin.My_Pack.Some_Text), readText('My Pack:Some Text'))",
    );
    for (file, text) in [("Read Me.txt", "read"), ("both.txt", "text"), ("both.png", ""), ("sub/a.txt", "")] {
        game.write(file, text);
    }
    fs::create_dir_all(game.path("packs/My Pack.assets")).unwrap();
    fs::write(game.path("packs/My Pack.assets/Some Text.txt"), "packed").unwrap();
    let out =
        crate::support::Finished::of(game.command("run").args(["--headless", "--frames", "0", "--packs", "packs"]))
            .ok();
    assert_eq!(out, "Read Me.txt\tread\tread\ttext\ttext\ntrue\t1\ta.txt\tfolder\tnil\nkept\tnote\npacked\tpacked\n");
}

#[test]
fn calls_that_codea_lets_pass_are_not_errors() {
    let source = "saveProjectTab() translate() rect(1, 2) print(image().width, CurrentTouch.radius - CurrentTouch.radiusTolerance)";
    assert_eq!(codea(source).run(0).ok(), "1\t15.0\n");
}

#[test]
fn setting_a_pixel_keeps_the_low_byte_of_a_negative_integer() {
    let source = "local i = image(1, 1) i:set(1, 1, 0x40 | ~0xC0, 300, -0.5) print(i:get(1, 1))";
    assert_eq!(codea(source).run(0).ok(), "127\t255\t0\t255\n");
    assert_eq!(Scratch::main(source).run(0).ok(), "0\t255\t0\t255\n");
}
