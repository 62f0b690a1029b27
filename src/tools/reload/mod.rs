//! Applies edits to a running game, keeping its state. `docs/live-coding.md` has the rules.
//!
//! Start-up is observed, not predicted. What it built is kept as a graph (`startup`). After an edit to anything that it
//! ran or read, it is rehearsed in a Lua state of its own, and the difference between the two graphs is merged into the
//! live heap (`merge`).
//!
//! The rest is for what play has made. Each function, call and constructor keeps an id through edits (`syntax`,
//! `program`). By those, closures get their new code (`closures`), suspended calls go on in it (`coroutines`), and objects
//! get what their makers now give them (`fields`, `classes`, `variables`). What cannot follow is named (`builders`, `notes`). A reload
//! is planned (`plan`), rehearsed, and applied (`revision`, `apply`).

mod apply;
mod builders;
mod classes;
mod closures;
mod coroutines;
mod fields;
mod fragment;
pub mod game;
mod given;
mod merge;
mod notes;
mod plan;
mod program;
mod revision;
mod startup;
mod state;
mod syntax;
mod variables;
mod watcher;

pub use startup::loading::file_locals;
pub use state::{State, function_names, payload};
pub use watcher::Watcher;

use self::apply::Baseline;
use self::merge::Links;
use self::plan::Reloads;
use self::revision::Pending;
use self::startup::StartUp;
use self::startup::loading::Loading;
use crate::engine::api::Api;
use crate::engine::script::{Hook, Result};
use crate::tools::heap::Heap;

/// Has a reloadable game's code compiled so that it can be edited as it runs, and its start-up observed.
pub fn install(api: &Api) -> Result<()> {
    let settings = api.runtime.settings();
    if settings.reloadable {
        Loading::install(api)?;
    }
    if settings.reloadable && !settings.is_rehearsal {
        api.runtime.add_tool(Reloads::new(api.runtime));
        api.runtime.add_tool(Pending::default());
        api.on(Hook::Started, |runtime| {
            Reloads::finish_start(runtime);
            let start_up = Heap::still(runtime, |heap| {
                let (start_up, objects) = StartUp::capture(heap);
                Links::store(heap, &objects, &[]);
                heap.begin_play();
                start_up
            });
            runtime.add_tool(Baseline::new(runtime, start_up));
            Ok(())
        });
        api.on(Hook::FrameEnd, Baseline::find_rebuilt);
        api.on(Hook::Reload, Baseline::find_rebuilt);
    }
    Ok(())
}
