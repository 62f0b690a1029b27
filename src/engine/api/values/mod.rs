//! The value types: `vec2`, `vec3`, `vec4`, `color` and `matrix`.
//!
//! Each keeps its methods in its metatable, where a game may add its own.

mod color;
mod matrix;
mod vector;

use mlua::Table;

use crate::engine::api::{Api, Call};
use crate::engine::script::{Fast, Fault, Packed, Result, Returns};

pub fn install(api: &Api) -> Result<()> {
    vector::install(api)?;
    color::install(api)?;
    matrix::install(api)?;
    api.script("between.lua", include_str!("between.lua"), ()).map(drop)
}

/// The metatable of a value type, while it is being filled.
struct Members<'a> {
    api: &'a Api<'a>,
    name: &'static str,
    metatable: Table,
}

impl<'a> Members<'a> {
    /// Starts with components by number and by the letters that `letter` knows, and with equality.
    fn of<T: Packed>(api: &'a Api<'a>, letter: impl Fn(u8) -> Option<usize> + Copy + 'static) -> Result<Self> {
        let members = Members { api, name: T::KIND.name(), metatable: api.packed_metatable(T::KIND)? };
        let component = move |call: &Call| {
            let index = match call.as_bytes(2) {
                Some([name]) => letter(*name),
                Some(_) => None,
                None => call
                    .as_number(2)
                    .filter(|index| index.fract() == 0.0 && *index >= 1.0)
                    .map(|index| index as usize - 1),
            };
            index.filter(|index| *index < T::KIND.size())
        };
        members.operator("__index", move |call| match component(call) {
            Some(index) => Ok(Fast::Number(call.packed::<T>(1)?.components()[index])),
            None => Ok(Fast::Member),
        })?;
        members.operator("__newindex", move |call| {
            let field = || format!("{}.{}", T::KIND.name(), call.string(2).unwrap_or_default());
            let index =
                component(call).ok_or_else(|| Fault::plain(format!("{} is not a field that can be set", field())))?;
            let value = call.as_number(3);
            let value = value
                .ok_or_else(|| Fault::plain(format!("{} must be a number, got {}", field(), call.type_name(3))))?;
            call.set_component::<T>(1, index, value)
        })?;
        members.operator("__eq", |call| {
            let pair = call.as_packed::<T>(1).zip(call.as_packed::<T>(2));
            Ok(Fast::Boolean(pair.is_some_and(|(a, b)| a.components() == b.components())))
        })?;
        Ok(members)
    }

    fn operator<R: Returns>(&self, key: &str, body: impl Fn(&Call) -> Result<R> + 'static) -> Result<()> {
        Ok(self.metatable.raw_set(key, self.api.native(self.name, body)?)?)
    }

    fn method<T: Packed, R: Returns>(&self, key: &str, body: impl Fn(&Call, T) -> Result<R> + 'static) -> Result<()> {
        let function = self.api.native(&format!("{}:{key}", self.name), move |call| body(call, call.packed(1)?))?;
        Ok(self.metatable.raw_set(key, function)?)
    }
}

/// Both operands of `verb`, which must be of one type.
#[inline]
fn operands<T: Packed>(call: &Call, verb: &str) -> Result<(T, T)> {
    call.as_packed(1).zip(call.as_packed(2)).ok_or_else(|| cannot(call, verb))
}

/// A value and a number, in either order.
#[inline]
fn value_and_number<T: Packed>(call: &Call) -> Option<(T, f64)> {
    match call.as_packed(1) {
        Some(value) => Some((value, call.as_number(2)?)),
        None => call.as_packed(2).zip(call.as_number(1)),
    }
}

#[cold]
fn cannot(call: &Call, verb: &str) -> Fault {
    Fault::plain(format!("attempt to {verb} a {} and a {}", call.type_name(1), call.type_name(2)))
}

#[inline]
fn map<T: Packed>(value: T, change: impl Fn(f64) -> f64) -> T {
    T::from_fn(|index| change(value.components()[index]))
}

#[inline]
fn zip<T: Packed>((a, b): (T, T), combine: impl Fn(f64, f64) -> f64) -> T {
    T::from_fn(|index| combine(a.components()[index], b.components()[index]))
}

fn unpack<T: Packed>(_: &Call, value: T) -> Result<mlua::Variadic<f64>> {
    Ok(value.components().iter().copied().collect())
}

/// `(1.000000, 2.000000)`.
fn in_parentheses(components: &[f64], decimals: usize) -> String {
    let parts: Vec<String> =
        components.iter().map(|component| format!("{component:.decimals$}").to_lowercase()).collect();
    format!("({})", parts.join(", "))
}
