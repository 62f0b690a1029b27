//! The `sconce` command.

use include_dir::{Dir, include_dir};

/// Lua makes and drops small objects at a great rate, which this allocator is quicker at than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// It is here, and not in the library, so that an edit to it compiles only this file again.
static DUNGEON: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

fn main() -> std::process::ExitCode {
    sconce::command_line(&DUNGEON)
}
