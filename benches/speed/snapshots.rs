//! `Game::snapshot` and `restore`, which only a program that embeds the engine can time.

use std::path::Path;
use std::time::Instant;

use sconce::{Game, Value};

use crate::Result;
use crate::process::percentile;

/// As in the `sconce` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SNAPSHOTS: usize = 600;
const FRAMES_BETWEEN: usize = 15;

fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed().as_secs_f64() * 1000.0);
    result
}

/// Plays a game, keeping every snapshot, and then goes back to each.
pub fn measure(game: &Path, saves: &Path) -> Result<String> {
    let mut game = Game::builder(game).seed(1).save_dir(saves).function("print", |_| Ok(Value::Nil)).load()?;
    let [mut taking, mut restoring, mut heaps, mut fresh] = [const { Vec::new() }; 4];
    let mut snapshots = Vec::new();
    for _ in 0..SNAPSHOTS {
        (0..FRAMES_BETWEEN).try_for_each(|_| game.step())?;
        heaps.extend(game.eval("collectgarbage('count')")?[0].as_f64());
        let snapshot = timed(&mut taking, || game.snapshot());
        fresh.push(snapshot.unshared_bytes() as f64 / 1024.0);
        snapshots.push(snapshot);
    }
    for snapshot in snapshots.iter().rev() {
        timed(&mut restoring, || game.restore(snapshot))?;
    }
    let slowest = percentile(taking.clone(), 0.99);
    let [taking, restoring, heap, fresh] = [taking, restoring, heaps, fresh].map(|values| percentile(values, 0.5));
    Ok(format!(
        "median {taking:.2} ms   99% {slowest:.2} ms   restore {restoring:.2} ms   {fresh:.0} kB new of {heap:.0} kB"
    ))
}
