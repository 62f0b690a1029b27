//! The console on the terminal that started the game.
//!
//! Lines are read as the terminal gives them, with its own editing. The terminal is never put in raw mode, so it is left
//! in order however the game ends, and Ctrl-C stays a signal.

use std::io::{BufRead, ErrorKind, IsTerminal};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use super::messages::{Origin, Request};
use crate::engine::text;
use crate::hosts::session::Command;

/// Sends each line of standard input to the game. The end of the input ends only the console.
pub fn listen(commands: Sender<Command>) {
    survive_in_background();
    if std::io::stdin().is_terminal() {
        eprintln!("F1 in the window lists its keys. Lines typed here run as Lua in the game.");
    }
    thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        loop {
            let mut line = Vec::new();
            match input.read_until(b'\n', &mut line) {
                Ok(0) => return,
                Ok(_) => {
                    let line = text::decode(&line).inspect_err(|cause| eprintln!("error: the input {cause}"));
                    let Ok(line) = line.map(|line| line.trim().to_owned()) else { continue };
                    if commands.send(Request::Line(line, Origin::Terminal).into()).is_err() {
                        return;
                    }
                }
                // A job in the background may not read its terminal, but it may be brought to the front later.
                Err(error) if input.is_terminal() && error.kind() != ErrorKind::PermissionDenied => {
                    thread::sleep(Duration::from_millis(500));
                }
                Err(_) => return,
            }
        }
    });
}

/// Makes reading the terminal from the background fail, where it would stop the whole process.
fn survive_in_background() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs in signal context.
    unsafe {
        libc::signal(libc::SIGTTIN, libc::SIG_IGN);
    }
}
