//! Builds Lua, compresses the fonts, abridges the stubs, and tells the engine which source it is built from.

use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use self::checksum::checksum;

#[path = "src/tools/ship/players/checksum.rs"]
mod checksum;
#[path = "src/engine/script/vm/compile.rs"]
mod compile;
#[path = "src/engine/render/text/embedded/format.rs"]
mod format;
#[path = "src/engine/render/text/embedded/pack.rs"]
mod pack;

/// What the page needs of emscripten. `src/hosts/web/page/engine.js` is the other side.
const WEB_LINK_FLAGS: [&str; 12] = [
    "-sENVIRONMENT=web",
    "-sEXPORT_ES6",
    "-sEXPORTED_FUNCTIONS=_main,_sconce_ask,_free",
    "-sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,UTF8ToString,stringToNewUTF8",
    "-sFORCE_FILESYSTEM",
    "-sALLOW_MEMORY_GROWTH",
    "-sSTACK_SIZE=8MB",
    "-sSUPPORT_LONGJMP=wasm",
    "-sDYNAMIC_EXECUTION=0",
    // Functions that are alike then lie together, which takes 3% off the download. The map keeps their names for
    // sorting, and `-Os` would sort them again in another way.
    "-O2",
    "--emit-symbol-map",
    // A long function that is inlined into its one caller no longer lies by its like, which costs 1%.
    "-sBINARYEN_EXTRA_PASSES=-Oz,--one-caller-inline-max-function-size=60,reorder-functions-by-name",
];

/// The same for `unpack.js`, which uses the program with no loader.
const UNPACK_LINK_FLAGS: [&str; 3] = ["-sSTANDALONE_WASM", "--no-entry", "-sALLOW_MEMORY_GROWTH"];

fn main() {
    println!("cargo:rerun-if-changed=src");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let recipe = concat!(
        include_str!("src/engine/render/text/embedded/format.rs"),
        include_str!("src/engine/render/text/embedded/pack.rs")
    );
    unless_made(&out.join("fonts.recipe"), recipe, || pack::fonts(&out));
    compile::build_lua(&out);
    fs::write(out.join("declarations.lua"), declarations()).expect("OUT_DIR is writable");

    let version = env::var("CARGO_PKG_VERSION").expect("cargo sets the version");
    println!("cargo:rustc-env=SCONCE_BUILD={version}+{:08x}", checksum("src"));
    if is_for_web() {
        WEB_LINK_FLAGS.iter().for_each(|flag| println!("cargo:rustc-link-arg-bin=sconce_web={flag}"));
        UNPACK_LINK_FLAGS.iter().for_each(|flag| println!("cargo:rustc-link-arg-bin=sconce_unpack={flag}"));
    }
}

/// The stubs less their annotations, which are most of them.
fn declarations() -> String {
    let files = WalkDir::new("src/engine/stubs").max_depth(1).sort_by_file_name().into_iter().flatten();
    let texts: Vec<String> = files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect();
    let lines = texts.iter().flat_map(|text| text.lines()).filter(|line| !line.starts_with("---"));
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn is_for_web() -> bool {
    env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "emscripten")
}

/// Calls `make`, unless it was last called with the same recipe, which is kept in `note`.
fn unless_made(note: &Path, recipe: &str, make: impl FnOnce()) {
    if !fs::read_to_string(note).is_ok_and(|last| last == recipe) {
        let _ = fs::remove_file(note);
        make();
        fs::write(note, recipe).expect("OUT_DIR is writable");
    }
}
