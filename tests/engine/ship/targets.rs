//! Other targets, with made-up players. `tests/systems` runs the real ones.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use super::*;
use crate::support::SCONCE;

const WASM: &[u8] = b"\0asm";
const MACH_O: &[u8] = &[0xcf, 0xfa, 0xed, 0xfe];

fn version() -> String {
    Finished::of(sconce().arg("--version")).ok().split_whitespace().nth(1).unwrap().into()
}

/// A file with a program's first bytes, and the stamp that every build has.
fn player(header: &[u8], version: &str) -> Vec<u8> {
    [header, format!("\u{1}sconce\u{2}runtime\u{3}stamp\u{4}\u{5}\u{6}E\u{1}{version:38}").as_bytes()].concat()
}

fn put_players(folder: &Path, version: &str) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("sconce_web.wasm"), player(WASM, version)).unwrap();
    fs::write(folder.join("sconce_web.js"), "// loader").unwrap();
    fs::write(folder.join("sconce_unpack.wasm"), WASM).unwrap();
    fs::write(folder.join("sconce_macos"), player(MACH_O, version)).unwrap();
}

/// A game, with a folder of players beside it.
fn game_with(settings: &str) -> Scratch {
    let game = Scratch::with(&[("main.lua", "print('playing')"), ("game.toml", settings)]);
    game.write("Icon.png", png([255, 0, 0]));
    put_players(&game.path("players"), &version());
    game
}

fn ship_for(game: &Scratch, target: &str) -> Finished {
    game.sconce(&format!("ship game --out out --zip --runtime players --target {target}"))
}

#[test]
fn a_page_is_at_the_top_of_its_archive_and_its_title_stays_text() {
    let game = game_with(r#"title = '</title><script>alert("$ICON & co")</script>'"#);
    ship_for(&game, "web").fails(0, &["for the web", "sconce serve out"]);
    assert_eq!(names_in(&game.path("out")), ["LICENSES.txt", "engine", "game.data", "index.html"]);
    let page = fs::read_to_string(game.path("out/index.html")).unwrap();
    assert!(
        page.contains("<title>&lt;/title&gt;&lt;script&gt;alert(&quot;$ICON &amp; co&quot;)&lt;/script&gt;</title>")
    );
    assert!(!page.contains("<script>alert") && page.contains(r#"rel="icon" href="./engine/icon.png?"#), "{page}");

    let mut archive = zip::ZipArchive::new(fs::File::open(game.path("out.zip")).unwrap()).unwrap();
    assert!(archive.by_name("index.html").is_ok() && archive.by_name("engine/sconce_web.wasm").is_ok());
}

#[test]
fn a_new_version_of_a_page_asks_for_its_data_at_a_new_address() {
    let game = game_with("");
    let address = |source: &str| {
        game.write("main.lua", source);
        ship_for(&game, "web").ok();
        let page = fs::read_to_string(game.path("out/index.html")).unwrap();
        page.split_once("./game.data?").unwrap().1[..8].to_owned()
    };
    assert_ne!(address("x = 1"), address("x = 2"));
}

#[test]
fn a_mac_gets_a_bundle_whose_program_is_untouched() {
    let game = game_with("title = 'Tom & <Jerry>'\nversion = 'v2.1-beta3'\nid = 'abc'");
    ship_for(&game, "macos").ok();
    let contents = game.path("out/game.app/Contents");
    assert_eq!(fs::read(contents.join("MacOS/game")).unwrap(), player(MACH_O, &version()));
    let info = plist::Value::from_file(contents.join("Info.plist")).unwrap().into_dictionary().unwrap();
    let keys = ["CFBundleName", "CFBundleExecutable", "CFBundleVersion", "CFBundleIdentifier", "CFBundleIconFile"];
    let values = keys.map(|key| info[key].as_string().unwrap());
    assert_eq!(values, ["Tom & <Jerry>", "game", "2.1.0", "sconce.game.abc", "Icon.icns"]);
    let icons = icns::IconFamily::read(fs::File::open(contents.join("Resources/Icon.icns")).unwrap()).unwrap();
    let largest = image::load_from_memory(&icons.elements.last().unwrap().data).unwrap().into_rgba8();
    assert_eq!((largest.dimensions(), largest[(256, 256)].0), ((512, 512), [255, 0, 0, 255]));

    // Any `sconce` in that place is the game.
    fs::copy(SCONCE, contents.join("MacOS").join(executable("own"))).unwrap();
    assert_eq!(play(&game, "out/game.app/Contents/MacOS/own", &[]).ok(), "playing\n");
}

#[test]
fn another_target_in_the_same_folder_replaces_only_what_was_shipped() {
    let game = game_with("");
    ship_for(&game, "web").ok();
    fs::write(game.path("out/engine/mine.txt"), "mine").unwrap();
    ship_for(&game, "macos").ok();
    assert_eq!(names_in(&game.path("out")), ["LICENSES.txt", "engine", "game.app"]);
    assert_eq!(names_in(&game.path("out/engine")), ["mine.txt"]);

    fs::write(game.path("out/index.html"), "mine").unwrap();
    ship_for(&game, "web").fails(2, &["index.html is in the way"]);
    fs::remove_file(game.path("out/index.html")).unwrap();
    ship_for(&game, "web").ok();
    assert_eq!(names_in(&game.path("out")), ["LICENSES.txt", "engine", "game.data", "index.html"]);
}

#[test]
fn folders_shipped_for_other_targets_are_not_packed() {
    let game = game_with("");
    for (out, target) in [("game/page", "web"), ("game/mac", "macos"), ("out", "web")] {
        game.sconce(&format!("ship game --out {out} --zip --runtime players --target {target}")).ok();
    }
    assert_eq!(packed(&game.path("out")), ["Icon.png", "game.toml", "main.lua"]);
}

#[test]
fn a_player_that_does_not_fit_is_refused() {
    let game = game_with("");
    let with = |runtime: &str| game.sconce(&format!("ship game --out out --target web --runtime {runtime}"));
    with("players/sconce_macos").fails(2, &["is a player for macOS, not for the web"]);
    with("game/main.lua").fails(2, &["is not a Sconce executable"]);
    fs::remove_file(game.path("players/sconce_web.js")).unwrap();
    with("players").fails(2, &["another part", "sconce_web.js"]);
    for other in ["0.1.0", "9.0.0+00000000"] {
        put_players(&game.path("players"), other);
        with("players").fails(2, &["another version", &format!("it is Sconce {other}, and this is {}", version())]);
    }
    assert!(!game.path("out").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_player_is_taken_from_the_cache_with_no_compiler_and_missing_tools_are_named() {
    let game = game_with("");
    let with_no_tools = |target: &str| {
        Finished::of(game.at_home(sconce()).env("PATH", "").args(["ship", "game", "--out", "out", "--target", target]))
    };
    with_no_tools("web").fails(2, &["\n  rustup target add wasm32-unknown-emscripten\n", "emsdk install 4.0.9"]);
    with_no_tools("windows").fails(2, &["rustup target add x86_64-pc-windows-gnu", "mingw"]);
    with_no_tools("macos").fails(2, &["only a Mac can build one", "--runtime"]);
    assert!(!game.path("out").exists());

    put_players(&game.path(".cache/sconce/players").join(version()), &version());
    with_no_tools("web").ok();
}

#[test]
fn a_player_is_not_built_from_other_source() {
    let game = game_with("");
    game.write("Cargo.toml", "");
    let mut command = game.at_home(sconce());
    command.env("SCONCE_SOURCE", game.game()).args(["ship", "game", "--out", "out", "--target", "web"]);
    Finished::of(&mut command).fails(2, &["is not that of this sconce"]);
}

#[test]
fn serve_gives_the_shipped_files_to_this_computer_and_nothing_else() {
    let game = game_with("");
    game.sconce("serve game").fails(2, &["has no index.html"]);
    ship_for(&game, "web").ok();
    fs::write(game.path("out/notes.txt"), "mine").unwrap();
    let mut server =
        game.at_home(sconce()).args(["serve", "out", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = said.split('/').nth(2).unwrap();
    // As a browser does, in case it needs them.
    let _idle = [(); 8].map(|()| TcpStream::connect(address).unwrap());
    let get = |path: &str, host: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), Vec::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).into_owned()
    };
    let paths = ["/", "/engine/sconce_web.wasm?1", "/notes.txt", "/../game/main.lua", "/engine/../../game/main.lua"];
    let (answers, foreign) = (paths.map(|path| get(path, address)), get("/", "example.test"));
    server.kill().and_then(|()| server.wait()).unwrap();

    assert!(address.starts_with("127.0.0.1:"), "{said}");
    assert_eq!(answers.each_ref().map(|answer| &answer[9..12]), ["200", "200", "404", "404", "404"]);
    assert!(answers[0].contains("<title>game</title>") && answers[1].contains("application/wasm"));
    assert_eq!(&foreign[9..12], "403");
}
