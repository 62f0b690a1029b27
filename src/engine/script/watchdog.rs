//! Stops a script that runs for too long, and has it attend to a tool. It has no clock: a host tells it how much time has passed.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use mlua::Lua;

use super::vm::{InterruptFlag, ROUND_SHIFT, SAMPLE_ENGINE, SAMPLE_LUA, STOP};

/// The longest that a frame, a reload or a line of the console may run.
pub const FRAME_LIMIT: Duration = Duration::from_secs(5);
/// The same for loading a game, and for its `setup`.
pub const START_LIMIT: Duration = Duration::from_secs(60);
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
    /// No limit is shorter than this.
    least: Duration,
    /// Whether a limit has been met since [`Watchdog::hurry`], or `None` before that.
    cut_short: Option<bool>,
    /// Set for good when the game has taken too long to close.
    stopped: bool,
    /// Odd while the script waits on something outside it, such as a full pipe.
    waits: u64,
    on_stuck: Option<StuckHandler>,
    has_overrun: bool,
    /// The time in Lua and in bindings that no sample has been taken for, and up to when that has been counted.
    unsampled: [Duration; 2],
    sampled_until: Duration,
    /// The last round of watching lines, and whether it is under way.
    round: (i32, bool),
}

impl State {
    fn overrun(&self) -> Option<&Limit> {
        self.limits.iter().find(|limit| limit.used > limit.allowed)
    }

    fn update_flag(&self) {
        if let Some(flag) = &self.flag {
            let bits = [
                (self.stopped || self.overrun().is_some(), STOP),
                (!self.unsampled[0].is_zero(), SAMPLE_LUA),
                (!self.unsampled[1].is_zero(), SAMPLE_ENGINE),
                (self.round.1, self.round.0 << ROUND_SHIFT),
            ];
            flag.set(bits.into_iter().filter(|(is_set, _)| *is_set).map(|(_, bits)| bits).sum());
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
#[derive(Clone, Default)]
pub struct Watchdog(Arc<Mutex<State>>);

impl Watchdog {
    /// What a host needs to keep its time.
    pub fn watched(&self) -> Watched {
        Watched { state: Arc::downgrade(&self.0), last_waits: 0 }
    }

    /// Runs `work`, interrupting any Lua in it after `allowed`. `what` starts the error: "the frame".
    pub fn limit<T>(&self, what: &'static str, allowed: Duration, work: impl FnOnce() -> T) -> T {
        let mut state = self.state();
        let allowed = if state.cut_short.is_some() { allowed.min(FRAME_LIMIT) } else { allowed.max(state.least) };
        state.limits.push(Limit { what, allowed, used: Duration::ZERO });
        drop(state);
        let result = work();
        let mut state = self.state();
        let has_overrun = state.limits.pop().is_some_and(|limit| limit.used > limit.allowed);
        state.has_overrun |= has_overrun;
        state.cut_short.iter_mut().for_each(|cut_short| *cut_short |= has_overrun);
        state.update_flag();
        result
    }

    /// As [`Watchdog::limit`], but the time does not count against the limits already in force.
    pub fn limit_alone<T>(&self, what: &'static str, allowed: Duration, work: impl FnOnce() -> T) -> T {
        let outer = std::mem::take(&mut self.state().limits);
        self.state().update_flag();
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

    /// Makes every later limit at least this long.
    pub fn allow_at_least(&self, least: Duration) {
        self.state().least = least;
    }

    /// For a game that is to close: from now on, nothing has longer than a frame, by the clock.
    pub fn hurry(&self) {
        self.state().cut_short.get_or_insert(false);
        self.shorten();
    }

    /// Leaves the work that is under way no longer than a frame has. Says whether it had longer.
    pub fn shorten(&self) -> bool {
        let mut state = self.state();
        let longer = state.limits.iter_mut().filter(|limit| limit.allowed > FRAME_LIMIT);
        longer.map(|limit| (limit.allowed, limit.used) = (FRAME_LIMIT, Duration::ZERO)).count() > 0
    }

    pub fn has_cut_short(&self) -> bool {
        self.state().cut_short == Some(true)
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

    /// Sets what to do, on the host's thread, about a script that an interrupt has not stopped.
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
    pub(super) fn detach(&self, lua: &Lua) {
        // SAFETY: the flag does not outlive this call.
        let flag = unsafe { InterruptFlag::of(lua) };
        self.state().flag.take_if(|attached| *attached == flag);
        flag.set(STOP);
    }

    /// Keeps other threads from the flag while `work` reads or replaces the heap that holds it.
    pub(super) fn hold<T>(&self, work: impl FnOnce() -> T) -> T {
        let state = self.state();
        let result = work();
        state.update_flag();
        result
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the tools ask of a script.
impl Watchdog {
    /// If a script is running, asks for a sample to charge this stretch of time to, less any that has been asked about.
    pub fn ask_for_sample(&self, time: Range<Duration>) {
        let mut state = self.state();
        let length = time.end.saturating_sub(time.start.max(state.sampled_until));
        state.sampled_until = state.sampled_until.max(time.end);
        if !state.limits.is_empty() && state.waits.is_multiple_of(2) {
            let is_in_binding = state.flag.as_ref().is_some_and(InterruptFlag::is_in_binding);
            state.unsampled[usize::from(is_in_binding)] += length;
            state.update_flag();
        }
    }

    /// The time that a sample stands for. Lua's takes whatever a binding has left.
    pub fn take_sample(&self, is_in_binding: bool) -> Duration {
        let mut state = self.state();
        let time = state.unsampled[usize::from(is_in_binding)..].iter_mut().map(std::mem::take).sum();
        state.update_flag();
        time
    }

    /// Begins a new round, in which the probes are asked afresh whose lines they watch; or else ends the watching.
    pub fn watch_lines(&self, is_watching: bool) {
        let mut state = self.state();
        state.round = (state.round.0 % (i32::MAX >> ROUND_SHIFT) + 1, is_watching);
        state.update_flag();
    }

    /// Whether a limit has been met since the last call.
    pub fn take_has_overrun(&self) -> bool {
        std::mem::take(&mut self.state().has_overrun)
    }
}

/// A host's hold on a watchdog, which it may use from any thread, and should several times a second.
pub struct Watched {
    state: Weak<Mutex<State>>,
    last_waits: u64,
}

impl Watched {
    /// Whether a script under a limit has been running since the last call. `None` once the watchdog has gone.
    pub fn is_running(&mut self) -> Option<bool> {
        let watchdog = Watchdog(self.state.upgrade()?);
        let state = watchdog.state();
        let last_waits = std::mem::replace(&mut self.last_waits, state.waits);
        let is_blocked = state.waits % 2 == 1 && state.waits == last_waits;
        Some(!is_blocked && !state.limits.is_empty())
    }

    /// Counts time that the script has run: by the clock, and as its share of the processor's.
    pub fn count(&self, clock: Duration, processor: Duration) {
        let Some(watchdog) = self.state.upgrade().map(Watchdog) else { return };
        let mut state = watchdog.state();
        // Someone who has closed the game waits by the clock.
        let used = if state.cut_short.is_some() { clock } else { processor.min(clock) };
        state.limits.iter_mut().for_each(|limit| limit.used += used);
        state.update_flag();
        let stuck = state.overrun().filter(|limit| limit.used > limit.allowed + GRACE).and(state.reason());
        let handler = stuck.and_then(|reason| Some((state.on_stuck.take()?, reason)));
        drop(state);
        if let Some((handler, reason)) = handler {
            handler(&reason);
        }
    }
}
