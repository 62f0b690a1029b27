//! Playing a game in a window.
//!
//! Two threads share the work, and speak only through [`link`]. The game's ([`session`]) keeps the pace, runs Lua and
//! reloads. The window's ([`app`]) takes input, rasterises, draws the overlays and presents. So the next frame's Lua
//! overlaps this frame's pixels, and a stuck script never freezes the window.

mod app;
mod controls;
#[cfg_attr(all(target_os = "linux", not(feature = "gamepad")), path = "no_gamepads.rs")]
mod gamepads;
mod keys;
mod layout;
mod link;
mod overlay;
mod pacing;
mod present;
mod screen;
mod session;
mod terminal;
mod thread;

use std::path::PathBuf;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use self::app::App;
use self::link::News;
use self::present::Choice;
use self::thread::Preparing;
use crate::engine::error::Error;
use crate::engine::game::Game;

/// How to play, beyond what the game says of itself.
#[derive(Clone)]
pub struct Settings {
    /// The bytes of a PNG or JPEG.
    pub icon: Option<Vec<u8>>,
    /// Show every frame, and do not wait between them.
    pub uncapped: bool,
    /// End after this many frames, or at the first error.
    pub frames: Option<u64>,
    /// Where to save the last frame.
    pub screenshot: Option<PathBuf>,
    /// Whether there are reloading, consoles and developer's keys. A shipped game has none.
    pub developer: bool,
    /// What to suggest when there is no display.
    pub headless_command: String,
}

/// How a run ended. A message is empty if it has been printed already.
#[derive(Debug)]
pub enum Outcome {
    Finished,
    /// By Ctrl-C or another signal, with the saves written.
    Interrupted,
    Failed(String),
    CouldNotStart(String),
}

/// Plays a game until it or its window closes. Only the main thread may call this, and only once.
///
/// `make` runs on the game's thread, and must run none of the game's code: until it returns, nothing can stop it.
pub fn run(settings: Settings, make: impl FnOnce() -> Result<Game, Error> + Send + 'static) -> Outcome {
    let choice = match Choice::from_environment() {
        Ok(choice) => choice,
        Err(problem) => return Outcome::CouldNotStart(problem),
    };
    // Making the game and connecting to the display each take a while, so they happen together.
    let preparing = match Preparing::spawn(settings.clone(), make) {
        Ok(preparing) => preparing,
        Err(problem) => return Outcome::CouldNotStart(problem),
    };
    let event_loop = match EventLoop::with_user_event().build() {
        Ok(event_loop) => event_loop,
        Err(error) => {
            return Outcome::CouldNotStart(no_display(&error, &settings.headless_command));
        }
    };
    let proxy = event_loop.create_proxy();
    let (to_window, inbox) = link::to_window(move || {
        // This fails only once the event loop has ended, when there is nobody to wake.
        let _ = proxy.send_event(());
    });
    let on_signal = to_window.clone();
    if let Err(error) = crate::hosts::signals::on_interrupt(move || on_signal.send(News::Interrupted)) {
        eprintln!("warning: Ctrl-C may lose saves: {error}");
    }
    let (game, looks) = match preparing.start(to_window) {
        Ok(started) => started,
        Err(problem) => return Outcome::CouldNotStart(problem),
    };

    let mut app = App::new(settings, choice, looks, game, inbox);
    let result = event_loop.run_app(&mut app);
    let outcome = app.into_outcome();
    result.map_or_else(|error| Outcome::Failed(format!("the window failed: {error}")), |()| outcome)
}

fn no_display(error: &EventLoopError, headless_command: &str) -> String {
    // winit starts its message with a place in its own source.
    let error = error.to_string();
    let cause =
        error.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*error, |(_, cause)| cause);
    format!(
        "there is no display to open a window on ({})\nTo run without one:\n  {headless_command}",
        cause.trim_end_matches('.')
    )
}
