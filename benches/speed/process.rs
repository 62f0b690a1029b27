//! Running a program, and timing the lines that it prints.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::Result;

/// Memory is sampled once in this many lines.
const SAMPLE_EVERY: usize = 500;

pub struct Trace {
    /// When each line came, in milliseconds from starting the program.
    pub times: Vec<f64>,
    /// Resident megabytes, at even steps through the run. Empty where there is no `/proc`.
    pub resident: Vec<f64>,
    /// When it ended.
    pub end: f64,
}

impl Trace {
    /// Runs the command to its end. Only lines that are a number count.
    pub fn of(command: &mut Command) -> Result<Self> {
        let start = Instant::now();
        let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
        let mut child = child.map_err(|error| format!("cannot start {:?}: {error}", command.get_program()))?;
        let mut trace = Self { times: Vec::new(), resident: Vec::new(), end: 0.0 };
        let mut others = String::new();
        for line in BufReader::new(child.stdout.take().expect("it is piped")).lines() {
            let line = line?;
            if line.parse::<u64>().is_err() {
                others += &format!("\n{line}");
                continue;
            }
            trace.times.push(start.elapsed().as_secs_f64() * 1000.0);
            if trace.times.len() % SAMPLE_EVERY == SAMPLE_EVERY / 2 {
                trace.resident.extend(resident_megabytes(child.id()));
            }
        }
        if !child.wait()?.success() {
            return Err(format!("{command:?} failed{others}").into());
        }
        Ok(Self { end: start.elapsed().as_secs_f64() * 1000.0, ..trace })
    }

    /// The mean time between lines over each run of `block`, after the first fifth has warmed up.
    /// Blocks even out a pipeline that takes two frames at once and then waits.
    pub fn intervals(&self, block: usize) -> Vec<f64> {
        let marks: Vec<f64> = self.times[self.times.len() / 5..].iter().copied().step_by(block).collect();
        marks.windows(2).map(|pair| (pair[1] - pair[0]) / block as f64).collect()
    }
}

pub fn resident_megabytes(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

/// The value that `share` of the values are below.
pub fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN)
}

/// An X server of the benchmark's own, on a free display number.
pub struct Display {
    server: Child,
    pub name: String,
}

impl Display {
    pub fn start() -> Result<Self> {
        // Without -noreset the server starts over whenever a program ends, which delays the next.
        let arguments = ["-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset"];
        let server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = server.map_err(|error| format!("cannot start Xvfb: {error}"))?;
        let mut number = String::new();
        BufReader::new(server.stdout.take().expect("it is piped")).read_line(&mut number)?;
        Ok(Self { server, name: format!(":{}", number.trim()) })
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
