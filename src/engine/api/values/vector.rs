//! `vec2`, `vec3` and `vec4`.

use std::f64::consts::{PI, TAU};

use super::{Members, cannot, in_parentheses, map, operands, unpack, value_and_number, zip};
use crate::engine::api::{Api, Call};
use crate::engine::script::{Fast, Kind, Packed, Result, Vec2, Vec3, Vec4};

pub fn install(api: &Api) -> Result<()> {
    let vec2 = vector::<Vec2>(api)?;
    vec2.method("cross", |call, Vec2([x, y])| call.packed(2).map(|Vec2([u, v])| Fast::Number(x * v - y * u)))?;
    vec2.method("rotate90", |_, Vec2([x, y])| Ok(Fast::from(Vec2([-y, x]))))?;
    vec2.method("rotate", |call, Vec2([x, y])| {
        let (sin, cos) = libm::sincos(call.number(2)?);
        Ok(Fast::from(Vec2([x * cos - y * sin, x * sin + y * cos])))
    })?;
    // A difference of headings, so that the zero vector points along x.
    vec2.method("angleBetween", |call, Vec2([x, y])| {
        let Vec2([u, v]) = call.packed(2)?;
        let angle = libm::atan2(v, u) - libm::atan2(y, x);
        Ok(Fast::Number(if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle }))
    })?;

    vector::<Vec3>(api)?.method("cross", |call, Vec3([x, y, z])| {
        let Vec3([u, v, w]) = call.packed(2)?;
        Ok(Fast::from(Vec3([y * w - z * v, z * u - x * w, x * v - y * u])))
    })?;
    vector::<Vec4>(api)?;
    Ok(())
}

/// What the three sizes share.
fn vector<'a, T: Packed>(api: &'a Api<'a>) -> Result<Members<'a>> {
    api.function(T::KIND.name(), |call| {
        let mut components = [0.0; 4];
        for (index, component) in components.iter_mut().enumerate().take(T::KIND.size()) {
            *component = call.opt_number(index + 1)?.unwrap_or(0.0);
        }
        Ok(Fast::Small(T::KIND, components))
    })?;

    let members = Members::of::<T>(api, |letter| match letter {
        b'x'..=b'z' => Some(usize::from(letter - b'x')),
        b'w' => Some(3),
        _ if T::KIND == Kind::Vec4 => b"rgba".iter().position(|known| *known == letter),
        _ => None,
    })?;
    members.operator("__add", |call| Ok(Fast::from(zip(operands::<T>(call, "add")?, |a, b| a + b))))?;
    members.operator("__sub", |call| Ok(Fast::from(zip(operands::<T>(call, "subtract")?, |a, b| a - b))))?;
    members.operator("__unm", |call| Ok(Fast::from(map(call.packed::<T>(1)?, |a| -a))))?;
    members.operator("__mul", |call| match value_and_number::<T>(call) {
        Some((vector, factor)) => Ok(Fast::from(map(vector, |a| a * factor))),
        None => Ok(Fast::from(zip(operands::<T>(call, "multiply")?, |a, b| a * b))),
    })?;
    members.operator("__div", |call| match (call.as_packed::<T>(1), call.as_number(2)) {
        (Some(vector), Some(divisor)) => Ok(Fast::from(map(vector, |a| a / divisor))),
        _ => Err(cannot(call, "divide")),
    })?;
    members.operator("__tostring", |call| Ok(in_parentheses(call.packed::<T>(1)?.components(), 6)))?;

    members.method("unpack", unpack::<T>)?;
    members.method("dot", |call, a: T| Ok(Fast::Number(dot(a, call.packed(2)?))))?;
    members.method("len", |_, a: T| Ok(Fast::Number(dot(a, a).sqrt())))?;
    members.method("lenSqr", |_, a: T| Ok(Fast::Number(dot(a, a))))?;
    members.method("dist", |call, a: T| Ok(Fast::Number(squared_distance(call, a)?.sqrt())))?;
    members.method("distSqr", |call, a: T| Ok(Fast::Number(squared_distance(call, a)?)))?;
    members.method("normalize", |_, a: T| {
        let length = dot(a, a).sqrt();
        Ok(Fast::from(map(a, |component| component / length)))
    })?;
    Ok(members)
}

#[inline]
fn dot<T: Packed>(a: T, b: T) -> f64 {
    a.components().iter().zip(b.components()).fold(0.0, |sum, (a, b)| sum + a * b)
}

#[inline]
fn squared_distance<T: Packed>(call: &Call, from: T) -> Result<f64> {
    let offset = zip((from, call.packed(2)?), |a, b| a - b);
    Ok(dot(offset, offset))
}
