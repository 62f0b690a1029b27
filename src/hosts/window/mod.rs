//! Playing a game in a window.
//!
//! Two threads share the work. The game's ([`game_loop`]) runs a session, and so Lua. The window's ([`app`]) takes input,
//! rasterises, draws the overlay and presents. So the next frame's Lua overlaps this frame's pixels, and a stuck script
//! never freezes the window.

mod app;
mod controls;
mod game_loop;
mod gamepads;
mod keys;
mod layout;
mod link;
pub mod overlay;
mod present;
mod screen;
mod thread;

use std::path::PathBuf;
use std::sync::mpsc::Sender;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use self::app::App;
use self::link::News;
use self::overlay::{Overlay, PlayerOverlay};
use self::present::Choice;
use self::thread::Preparing;
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::hosts::session::{Command, Plan, Session};

/// How to play, beyond what the game says of itself.
#[derive(Clone)]
pub struct Settings {
    /// The bytes of an image file.
    pub icon: Option<Vec<u8>>,
    /// An uncapped game has every frame shown.
    pub plan: Plan,
    /// Where to save the last frame.
    pub screenshot: Option<PathBuf>,
    /// Pixels to the point, if they are not to follow the window.
    pub scale: Option<f64>,
    /// The window opens with that many, if given.
    pub opening_scale: Option<f64>,
    /// What to suggest when there is no display.
    pub headless_command: String,
}

/// What an author has in the window, and a player has not.
pub struct Tools {
    pub plug_in: PlugIn,
    pub overlay: Box<dyn Overlay>,
}

/// Gives a session its tool, on the game's thread and before any of the game's code runs. The sender leads to that
/// session.
pub type PlugIn = Box<dyn FnOnce(&mut Session, Sender<Command>) + Send>;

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
pub fn run(
    settings: Settings,
    tools: Option<Tools>,
    make: impl FnOnce() -> Result<Game, Error> + Send + 'static,
) -> Outcome {
    let (plug_in, overlay) = tools.map(|tools| (tools.plug_in, tools.overlay)).unzip();
    let choice = match Choice::from_environment() {
        Ok(choice) => choice,
        Err(problem) => return Outcome::CouldNotStart(problem),
    };
    // Making the game and connecting to the display each take a while, so they happen together.
    let preparing = match Preparing::spawn(settings.clone(), plug_in, make) {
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

    let overlay = overlay.unwrap_or_else(|| Box::new(PlayerOverlay::default()));
    let mut app = App::new(settings, choice, looks, game, inbox, overlay);
    let result = event_loop.run_app(&mut app);
    let outcome = app.into_outcome();
    result.map_or_else(|error| Outcome::Failed(format!("the window failed: {error}")), |()| outcome)
}

fn no_display(error: &EventLoopError, headless_command: &str) -> String {
    let cause = match error {
        // winit gives this cause only as text that starts with a place in its own source.
        EventLoopError::Os(_) if cfg!(all(unix, not(target_os = "macos"))) => missing_display(),
        other => other.to_string(),
    };
    format!("there is no display to open a window on ({cause})\nTo run without one:\n  {headless_command}")
}

/// The variables are in the order in which winit tries them.
fn missing_display() -> String {
    let named = ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"].into_iter().find_map(|name| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty())?;
        Some(format!("{name}={value} does not answer, or the libraries for it are missing"))
    });
    named.unwrap_or_else(|| "neither WAYLAND_DISPLAY nor WAYLAND_SOCKET nor DISPLAY is set".into())
}
