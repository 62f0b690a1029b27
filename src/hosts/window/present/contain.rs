//! Turns a panic into an error, since that is how wgpu and softbuffer report some failures of the system.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::Fallible;

thread_local! {
    /// Whether a panic on this thread will be reported as an error, and so need not be printed.
    static CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Gives the error or the panic of `work` as one line. After either, throw away whatever it was using.
pub fn contain<T>(work: impl FnOnce() -> Fallible<T>) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !CONTAINED.get() {
                print(panic);
            }
        }));
    });
    let outer = CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CONTAINED.set(outer);
    let problem = match result {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => match panic.downcast::<String>() {
            Ok(message) => *message,
            Err(panic) => panic.downcast_ref::<&str>().map_or("a panic", |message| message).to_owned(),
        },
    };
    Err(problem.split_whitespace().collect::<Vec<_>>().join(" "))
}
