//! Where a step over a line, or out of a call, ends.

use mlua::thread::ThreadStatus;
use mlua::{Lua, Thread};

use crate::engine::script::Stack;

/// The registry's name for the coroutine that is being stepped through.
const STEPPED: &str = "stepped coroutine";

/// A thread, and a number of calls under way on it.
type Level = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
pub struct Step {
    /// It ends at a line that is no deeper than this.
    own: Level,
    /// Or in the call that resumed the coroutine, if that has ended and not just yielded.
    resumer: Option<Level>,
}

fn level(stack: Stack) -> Level {
    (stack.identity(), stack.depth())
}

fn is_within(stack: Stack, (thread, depth): Level) -> bool {
    stack.identity() == thread && stack.depth() <= depth
}

/// Whether none of the game's code has called the running function on its thread.
fn is_outermost(stack: Stack) -> bool {
    stack.frames().skip(1).all(|frame| frame.place().is_none())
}

impl Step {
    pub fn over(lua: &Lua, stack: Stack) -> Step {
        // If that fails for want of memory, the step ends at a yield too.
        let _ = lua.set_named_registry_value(STEPPED, stack.thread(lua));
        Step { own: level(stack), resumer: stack.threads().get(1).copied().map(level) }
    }

    pub fn out(lua: &Lua, stack: Stack) -> Step {
        match Step::over(lua, stack) {
            Step { resumer: Some(own), .. } if is_outermost(stack) => Step { own, resumer: None },
            Step { own: (thread, depth), resumer } => Step { own: (thread, depth - 1), resumer },
        }
    }

    /// Takes in a line, which may be the first of a call. Says whether the step may end there.
    pub fn reach(&mut self, stack: Stack, is_entry: bool) -> bool {
        if is_entry && stack.identity() == self.own.0 {
            // This call has taken the place of the one that was stepped through.
            self.own.1 = self.own.1.min(stack.depth() - 1);
            return is_outermost(stack) && self.resumer.is_none();
        }
        is_within(stack, self.own) || self.resumer.is_some_and(|resumer| is_within(stack, resumer))
    }

    /// Whether it does end at a line where it may.
    pub fn ends(&mut self, lua: &Lua, stack: Stack) -> bool {
        let stepped = lua.named_registry_value::<Thread>(STEPPED);
        let has_yielded =
            stack.identity() != self.own.0 && stepped.is_ok_and(|it| it.status() == ThreadStatus::Resumable);
        self.resumer.take_if(|_| has_yielded);
        !has_yielded
    }
}
