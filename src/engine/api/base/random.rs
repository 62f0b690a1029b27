//! `math.random` and `randomStream`, on xoshiro256**.
//!
//! Recordings and seeds depend on these numbers, so the ranges are worked out here and not by `rand`, which may
//! change its methods.

use std::cell::RefCell;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256StarStar as Generator;

use crate::engine::api::carry::{Carry, Digest};
use crate::engine::api::{Api, Call, World};
use crate::engine::script::{Fast, Fault, Object, Part, Result};

/// Starts the text of a stream's state, and is its format's version.
const STATE_PREFIX: &str = "xoshiro256**:";

/// The game's own generator.
#[derive(Clone)]
pub struct Chance(Generator);

impl Part<World> for Chance {}

#[derive(Clone)]
pub struct Stream(RefCell<Generator>);

impl Part<World> for Stream {}

impl Object<World> for Stream {
    const NAME: &'static str = "RandomStream";
}

impl Carry for Stream {
    const CHANGES: bool = true;

    fn describe(&self, digest: &mut Digest) {
        digest.add(self.0.borrow().state());
    }
}

pub fn install(api: &Api) -> Result<()> {
    api.state(Chance(Generator::seed_from_u64(api.runtime.settings().seed as u64)));
    api.function("math.random", |call| draw(call, 1, || next_bits(call)))?;
    api.function("math.randomseed", |call| {
        let first = seed(call, 1)?;
        let second = call.opt_integer(2)?.unwrap_or(0);
        call.state::<Chance>().0 = Generator::seed_from_u64((first ^ second.rotate_left(32)) as u64);
        Ok((first, second))
    })?;

    api.function("randomStream", |call| {
        let generator = match call.as_bytes(1).and_then(|text| text.strip_prefix(STATE_PREFIX.as_bytes())) {
            Some(state) => resume(state).ok_or_else(|| Fault::argument(1, "this stream's state is damaged"))?,
            None => Generator::seed_from_u64(seed(call, 1)? as u64),
        };
        call.runtime.userdata(Stream(RefCell::new(generator)))
    })?;
    api.class::<Stream>()?
        .method("random", |call, stream| draw(call, 2, || stream.0.borrow_mut().next_u64()))
        .method("state", |_, stream| {
            let digits: String = stream.0.borrow().state().iter().map(|byte| format!("{byte:02x}")).collect();
            Ok(format!("{STATE_PREFIX}{digits}"))
        })
        .finish()?;
    Ok(())
}

#[inline]
fn next_bits(call: &Call) -> u64 {
    let drawn = call.state::<Chance>().0.next_u64();
    call.runtime.observer.borrow().as_ref().map_or(drawn, |observer| observer.chance(call, drawn))
}

/// With no argument, the seed comes from the game's generator, so that it too follows `--seed`.
fn seed(call: &Call, position: usize) -> Result<i64> {
    match call.opt_number(position)? {
        None => Ok(next_bits(call) as i64),
        Some(number) if number.fract() == 0.0 => call.integer(position),
        // The bits of a NaN vary between machines. These are those of 0/0 on x86-64.
        Some(number) if number.is_nan() => Ok(-1 << 51),
        Some(number) => Ok(number.to_bits() as i64),
    }
}

fn resume(digits: &[u8]) -> Option<Generator> {
    let bytes = digits.chunks(2).map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
    let state = bytes.collect::<Option<Vec<u8>>>()?.try_into().ok().filter(|_| digits.len() == 64)?;
    Some(Generator::from_seed(state))
}

/// Lua's `math.random`, with its arguments from `first` on.
fn draw(call: &Call, first: usize, mut next: impl FnMut() -> u64) -> Result<Fast> {
    let (low, high) = match call.count() + 1 - first {
        0 => return Ok(Fast::Number((next() >> 11) as f64 / (1u64 << 53) as f64)),
        1 => match bound(call, first)? {
            0 => return Ok(Fast::Integer(next() as i64)),
            high => (1, high),
        },
        2 => (bound(call, first)?, bound(call, first + 1)?),
        _ => return Err("wrong number of arguments".into()),
    };
    if low > high {
        return Err(Fault::argument(call.count(), format!("interval is empty: {low} to {high}")));
    }
    let span = high.wrapping_sub(low) as u64;
    let mask = u64::MAX.checked_shr(span.leading_zeros()).unwrap_or(0);
    loop {
        let offset = next() & mask;
        if offset <= span {
            return Ok(Fast::Integer(low.wrapping_add(offset as i64)));
        }
    }
}

/// Codea projects written for Lua 5.1 pass fractions.
fn bound(call: &Call, position: usize) -> Result<i64> {
    let number = call.number(position)?;
    if number.fract() == 0.0 || (number.is_finite() && call.runtime.project().layout.is_codea()) {
        return call.integer(position);
    }
    Err(Fault::argument(position, "number has no integer representation"))
}
