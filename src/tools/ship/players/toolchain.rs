//! What building a player needs, and the commands that install it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::tools::ship::target::Target;

const EMSCRIPTEN: &str = "4.0.9";

/// How Rust's standard library is installed for a target.
#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    Built,
    /// As where Rust comes from a distribution, which has few targets.
    Source,
}

/// An error has a command on each line. The tools are asked in `source`, where rustup may choose another Rust.
pub fn check(target: Target, triple: &str, source: &Path) -> Result<Library, String> {
    let ask = |program: &str, arguments: &[&str]| {
        let ended = Command::new(program).args(arguments).current_dir(source).stdin(Stdio::null()).output().ok()?;
        ended.status.success().then(|| String::from_utf8_lossy(&ended.stdout).trim().to_owned())
    };
    let has = |program: &str| ask(program, &["--version"]).is_some();
    let library = ask("rustc", &["--print", "sysroot"]).and_then(|root| library(&PathBuf::from(root), triple));

    let mut commands = Vec::new();
    if !has("cargo") {
        commands.push(install_rust().into());
    }
    if library.is_none() {
        commands.push(format!("rustup target add {triple}"));
    }
    match target {
        Target::Web if !has("emcc") && !has("emcc.bat") => commands.extend(install_emscripten()),
        Target::Windows if !cfg!(windows) && !has("x86_64-w64-mingw32-gcc") => commands.push(install_mingw().into()),
        Target::Linux if !has("cargo-zigbuild") => commands.push("pip install cargo-zigbuild".into()),
        _ => {}
    }
    let lines = || commands.iter().map(|command| format!("  {command}")).collect::<Vec<_>>().join("\n");
    library.filter(|_| commands.is_empty()).ok_or_else(lines)
}

fn library(sysroot: &Path, triple: &str) -> Option<Library> {
    let all = sysroot.join("lib/rustlib");
    let files = || fs::read_dir(all.join(triple).join("lib")).into_iter().flatten().flatten();
    let has = |start: &str| files().any(|file| file.file_name().to_string_lossy().starts_with(start));
    // Cargo cannot build the start-up code that MinGW links.
    let can_be_built = all.join("src/rust/library").is_dir() && (!triple.ends_with("windows-gnu") || has("rsbegin"));
    if has("libstd-") { Some(Library::Built) } else { can_be_built.then_some(Library::Source) }
}

fn install_rust() -> &'static str {
    match Target::OWN {
        Target::Windows => "winget install Rustlang.Rustup",
        _ => "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh && . ~/.cargo/env",
    }
}

fn install_emscripten() -> [String; 4] {
    // Not in the working folder, which may be the game's.
    let (folder, emsdk, enter) = match Target::OWN {
        Target::Windows => (r"C:\emsdk", r"C:\emsdk\emsdk", r"C:\emsdk\emsdk_env"),
        _ => ("~/emsdk", "~/emsdk/emsdk", "source ~/emsdk/emsdk_env.sh"),
    };
    [
        format!("git clone https://github.com/emscripten-core/emsdk {folder}"),
        format!("{emsdk} install {EMSCRIPTEN}"),
        format!("{emsdk} activate {EMSCRIPTEN}"),
        enter.into(),
    ]
}

fn install_mingw() -> &'static str {
    let has = |manager: &str| Path::new("/usr/bin").join(manager).exists();
    match Target::OWN {
        Target::Macos => "brew install mingw-w64",
        _ if has("dnf") => "sudo dnf install mingw64-gcc mingw64-winpthreads-static",
        _ if has("pacman") => "sudo pacman -S mingw-w64-gcc",
        _ => "sudo apt install gcc-mingw-w64-x86-64",
    }
}
