//! Stops a script that runs for too long, from a thread of its own.
//!
//! Time is counted in the thread's own ticks, so a suspended process is not taken for a stuck one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use mlua::Lua;

use super::vm::InterruptFlag;

/// The longest that a frame, `setup`, a reload or a line of the console may run.
pub const FRAME_LIMIT: Duration = Duration::from_secs(5);
const TICK: Duration = Duration::from_millis(50);
/// How long after an interrupt a script counts as beyond stopping.
const GRACE: Duration = Duration::from_secs(3);

type StuckHandler = Box<dyn FnOnce(&str) + Send>;

struct Limit {
    what: &'static str,
    allowed: Duration,
    used: Duration,
}

#[derive(Default)]
struct State {
    flag: Option<InterruptFlag>,
    /// The limits in force, outermost first.
    limits: Vec<Limit>,
    /// Set for good when the game is closing.
    stopped: bool,
    /// Odd while the script waits on something outside it, such as a full pipe.
    waits: u64,
    on_stuck: Option<StuckHandler>,
}

impl State {
    fn overrun(&self) -> Option<&Limit> {
        self.limits.iter().find(|limit| limit.used > limit.allowed)
    }

    fn update_flag(&self) {
        if let Some(flag) = &self.flag {
            flag.set(self.stopped || self.overrun().is_some());
        }
    }

    fn reason(&self) -> Option<String> {
        let overrun = |limit: &Limit| {
            let seconds = limit.allowed.as_secs_f64();
            let plural = if seconds == 1.0 { "" } else { "s" };
            format!("{} ran for more than {seconds} second{plural} and was stopped. Is this loop endless?", limit.what)
        };
        self.overrun().map(overrun).or(self.stopped.then(|| "the game was stopped".into()))
    }
}

/// Watches one Lua state at a time. Clones share everything.
#[derive(Clone)]
pub struct Watchdog(Arc<Mutex<State>>);

impl Watchdog {
    pub fn start() -> Watchdog {
        let state = Arc::default();
        let watched = Arc::downgrade(&state);
        std::thread::Builder::new().name("watchdog".into()).spawn(move || watch(&watched)).expect("a thread can start");
        Watchdog(state)
    }

    /// Runs `work`, interrupting any Lua in it after `allowed`. `what` starts the error: "the frame".
    pub fn limit<T>(&self, what: &'static str, allowed: Duration, work: impl FnOnce() -> T) -> T {
        self.state().limits.push(Limit { what, allowed, used: Duration::ZERO });
        let result = work();
        let mut state = self.state();
        state.limits.pop();
        state.update_flag();
        result
    }

    /// As [`Watchdog::limit`], but the time does not count against the limits already in force.
    pub fn limit_alone<T>(&self, what: &'static str, allowed: Duration, work: impl FnOnce() -> T) -> T {
        let outer = std::mem::take(&mut self.state().limits);
        let result = self.limit(what, allowed, work);
        let mut state = self.state();
        state.limits = outer;
        state.update_flag();
        result
    }

    /// Runs `wait`, which may block through no fault of the script's.
    pub fn excuse<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.state().waits += 1;
        let result = wait();
        self.state().waits += 1;
        result
    }

    /// Interrupts the script now and whenever it runs again.
    pub fn stop(&self) {
        let mut state = self.state();
        state.stopped = true;
        state.update_flag();
    }

    /// Why the script is being interrupted, if it is. Native loops that a script can make long should check this.
    pub fn reason(&self) -> Option<String> {
        self.state().reason()
    }

    /// Sets what to do, on the watchdog's thread, about a script that an interrupt has not stopped.
    pub fn on_stuck(&self, handler: impl FnOnce(&str) + Send + 'static) {
        self.state().on_stuck = Some(Box::new(handler));
    }

    /// # Safety
    /// [`Watchdog::detach`] must be called before `lua` is closed.
    pub(super) unsafe fn attach(&self, lua: &Lua) {
        let mut state = self.state();
        // SAFETY: `detach` drops the flag in time.
        state.flag = Some(unsafe { InterruptFlag::of(lua) });
        state.update_flag();
    }

    /// Leaves the state interrupted, so that no finaliser of the game's can hold up its closing.
    pub(super) fn detach(&self) {
        if let Some(flag) = self.state().flag.take() {
            flag.set(true);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn watch(watched: &Weak<Mutex<State>>) {
    let mut last_waits = 0;
    while let Some(watchdog) = watched.upgrade().map(Watchdog) {
        let mut state = watchdog.state();
        let blocked = state.waits % 2 == 1 && state.waits == last_waits;
        last_waits = state.waits;
        if !blocked {
            state.limits.iter_mut().for_each(|limit| limit.used += TICK);
            state.update_flag();
        }
        let stuck = state.overrun().filter(|limit| limit.used > limit.allowed + GRACE).and(state.reason());
        let handler = stuck.and_then(|reason| Some((state.on_stuck.take()?, reason)));
        drop(state);
        drop(watchdog);
        if let Some((handler, reason)) = handler {
            handler(&reason);
        }
        std::thread::sleep(TICK);
    }
}
