//! Builds Lua 5.4 from the `lua-src` crate's sources, with the edits in `src/engine/script/vm`, and compresses the fonts.

use std::cell::Cell;
use std::io::Write;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::{env, fs};

use flate2::Compression;
use flate2::write::DeflateEncoder;

#[path = "src/engine/script/vm/patch.rs"]
mod patch;

const LUA_FOLDER: &str = "lua-5.4.9";
const OWN_C_FILE: &str = "src/engine/script/vm/sconce.c";
const TOOLS_C_FILE: &str = "src/tools/reload/heap.c";

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    compress_fonts(&out);
    build_lua(&out.join("lua"));
}

/// Every shipped game carries the fonts, and this halves them.
fn compress_fonts(out: &Path) {
    let fonts = [
        ("sans", dejavu::sans_condensed::regular()),
        ("sans-bold", dejavu::sans_condensed::bold()),
        ("serif", dejavu::serif_condensed::regular()),
        ("serif-bold", dejavu::serif_condensed::bold()),
        ("mono", dejavu::sans_mono::regular()),
        ("mono-bold", dejavu::sans_mono::bold()),
    ];
    for (name, font) in fonts {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        let compressed = encoder.write_all(font).and_then(|()| encoder.finish()).expect("a vector can be written");
        fs::write(out.join(format!("{name}.deflate")), compressed).expect("OUT_DIR is writable");
    }
}

fn build_lua(patched: &Path) {
    println!("cargo:rerun-if-changed=src/engine/script/vm/sconce.h");
    println!("cargo:rerun-if-env-changed=SCONCE_LUA_SOURCE");

    let mut sources = copy_patched(&lua_sources(), patched);
    for file in [OWN_C_FILE].into_iter().chain(cfg!(feature = "tools").then_some(TOOLS_C_FILE)) {
        println!("cargo:rerun-if-changed={file}");
        sources.push(file.into());
    }

    let mut build = cc::Build::new();
    if env::var_os("CARGO_CFG_UNIX").is_some() {
        // Not LUA_USE_LINUX or LUA_USE_MACOSX, which add the loading of native libraries.
        build.define("LUA_USE_POSIX", None);
    }
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() {
        // So every test and fuzz target checks Lua's own invariants, and the engine's use of its C API.
        build.define("LUAI_ASSERT", None).define("LUA_USE_APICHECK", None);
    }
    build
        .define("LUA_COMPAT_5_3", None)
        .define("LUA_USER_H", "\"sconce.h\"")
        .flag_if_supported("-ffp-contract=off")
        .opt_level(2)
        .warnings(false)
        .include(patched)
        .include("src/engine/script/vm")
        .files(sources)
        .compile("sconce_lua");
}

/// Finds Lua's sources. `lua-src` has no call that gives its folder, but it calls `as_ref` on a path that it is given,
/// and `#[track_caller]` says from which file.
fn lua_sources() -> PathBuf {
    struct Probe(Cell<Option<&'static Path>>);

    impl AsRef<Path> for &Probe {
        #[track_caller]
        fn as_ref(&self) -> &Path {
            let caller = Path::new(Location::caller().file());
            self.0.set(Some(caller));
            caller
        }
    }

    if let Some(folder) = env::var_os("SCONCE_LUA_SOURCE") {
        return folder.into();
    }
    let probe = Probe(Cell::new(None));
    lua_src::Build::new().out_dir(&probe);
    let lib_rs = probe.0.get();
    lib_rs
        .and_then(|file| Some(file.parent()?.parent()?.join(LUA_FOLDER)))
        .filter(|folder| folder.is_dir())
        .unwrap_or_else(|| panic!("cannot find lua-src's {LUA_FOLDER} folder: set SCONCE_LUA_SOURCE to it"))
}

/// Copies the C sources and headers with the edits applied, and returns the files to compile.
fn copy_patched(from: &Path, to: &Path) -> Vec<PathBuf> {
    fs::create_dir_all(to).expect("OUT_DIR is writable");
    let mut sources = Vec::new();
    for entry in fs::read_dir(from).expect("Lua's sources are readable") {
        let name = entry.expect("Lua's sources are readable").file_name().to_string_lossy().into_owned();
        if !name.ends_with(".c") && !name.ends_with(".h") {
            continue;
        }
        let mut text = fs::read_to_string(from.join(&name)).expect("Lua's sources are text");
        for (_, old, new) in patch::EDITS.iter().filter(|(file, ..)| *file == name) {
            assert_eq!(text.matches(old).count(), 1, "{name} should hold this exactly once: {old}");
            text = text.replace(old, &new.replace("$0", old));
        }
        fs::write(to.join(&name), text).expect("OUT_DIR is writable");
        if name.ends_with(".c") {
            sources.push(to.join(name));
        }
    }
    sources.sort();
    sources
}
