//! Running units on every core, and passing on what happens as it does.

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::unit::{Bench, Unit};
use super::{Options, Outcome};
use crate::engine::host::Host;
use crate::engine::project::{GamePath, Project};
use crate::engine::script::GAME_STACK;

/// The longest that a listener goes without news.
const PULSE: Duration = Duration::from_millis(100);

/// Each number is a unit's place in the list that is being run.
pub enum News {
    Began(usize),
    Tested(usize, Outcome),
    Ended(usize),
    Nothing,
}

enum Message {
    News(News),
    Ended(usize, Unit),
}

/// Begins the units in their order, on all cores if the host has several, and gives their results in that order.
pub fn run_units(
    project: &Project,
    options: &Options,
    host: Host,
    specs: &[Option<GamePath>],
    mut listen: impl FnMut(News),
) -> Vec<Unit> {
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let mut tally = Tally { units: specs.iter().map(|_| (0, None)).collect(), broken: Vec::new() };

    std::thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from).min(specs.len()) {
            let (sender, next) = (sender.clone(), &next);
            let work = move || {
                let mut bench = Bench::new(project, options, host);
                let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for (index, spec) in claimed.map_while(|index| Some((index, specs.get(index)?))) {
                    let _ = sender.send(Message::News(News::Began(index)));
                    let tested = sender.clone();
                    let tested = move |it: &Outcome| drop(tested.send(Message::News(News::Tested(index, it.clone()))));
                    let _ = sender.send(Message::Ended(index, bench.run_heard(spec.as_ref(), Some(Rc::new(tested)))));
                }
            };
            if host.spread.is_none() {
                work();
                break;
            }
            let worker = std::thread::Builder::new().stack_size(GAME_STACK).spawn_scoped(scope, work);
            workers.push(worker.expect("a thread can start"));
        }
        drop(sender);

        loop {
            match receiver.recv_timeout(PULSE) {
                Ok(message) => tally.take(message, &mut listen),
                Err(RecvTimeoutError::Timeout) => listen(News::Nothing),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        // A scope waits only for its threads' work. Under Wine, a process that exits while a thread is ending can crash.
        for worker in workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
    tally.finish(&mut listen)
}

struct Tally {
    /// For each, how many of its outcomes have been passed on, and the unit once it has ended.
    units: Vec<(usize, Option<Unit>)>,
    /// Those in which the game could not be loaded. One report of that is enough, so they wait for the end.
    broken: Vec<usize>,
}

impl Tally {
    fn take(&mut self, message: Message, listen: &mut impl FnMut(News)) {
        match message {
            Message::News(news) => {
                if let News::Tested(index, _) = news {
                    self.units[index].0 += 1;
                }
                listen(news);
            }
            Message::Ended(index, unit) => {
                let unit = self.units[index].1.insert(unit);
                if unit.loaded { self.end(index, listen) } else { self.broken.push(index) }
            }
        }
    }

    fn end(&self, index: usize, listen: &mut impl FnMut(News)) {
        let (heard, unit) = &self.units[index];
        let unheard = unit.iter().flat_map(|unit| &unit.suite.outcomes).skip(*heard);
        unheard.for_each(|outcome| listen(News::Tested(index, outcome.clone())));
        listen(News::Ended(index));
    }

    fn finish(mut self, listen: &mut impl FnMut(News)) -> Vec<Unit> {
        self.broken.sort_unstable();
        for &index in self.broken.iter().skip(1) {
            self.units[index].1.iter_mut().for_each(|unit| unit.suite.outcomes.clear());
        }
        self.broken.iter().for_each(|&index| self.end(index, listen));
        self.units.into_iter().filter_map(|(_, unit)| unit).collect()
    }
}
