//! The systems that a game can be shipped for.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    Web,
    Windows,
    Linux,
    Macos,
}

impl Target {
    pub const OWN: Target = cfg_select! {
        windows => Target::Windows,
        target_os = "macos" => Target::Macos,
        _ => Target::Linux,
    };

    /// What a program is for, by its first bytes.
    pub fn of(program: &[u8]) -> Option<Target> {
        match program {
            [0, b'a', b's', b'm', ..] => Some(Target::Web),
            [b'M', b'Z', ..] => Some(Target::Windows),
            [0x7f, b'E', b'L', b'F', ..] => Some(Target::Linux),
            // For one processor, or for several.
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe | 0xbf, ..] => Some(Target::Macos),
            _ => None,
        }
    }

    /// The name of its player's file, in a folder of players.
    pub fn player_name(self) -> &'static str {
        match self {
            Target::Web => "sconce_web.wasm",
            Target::Windows => "sconce_windows.exe",
            Target::Linux => "sconce_linux",
            Target::Macos => "sconce_macos",
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Target::Web => "the web",
            Target::Windows => "Windows",
            Target::Linux => "Linux",
            Target::Macos => "macOS",
        })
    }
}
