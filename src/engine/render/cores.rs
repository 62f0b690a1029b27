//! Sharing the rasteriser's work among the cores, which are the host's to offer.

use std::sync::{Mutex, OnceLock, PoisonError};

/// Calls the job once with each number below the count, on any threads, and waits for all of them.
pub type Spread = fn(usize, &(dyn Fn(usize) + Sync));

/// One for the process, since any thread may be the first to want a picture's pixels.
static SPREAD: OnceLock<Spread> = OnceLock::new();

/// The first choice stands. No pixel depends on it.
pub fn spread_with(spread: Spread) {
    SPREAD.get_or_init(|| spread);
}

pub(super) fn chosen() -> Option<Spread> {
    SPREAD.get().copied()
}

pub(super) fn for_each<T: Send>(spread: Option<Spread>, items: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
    let Some(spread) = spread else { return items.for_each(work) };
    let items: Vec<Mutex<Option<T>>> = items.map(|item| Mutex::new(Some(item))).collect();
    let take = |index: usize| items[index].lock().unwrap_or_else(PoisonError::into_inner).take();
    spread(items.len(), &|index| take(index).into_iter().for_each(&work));
}
