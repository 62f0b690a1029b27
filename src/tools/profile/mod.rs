//! A sampling profiler. A thread asks for a sample every so often, and the script gives one at its next jump, call or
//! return.

mod sites;
mod summary;

use std::cell::RefCell;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde_json::json;

use self::sites::{Site, SiteId, Sites};
pub use self::summary::Summary;
use crate::engine::game::Game;
use crate::engine::outputs::Kind;
use crate::engine::script::Stack;
use crate::engine::script::probe::{Attached, Leaf, Probe};

const PERIOD: Duration = Duration::from_micros(500);

/// It samples a game until it is dropped.
pub struct Profiler {
    tally: Attached<RefCell<Tally>>,
    _stop: Sender<()>,
}

struct Tally {
    sites: Sites,
    /// The time spent in each stack of calls, outermost first.
    stacks: FxHashMap<Vec<SiteId>, Duration>,
    frames: u64,
    rasterising: Duration,
}

impl Probe for RefCell<Tally> {
    fn sample(&self, stack: Stack, leaf: Leaf, time: Duration) {
        let tally = &mut *self.borrow_mut();
        *tally.stacks.entry(tally.sites.of(stack, leaf)).or_default() += time;
    }
}

impl Profiler {
    pub fn start(game: &Game) -> Profiler {
        let (watchdog, (_stop, stopped)) = (game.remote().watchdog, channel());
        let tally = Tally {
            sites: Sites::new(&game.project),
            stacks: Default::default(),
            frames: 0,
            rasterising: Duration::ZERO,
        };
        let tally = Attached::new(RefCell::new(tally), &watchdog);
        let ask = move || {
            static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
            let mut last = EPOCH.elapsed();
            while stopped.try_recv() == Err(TryRecvError::Empty) {
                // On Windows a channel's time-out is rounded to 16 ms, and a sleep is not.
                std::thread::sleep(PERIOD);
                let now = EPOCH.elapsed();
                watchdog.ask_for_sample(std::mem::replace(&mut last, now)..now);
            }
        };
        std::thread::Builder::new().name("profiler".into()).spawn(ask).expect("a thread can start");
        Profiler { tally, _stop }
    }

    pub fn count_frame(&self) {
        self.tally.borrow_mut().frames += 1;
    }

    pub fn add_rasterising(&self, time: Duration) {
        self.tally.borrow_mut().rasterising += time;
    }

    /// Counts a frame that no window will rasterise.
    pub fn rasterise_frame(&self, game: &Game) {
        let began = Instant::now();
        game.picture().image();
        self.add_rasterising(began.elapsed());
        self.count_frame();
    }

    /// For after a reload, which may have moved any function.
    pub fn forget_names(&self) {
        self.tally.borrow_mut().sites.forget_names();
    }

    /// Of the frames since the last call.
    pub fn take_summary(&self) -> Summary {
        let tally = &mut *self.tally.borrow_mut();
        let summary = Summary::of(tally);
        (tally.stacks, tally.frames, tally.rasterising) = Default::default();
        summary
    }

    /// In speedscope's format, with one sample for each stack.
    pub fn write(&self, file: &Path, game: &Game) -> Result<(), String> {
        let tally = &mut *self.tally.borrow_mut();
        let rasterising = (vec![tally.sites.id(Site::Engine("(rasterising)".into()))], tally.rasterising);
        let mut stacks: Vec<_> = tally.stacks.clone().into_iter().chain([rasterising]).collect();
        stacks.retain(|(_, time)| !time.is_zero());
        stacks.sort();
        let (samples, weights): (Vec<_>, Vec<f64>) =
            stacks.into_iter().map(|(stack, time)| (stack, time.as_secs_f64() * 1000.0)).unzip();
        let frame = |site: &Site| match site {
            Site::Lua { name, file, line } => json!({ "name": name, "file": file, "line": line }),
            Site::Engine(name) => json!({ "name": name }),
        };
        let (title, total) = (game.project.title(), weights.iter().sum::<f64>());
        let profile = json!({
            "$schema": "https://www.speedscope.app/file-format-schema.json",
            "name": title,
            "exporter": concat!("sconce@", env!("CARGO_PKG_VERSION")),
            "shared": { "frames": tally.sites.all().iter().map(frame).collect::<Vec<_>>() },
            "profiles": [{
                "type": "sampled", "name": format!("{title}, {} frames", tally.frames), "unit": "milliseconds",
                "startValue": 0, "endValue": total, "samples": samples, "weights": weights,
            }],
        });
        Kind::Profile.write(file, profile.to_string().as_bytes(), &game.project)
    }
}
