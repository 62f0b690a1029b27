//! The `sconce` command.

/// Lua makes and drops small objects at a great rate, which this allocator is quicker at than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sconce::command_line()
}
