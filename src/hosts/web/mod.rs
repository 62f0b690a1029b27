//! A browser, which has one thread and never lets it wait. So the page asks for each thing in turn: a frame, samples,
//! the writing of saves. `page/` is the other side, in JavaScript.

mod tab;

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::time::{Duration, Instant, SystemTime};

pub use self::tab::{Request, Tab};
use crate::engine::audio::Mailbox;
use crate::engine::host::Host;
use crate::engine::script::Watched;
use crate::engine::storage::Writer;

/// How often a watchdog is told the time.
const TICK: Duration = Duration::from_millis(50);
/// Lua's jumps and calls between two looks at the clock.
const FUEL: c_int = 20_000;

thread_local! {
    static WATCHED: RefCell<Vec<Watched>> = const { RefCell::new(Vec::new()) };
    static LAST_TICK: Cell<Instant> = Cell::new(Instant::now());
    /// There is one while changes to the saves are waiting.
    static WRITER: RefCell<Option<Writer>> = const { RefCell::new(None) };
    /// There is one once the game has made a sound.
    static MAILBOX: RefCell<Option<Mailbox>> = const { RefCell::new(None) };
}

pub const WEB: Host = Host {
    now: || Some(SystemTime::now()),
    watch: |watched| WATCHED.with_borrow_mut(|all| all.push(watched)),
    data_folder: || None,
    start_writer: Some(|writer| {
        WRITER.set(Some(writer));
        true
    }),
    spread: None,
    open_speakers: Some(|mailbox| {
        MAILBOX.set(Some(mailbox));
        Box::new(())
    }),
};

/// Lua calls this in place of a watchdog's thread, and is told how long to go on before it calls again. However late
/// the call is, it counts one tick, so a device that has slept is not taken for a stuck script.
#[unsafe(no_mangle)]
extern "C" fn sconce_refuel() -> c_int {
    if LAST_TICK.get().elapsed() >= TICK {
        LAST_TICK.set(Instant::now());
        let count = |watched: &mut Watched| {
            let is_running = watched.is_running();
            if is_running == Some(true) {
                watched.count(TICK, TICK);
            }
            is_running.is_some()
        };
        WATCHED.with_borrow_mut(|all| all.retain_mut(count));
    }
    FUEL
}
