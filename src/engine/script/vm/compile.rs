//! The part of `build.rs` that builds Lua 5.4, from the `lua-src` crate's sources and the edits in `patch.rs`.

#[path = "patch.rs"]
mod patch;

use std::cell::Cell;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::{env, fs};

const LUA_FOLDER: &str = "lua-5.4.9";
const OWN_FOLDER: &str = "src/engine/script/vm";
const TOOLS_FOLDER: &str = "src/tools/heap";
const LIBRARY: &str = "sconce_lua";

pub fn build_lua(out: &Path) {
    println!("cargo:rerun-if-env-changed=SCONCE_LUA_SOURCE");
    let patched = out.join("lua");
    let mut build = cc::Build::new();
    if env::var_os("CARGO_CFG_UNIX").is_some() {
        // Not LUA_USE_LINUX or LUA_USE_MACOSX, which add the loading of native libraries.
        build.define("LUA_USE_POSIX", None);
    }
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() {
        // So every test and fuzz target checks Lua's own invariants, and the engine's use of its C API.
        build.define("LUAI_ASSERT", None).define("LUA_USE_APICHECK", None);
    }
    if crate::is_for_web() {
        // Lua's errors and Rust's panics must unwind by the same means.
        build.flag("-sSUPPORT_LONGJMP=wasm").flag("-fwasm-exceptions");
    }
    build
        .define("LUA_COMPAT_5_3", None)
        .define("LUA_USER_H", "\"sconce.h\"")
        // Windows' oldest C library rounds and spells numbers in a way of its own.
        .define("__USE_MINGW_ANSI_STDIO", "1")
        .flag_if_supported("-ffp-contract=off")
        .opt_level(2)
        .warnings(false)
        .cargo_metadata(false)
        .include(&patched)
        .include(OWN_FOLDER);

    // The build script runs after any edit to the engine, and few of those concern Lua.
    let inputs = [crate::checksum(OWN_FOLDER), crate::checksum(TOOLS_FOLDER)];
    let recipe = format!("{inputs:?} {:?} {:?}", lua_sources(), build.get_compiler().args());
    crate::unless_made(&out.join("lua.recipe"), &recipe, || {
        build.files(copy_patched(&lua_sources(), &patched));
        build.files(["sconce.c", "portable.c", "probe.c", "traces.c"].map(|name| Path::new(OWN_FOLDER).join(name)));
        build.files(cfg!(any(feature = "tools", feature = "web")).then(|| Path::new(TOOLS_FOLDER).join("heap.c")));
        build.files(cfg!(feature = "tools").then(|| Path::new(TOOLS_FOLDER).join("objects.c")));
        build.compile(LIBRARY);
    });
    println!("cargo:rustc-link-search=native={}", out.display());
    // MinGW's linker reads each library once, and meets this one before it meets mlua.
    println!("cargo:rustc-link-lib=static:+whole-archive={LIBRARY}");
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
