//! `os.clock`: game time, and within a frame the real time that its work takes.

use mlua::Function;

use crate::engine::api::input::Feed;
use crate::engine::api::{Api, Call, World};
use crate::engine::script::{Hook, Part, Result};

/// How far the clock is ahead of game time. Every call moves it on, so that a loop that waits on it ends.
#[derive(Clone, Default)]
pub struct Clock {
    /// One for each call that was not timed.
    microseconds: u64,
    /// Real time, and one for each call that was timed.
    nanoseconds: u64,
    /// Those of this frame.
    recent: u64,
}

impl Part<World> for Clock {}

/// Gives a function for game time alone.
pub fn install(api: &Api) -> Result<Function> {
    api.state(Clock::default());
    api.on(Hook::FrameStart, |runtime| {
        // The frame that has passed covers as much of its work as fitted into it.
        let length = if runtime.frame() == 0 { 0 } else { (runtime.delta_time() * 1e9) as u64 };
        let mut clock = runtime.state::<Clock>();
        clock.nanoseconds -= std::mem::take(&mut clock.recent).min(length);
        Ok(())
    });
    api.function("os.clock", |call| {
        let passed = call.state::<Feed>().stopwatch.read();
        let time = game_time(call, passed.is_none());
        let (mut clock, passed) = (call.state::<Clock>(), passed.map_or(0, |passed| u64::from(passed) * 1000 + 1));
        (clock.nanoseconds, clock.recent) =
            (clock.nanoseconds.saturating_add(passed), clock.recent.saturating_add(passed));
        Ok(time + clock.nanoseconds as f64 * 1e-9)
    })?;
    api.native("os.time", |call| Ok(game_time(call, true)))
}

fn game_time(call: &Call, ticks: bool) -> f64 {
    let mut clock = call.state::<Clock>();
    clock.microseconds += u64::from(ticks);
    call.runtime.elapsed_time() + clock.microseconds as f64 * 1e-6
}
