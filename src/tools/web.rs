//! The player for browsers. The page has one call, which takes a request and gives an answer, both as JSON.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::stamp::Stamp;
use super::testing;
use crate::engine::game::{Game, Options};
use crate::engine::project::Project;
use crate::engine::project::package::Opened;
use crate::engine::recording::Recording;
use crate::engine::script::Mode;
use crate::hosts::web::{self, Tab, WEB};

/// A page cannot be closed gracefully while its script runs, so here even a shipped game has a time limit.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
enum Request {
    /// Say whose saves the game in this `game.data` needs.
    Identify { data: PathBuf },
    /// With a recording, the game is over when that is.
    Start { data: PathBuf, saves: PathBuf, seed: Option<i64>, replay: Option<String> },
    /// Run the specs of the game in this folder.
    Test { game: PathBuf },
    #[serde(untagged)]
    Play(web::Request),
}

thread_local! {
    static TAB: RefCell<Option<Tab>> = const { RefCell::new(None) };
    static ANSWER: RefCell<CString> = RefCell::default();
}

/// The answer lasts until the next call. It is `{ "problem": text }` if the request cannot be carried out.
///
/// # Safety
/// `request` must end in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sconce_ask(request: *const c_char) -> *const c_char {
    // SAFETY: the caller's promise.
    let request = serde_json::from_slice(unsafe { CStr::from_ptr(request) }.to_bytes());
    let answer = request.map_err(|error| error.to_string()).and_then(answer);
    let answer = answer.unwrap_or_else(|problem| json!({ "problem": problem }));
    ANSWER.set(CString::new(answer.to_string()).expect("JSON has no zero byte"));
    ANSWER.with_borrow(|answer| answer.as_ptr())
}

fn answer(request: Request) -> Result<Value, String> {
    match request {
        Request::Identify { data } => {
            let project = shipped(&data)?;
            Ok(json!({ "id": project.config.id.as_ref().unwrap_or(&project.name), "engine": Stamp::own().version() }))
        }
        Request::Start { data, saves, seed, replay } => {
            let replay = replay.map(|text| Recording::parse("the recording", &text)).transpose()?;
            let frames = replay.as_ref().map(|replay| replay.frames);
            let options = Options {
                mode: Mode::Shipped,
                reloadable: false,
                has_window: true,
                patience: PATIENCE,
                save_dir: Some(saves),
                seed,
                replay,
                ..Options::default()
            };
            let game = Game::new(shipped(&data)?, options, WEB, super::areas()).map_err(|error| error.to_string())?;
            TAB.set(Some(Tab::open(game, frames)));
            answer(Request::Play(web::Request::Show))
        }
        Request::Test { game } => {
            let project = Project::open(&game)?;
            let units = testing::run_units(&project, &Default::default(), WEB, &testing::all_units(&project), |_| {});
            let results = testing::Results::of(&units);
            let outcomes = results.suites.iter().flat_map(|suite| &suite.outcomes);
            let failures: Vec<String> = outcomes.filter_map(|outcome| outcome.failure(false)).collect();
            Ok(json!({ "failures": failures, "totals": results.totals().to_string() }))
        }
        Request::Play(request) => {
            TAB.with_borrow_mut(|tab| Ok(tab.as_mut().ok_or("no game has been started")?.answer(request)))
        }
    }
}

fn shipped(data: &Path) -> Result<Project, String> {
    Opened::open(data)?.into_project()
}
