//! The timeline and the profiler, timed by how long `sconce repl` takes to answer.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use crate::Result;
use crate::process::{Trace, percentile, resident_megabytes};
use crate::stage::{AUTOPLAY, Stage};

const TEN_MINUTES: usize = 36_000;
const SEEKS: usize = 300;

struct Repl(Child, BufReader<ChildStdout>);

impl Repl {
    fn start(stage: &Stage, game: &Path) -> Result<Repl> {
        let mut command = stage.sconce("repl", game);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut repl = Repl(child, output);
        repl.time("").map(|_| repl)
    }

    /// In milliseconds, from sending some lines to each line that they print, and last to their end.
    fn times(&mut self, lines: &str) -> Result<Vec<f64>> {
        let (start, mut times, mut line) = (Instant::now(), Vec::new(), String::new());
        writeln!(self.0.stdin.as_mut().expect("it is piped"), "{lines}\n'done'")?;
        while line.trim_end() != "done" {
            line.clear();
            if self.1.read_line(&mut line)? == 0 {
                return Err(format!("the repl ended at {lines}").into());
            }
            times.push(start.elapsed().as_secs_f64() * 1000.0);
        }
        Ok(times)
    }

    fn time(&mut self, lines: &str) -> Result<f64> {
        Ok(self.times(lines)?.pop().expect("the end is one"))
    }
}

impl Drop for Repl {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Goes back through ten minutes of the bot's play in uneven steps, and rasterises each frame that it comes to.
pub fn dungeon(stage: &Stage) -> Result<String> {
    let game = stage.beside_dungeon(AUTOPLAY)?;
    let (mut repl, picture) = (Repl::start(stage, &game)?, game.with_file_name("frame.png"));
    let before = resident_megabytes(repl.0.id()).unwrap_or(f64::NAN);
    let kept = repl.time(&format!(":step {TEN_MINUTES}"))? / TEN_MINUTES as f64;
    let memory = resident_megabytes(repl.0.id()).unwrap_or(f64::NAN) - before;
    let writing = percentile(
        (0..9).map(|_| repl.time(&format!(":screenshot {}", picture.display()))).collect::<Result<_>>()?,
        0.5,
    );
    let seek = |index| repl.time(&format!(":rewind {}\n:screenshot {}", 1 + index * 97 % 237, picture.display()));
    let seeks: Vec<f64> = (0..SEEKS).map(seek).map(|time| Ok(time? - writing)).collect::<Result<_>>()?;
    drop(repl);
    let plain = Trace::of(&mut stage.dungeon("--headless", TEN_MINUTES)?)?;
    let plain = (plain.times[TEN_MINUTES - 1] - plain.times[0]) / TEN_MINUTES as f64;
    let [median, slow, slowest] = [0.5, 0.99, 0.9999].map(|share| percentile(seeks.clone(), share));
    Ok(format!(
        "to a frame: median {median:.0} ms   99% {slow:.0} ms   slowest {slowest:.0} ms   {memory:.0} MB more   \
         a frame {kept:.3} ms, against {plain:.3} ms with no history"
    ))
}

/// Each frame changes a thousand of its objects.
pub fn large_heap(stage: &Stage) -> Result<String> {
    const MAIN: &str = "local all, at = {}, 0
        for i = 1, 1000000 do all[i] = { x = i } end
        function draw() for i = 1, 1000 do at = (at + 7919) % #all all[at + 1].x = i end print(1) end";
    const FRAMES: usize = 6000;
    let mut repl = Repl::start(stage, &stage.beside_dungeon(MAIN)?)?;
    repl.time(":step 10")?;
    let times = repl.times(&format!(":step {FRAMES}"))?;
    let stalls: Vec<f64> = times.array_windows().map(|[a, b]| b - a).filter(|gap| *gap > 5.0).collect();
    let (count, longest, mean) = (stalls.len(), percentile(stalls, 0.9999), times[FRAMES] / FRAMES as f64);
    Ok(format!("a frame {mean:.2} ms   {count} of {FRAMES} over 5 ms   the longest {longest:.0} ms"))
}

pub fn profiler(stage: &Stage) -> Result<String> {
    let game = stage.beside_dungeon("local work = require 'plain' function draw() work() end")?;
    std::fs::write(game.join("plain.lua"), include_str!("scripts/plain.lua"))?;
    let (mut repl, mut ratios) = (Repl::start(stage, &game)?, Vec::new());
    for _ in 0..21 {
        ratios.push(repl.time(":profile 10")? / repl.time(":step 10")?);
    }
    Ok(format!("{:.3}x the time", percentile(ratios, 0.5)))
}
