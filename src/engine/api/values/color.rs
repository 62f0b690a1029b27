//! `color`.

use super::{Members, in_parentheses, map, operands, unpack, value_and_number, zip};
use crate::engine::api::Api;
use crate::engine::script::{Color, Fast, Result};

pub fn install(api: &Api) -> Result<()> {
    api.function("color", |call| {
        Ok(Fast::from(if call.is_nil(1) { Color([0.0, 0.0, 0.0, 255.0]) } else { call.color(1)? }))
    })?;

    let members =
        Members::of::<Color>(api, |letter| b"rgbaxyzw".iter().position(|known| *known == letter).map(|at| at % 4))?;
    let clamped = |color: Color| Fast::from(map(color, |component| component.clamp(0.0, 255.0)));
    members.operator("__add", move |call| Ok(clamped(zip(operands(call, "add")?, |a, b| a + b))))?;
    members.operator("__sub", move |call| Ok(clamped(zip(operands(call, "subtract")?, |a, b| a - b))))?;
    members.operator("__mul", move |call| match value_and_number(call) {
        Some((color, factor)) => Ok(clamped(map(color, |a| a * factor))),
        None => Ok(clamped(zip(operands(call, "multiply")?, |a, b| a * b / 255.0))),
    })?;
    members.operator("__tostring", |call| Ok(in_parentheses(&call.packed::<Color>(1)?.0.map(f64::trunc), 0)))?;

    members.method("unpack", unpack::<Color>)?;
    members.method("mix", |call, own: Color| Ok(Fast::from(mix(own, call.packed(2)?, call.number(3)?))))?;
    members.method("blend", |call, own: Color| {
        let other: Color = call.packed(2)?;
        let opacity = own.0[3] / 255.0;
        let mut blended = mix(own, other, opacity);
        blended.0[3] = own.0[3] + other.0[3] * (1.0 - opacity);
        Ok(Fast::from(blended))
    })
}

fn mix(own: Color, other: Color, weight: f64) -> Color {
    let weight = weight.clamp(0.0, 1.0);
    zip((own, other), |a, b| a * weight + b * (1.0 - weight))
}
