//! The costliest functions of a profile.

use std::fmt;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tally;
use super::sites::{Site, SiteId};

const MAX_FUNCTIONS: usize = 12;
const MAX_ENGINE_CALLS: usize = 6;

/// Every time is in milliseconds a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub frames: u64,
    /// The worst first, by their own time.
    pub functions: Vec<Row>,
    pub engine_calls: Vec<Row>,
    pub in_lua: f64,
    pub in_engine: f64,
    pub rasterising: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: String,
    /// Where a function starts, or for an engine call the function that has spent most on it.
    pub place: String,
    pub own: f64,
    pub with_calls: f64,
}

impl Summary {
    pub(super) fn of(tally: &Tally) -> Summary {
        let (sites, each) =
            (tally.sites.all(), |time: Duration| time.as_secs_f64() * 1000.0 / tally.frames.max(1) as f64);
        let mut times = vec![[0.0; 2]; sites.len()];
        let mut by_caller: FxHashMap<(SiteId, SiteId), f64> = FxHashMap::default();
        for (stack, time) in &tally.stacks {
            stack.iter().collect::<FxHashSet<_>>().into_iter().for_each(|site| times[*site][1] += each(*time));
            stack.last().into_iter().for_each(|site| times[*site][0] += each(*time));
            if let [.., caller, callee] = stack[..] {
                *by_caller.entry((callee, caller)).or_default() += each(*time);
            }
        }
        let place = |site: SiteId| match &sites[site] {
            Site::Lua { file, line, .. } => format!("{file}:{line}"),
            Site::Engine(_) => String::new(),
        };
        let mut summary = Summary { frames: tally.frames, rasterising: each(tally.rasterising), ..Summary::default() };
        for (site, [own, with_calls]) in times.into_iter().enumerate().filter(|(_, [_, all])| *all > 0.0) {
            let callers = by_caller.iter().filter(|((callee, _), _)| *callee == site);
            let (name, place, rows, total) = match &sites[site] {
                Site::Lua { name, .. } => (name, place(site), &mut summary.functions, &mut summary.in_lua),
                Site::Engine(name) => {
                    let caller = callers.max_by(|a, b| a.1.total_cmp(b.1)).map(|((_, caller), _)| place(*caller));
                    (name, caller.unwrap_or_default(), &mut summary.engine_calls, &mut summary.in_engine)
                }
            };
            *total += own;
            rows.push(Row { name: name.clone(), place, own, with_calls });
        }
        for (rows, most) in [(&mut summary.functions, MAX_FUNCTIONS), (&mut summary.engine_calls, MAX_ENGINE_CALLS)] {
            rows.sort_by(|a, b| b.own.total_cmp(&a.own).then(b.with_calls.total_cmp(&a.with_calls)));
            rows.truncate(most);
        }
        summary
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Summary { frames, functions, engine_calls, in_lua, in_engine, rasterising } = self;
        let plural = if *frames == 1 { "" } else { "s" };
        write!(f, "{frames} frame{plural}, in ms a frame: {in_lua:.2} in Lua, {in_engine:.2} in engine calls, ")?;
        write!(f, "{rasterising:.2} rasterising")?;
        if functions.is_empty() {
            return f.write_str("\nThe script was too quick to be sampled: try more frames.");
        }
        let width = functions.iter().chain(engine_calls).map(|row| row.name.chars().count()).max().unwrap_or_default();
        f.write_str("\n     own  with calls")?;
        for Row { name, place, own, with_calls } in functions {
            write!(f, "\n{own:8.3}  {with_calls:10.3}  {name:width$}  {place}")?;
        }
        f.write_str(if engine_calls.is_empty() { "" } else { "\nEngine calls" })?;
        engine_calls.iter().try_for_each(|Row { name, place, own, with_calls }| {
            let caller = if place.is_empty() { String::new() } else { format!("most from {place}") };
            f.write_str(format!("\n{own:8.3}  {with_calls:10.3}  {name:width$}  {caller}").trim_end())
        })
    }
}
