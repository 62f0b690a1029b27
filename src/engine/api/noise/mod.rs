//! `noise`.

mod perlin;

use crate::engine::api::{Api, Call};
use crate::engine::script::{Fast, Result, Vec2, Vec3};

pub fn install(api: &Api) -> Result<()> {
    api.function("noise", |call| Ok(Fast::Number(perlin::noise(point(call)?))))
}

fn point(call: &Call) -> Result<[f64; 3]> {
    if let Some(x) = call.as_number(1) {
        Ok([x, call.opt_number(2)?.unwrap_or(0.0), call.opt_number(3)?.unwrap_or(0.0)])
    } else if let Some(Vec2([x, y])) = call.as_packed(1) {
        Ok([x, y, 0.0])
    } else {
        call.as_packed(1).map(|Vec3(point)| point).ok_or_else(|| call.expected(1, "number, vec2 or vec3"))
    }
}
