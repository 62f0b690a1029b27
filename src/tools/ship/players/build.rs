//! Building a player with Cargo.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use super::checksum::checksum;
use super::toolchain::{self, Library};
use crate::tools::ship::target::Target;
use crate::tools::stamp::Stamp;

/// The oldest glibc that a Linux player needs, when it is built on another system.
const GLIBC: &str = "2.28";

/// Gives the program's file. Cargo works in `scratch`, unless it has been told of another place.
pub fn run(target: Target, scratch: &Path) -> Result<PathBuf, String> {
    let none = format!("there is no player for {target} beside sconce or in its cache");
    let triple = triple(target).ok_or_else(|| {
        format!(
            "{none}, and only a Mac can build one. Take {} from a release of this version, or run this in the same \
             source on a Mac and give the result as --runtime:\n  cargo build --release --locked",
            target.player_name()
        )
    })?;
    let source = source().map_err(|problem| format!("{none}, and {problem}"))?;
    let library = toolchain::check(target, triple, &source).map_err(|commands| {
        format!("{none}, and building one needs tools that are missing. These commands install them:\n{commands}")
    })?;

    let folder = env::var_os("CARGO_TARGET_DIR").map_or(scratch.into(), PathBuf::from);
    let folder = std::path::absolute(&folder).map_err(super::cannot("find", &folder))?;
    let mut cargo = Command::new("cargo");
    match target {
        Target::Linux => cargo.args(["zigbuild", "--target", &format!("{triple}.{GLIBC}")]),
        _ => cargo.args(["build", "--target", triple]),
    };
    let (profile, program) = match target {
        Target::Web => ("web", target.player_name()),
        Target::Windows => ("release", "sconce.exe"),
        Target::Linux | Target::Macos => ("release", "sconce"),
    };
    if target == Target::Web {
        cargo.args(["--no-default-features", "--features", "web"]);
    }
    if library == Library::Source {
        cargo.arg("-Zbuild-std=std,panic_unwind").env("RUSTC_BOOTSTRAP", "1");
    }
    cargo.args(["--locked", "--profile", profile, "--target-dir"]).arg(&folder);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags(triple)).current_dir(&source).stdin(Stdio::null()).stdout(io::stderr());

    eprintln!("Building the player for {target} from {}. This takes some minutes, once.", source.display());
    let status = cargo.status().map_err(|error| format!("cannot start cargo: {error}"))?;
    if !status.success() {
        return Err(format!("the player for {target} could not be built: cargo says why above"));
    }
    Ok(folder.join(triple).join(profile).join(program))
}

fn triple(target: Target) -> Option<&'static str> {
    match target {
        Target::Web => Some("wasm32-unknown-emscripten"),
        Target::Windows if cfg!(target_env = "msvc") => Some("x86_64-pc-windows-msvc"),
        Target::Windows => Some("x86_64-pc-windows-gnu"),
        Target::Linux => Some("x86_64-unknown-linux-gnu"),
        Target::Macos => None,
    }
}

/// In place of the author's own, which may be for their processor alone.
fn flags(triple: &str) -> String {
    let feature =
        [("emscripten", "simd128"), ("msvc", "crt-static")].into_iter().find(|(end, _)| triple.ends_with(end));
    let feature = feature.map(|(_, feature)| format!("-Ctarget-feature=+{feature}"));
    // The paths of the libraries' sources end up in the program, and would publish the author's user name.
    let home = dirs::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
    feature.into_iter().chain(home).collect::<Vec<_>>().join("\x1f")
}

/// The source that this program was built from.
fn source() -> Result<PathBuf, String> {
    let source = env::var_os("SCONCE_SOURCE").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    let (shown, version) = (source.display(), Stamp::own().version());
    if !source.join("Cargo.toml").is_file() {
        Err(format!("the engine's source is not in {shown}: set SCONCE_SOURCE to a copy of Sconce {version}"))
    } else if !version.ends_with(&format!("+{:08x}", checksum(source.join("src")))) {
        Err(format!(
            "the source in {shown} is not that of this sconce ({version}): build or install sconce again from it, or \
             set SCONCE_SOURCE to a copy of this version"
        ))
    } else {
        Ok(source)
    }
}
