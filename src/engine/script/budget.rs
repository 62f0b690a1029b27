//! `memory_mb`: one limit over Lua's heap and the native memory that a game causes.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mlua::Lua;

use super::Result;

/// Native memory may grow by this much, or double, before garbage is collected on its account.
const MIN_GROWTH: usize = 8 << 20;

/// What the engine's own work may use beyond the limit.
const HEADROOM: usize = 64 << 20;

pub struct Budget {
    limit: usize,
    native: Arc<AtomicUsize>,
    /// The native total at which to collect. Lua's own pacing sees only the small userdata that holds a large image.
    collect_at: Cell<usize>,
    /// The frames to come that may use [`HEADROOM`].
    lenient_frames: Cell<u32>,
}

/// Native memory that counts against the limit until this is dropped.
#[derive(Debug)]
pub struct Charge {
    native: Arc<AtomicUsize>,
    bytes: usize,
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.native.fetch_sub(self.bytes, Relaxed);
    }
}

impl Budget {
    pub fn new(megabytes: u32) -> Budget {
        let limit = (megabytes as usize).saturating_mul(1 << 20).min(isize::MAX as usize);
        Budget { limit, native: Arc::default(), collect_at: Cell::new(MIN_GROWTH), lenient_frames: Cell::new(0) }
    }

    pub fn charge(&self, lua: &Lua, bytes: usize) -> Result<Charge> {
        let native = || self.native.load(Relaxed).saturating_add(bytes);
        let fits = || native().saturating_add(lua.used_memory()) <= self.limit;
        if bytes <= self.limit && (native() > self.collect_at.get() || !fits()) {
            lua.gc_collect()?;
            self.collect_at.set(native() + native().max(lua.used_memory()).max(MIN_GROWTH));
        }
        if !fits() {
            return Err(self.exceeded().into());
        }
        self.native.fetch_add(bytes, Relaxed);
        self.limit_lua(lua);
        Ok(Charge { native: self.native.clone(), bytes })
    }

    /// Gives Lua what native memory leaves.
    pub fn limit_lua(&self, lua: &Lua) {
        // A limit of zero would mean none, and the call fails only for a state that mlua did not make.
        let spare = if self.lenient_frames.get() > 0 { HEADROOM } else { 0 };
        let limit = self.limit.saturating_add(spare).min(isize::MAX as usize);
        let _ = lua.set_memory_limit(limit.saturating_sub(self.native.load(Relaxed)).max(1));
    }

    /// Lets the next frame run in a game that has used up its memory, since mended code needs some to free the rest.
    pub fn forgive_next_frame(&self) {
        self.lenient_frames.set(2);
    }

    pub fn begin_frame(&self, lua: &Lua) {
        self.lenient_frames.set(self.lenient_frames.get().saturating_sub(1));
        self.limit_lua(lua);
    }

    /// Runs the engine's own work, such as reporting or mending a game that has used up its memory, with some to spare.
    pub fn with_headroom<T>(&self, lua: &Lua, work: impl FnOnce() -> T) -> T {
        let _ = lua.set_memory_limit(self.limit.saturating_add(HEADROOM).min(isize::MAX as usize));
        let result = work();
        self.limit_lua(lua);
        result
    }

    pub fn exceeded(&self) -> String {
        format!("out of memory: the game needs more than its {} MB (memory_mb in game.toml)", self.limit >> 20)
    }
}
