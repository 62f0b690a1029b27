//! Weighing copies that share their memory.

use std::sync::Arc;

/// Memory that a copy of something holds.
#[derive(Clone, Copy)]
pub struct Payload {
    /// The same for each copy that shares it, for as long as one of them lives. With none it is the copy's own.
    pub identity: Option<usize>,
    pub bytes: usize,
}

impl Payload {
    pub fn own(bytes: usize) -> Payload {
        Payload { identity: None, bytes }
    }

    pub fn at(address: usize, bytes: usize) -> Payload {
        Payload { identity: Some(address), bytes }
    }

    /// One that is shared while all of these are.
    pub fn of<'a, T: 'a>(parts: impl IntoIterator<Item = &'a Arc<T>>, bytes: usize) -> Payload {
        Payload::at(parts.into_iter().map(|part| Arc::as_ptr(part).addr()).fold(0, usize::wrapping_add), bytes)
    }
}
