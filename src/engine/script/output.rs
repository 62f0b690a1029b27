//! Where a game's `print` and the engine's warnings go.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::io::Write;

/// Capturing keeps this much of the end of the output.
const MAX_CAPTURED: usize = 64 << 10;
const MAX_WARNINGS: usize = 200;

type Sink = Box<dyn Fn(Written)>;
type Listener = Box<dyn FnMut(Option<Written>)>;

/// Something that the game has printed, or a warning of the engine's.
pub struct Written<'a> {
    pub text: &'a str,
    pub is_warning: bool,
}

/// The warnings given so far. Only a hash of each, since a script chooses how long some are.
pub type Warned = HashSet<u64>;

/// Writes to standard output and standard error, unless it is capturing.
#[derive(Default)]
pub struct Output {
    captured: RefCell<Option<Vec<u8>>>,
    listener: RefCell<Option<Listener>>,
    /// Takes the place of standard output and standard error.
    sink: RefCell<Option<Sink>>,
    warned: RefCell<Warned>,
    /// Set while frames that have been seen are played again.
    pub is_muted: Cell<bool>,
}

impl Output {
    /// An output that keeps everything for [`Output::take_captured`].
    pub fn capturing() -> Output {
        Output { captured: RefCell::new(Some(Vec::new())), ..Output::default() }
    }

    pub fn take_captured(&self) -> String {
        let bytes = self.captured.borrow_mut().as_mut().map(std::mem::take).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Gives `listener` a copy of everything printed and of each warning, and `None` for [`Output::clear`].
    pub fn listen(&self, listener: impl FnMut(Option<Written>) + 'static) {
        self.listener.replace(Some(Box::new(listener)));
    }

    pub fn redirect(&self, sink: impl Fn(Written) + 'static) {
        self.sink.replace(Some(Box::new(sink)));
    }

    /// Asks the listener to forget what it has been given.
    pub fn clear(&self) {
        self.listener.borrow_mut().iter_mut().filter(|_| !self.is_muted.get()).for_each(|listener| listener(None));
    }

    pub fn print(&self, bytes: &[u8]) {
        self.write(bytes, false);
    }

    /// Gives each warning once.
    pub fn warn(&self, message: &str) {
        let mut warned = self.warned.borrow_mut();
        let hash = warned.hasher().hash_one(message);
        if warned.len() < MAX_WARNINGS && warned.insert(hash) {
            self.write(format!("warning: {message}\n").as_bytes(), true);
        }
    }

    pub fn warned(&self) -> Warned {
        self.warned.borrow().clone()
    }

    pub fn set_warned(&self, warned: Warned) {
        self.warned.replace(warned);
    }

    fn write(&self, bytes: &[u8], is_warning: bool) {
        if self.is_muted.get() {
            return;
        }
        if let Some(listener) = self.listener.borrow_mut().as_mut() {
            listener(Some(Written { text: &String::from_utf8_lossy(bytes), is_warning }));
        }
        if let Some(sink) = &*self.sink.borrow() {
            sink(Written { text: &String::from_utf8_lossy(bytes), is_warning });
        } else if let Some(captured) = self.captured.borrow_mut().as_mut() {
            captured.extend_from_slice(bytes);
            if captured.len() > 2 * MAX_CAPTURED {
                captured.splice(..captured.len() - MAX_CAPTURED, "(earlier output left out)\n".bytes());
            }
        } else {
            // A closed pipe is no reason to stop a game.
            let _ = if is_warning { std::io::stderr().write_all(bytes) } else { std::io::stdout().write_all(bytes) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_given_once_however_little_it_differs_from_another() {
        let output = Output::capturing();
        let [first, second] = ["a", "b"].map(|end| "x".repeat(5000) + end);
        [&first, &second, &first].into_iter().for_each(|message| output.warn(message));
        assert_eq!(output.take_captured(), format!("warning: {first}\nwarning: {second}\n"));
    }

    #[test]
    fn a_listener_can_tell_a_warning_from_a_print_that_reads_like_one() {
        let (output, (sender, heard)) = (Output::capturing(), std::sync::mpsc::channel());
        output.listen(move |written| sender.send(written.map(|written| written.is_warning)).unwrap());
        output.print(b"warning: dragons\n");
        output.warn("dragons");
        output.clear();
        assert_eq!(heard.try_iter().collect::<Vec<_>>(), [Some(false), Some(true), None]);
    }
}
