//! `matrix`: 4×4, in column-major order.
//!
//! glam's `f64` products and sums are plain arithmetic in a fixed order, so they are the same on every machine. Its
//! rotations take the system's sine, and its inverse multiplies by a rounded reciprocal, so those two are made here.

use glam::{DMat4, DVec3, DVec4};

use super::{Members, cannot, map, operands, value_and_number, zip};
use crate::engine::api::{Api, Call};
use crate::engine::script::{Matrix, Packed, Result, Vec2, Vec3, Vec4};

pub fn install(api: &Api) -> Result<()> {
    api.function("matrix", |call| {
        let mut matrix = call.as_packed::<Matrix>(1).unwrap_or(DMat4::IDENTITY.into());
        if call.count() > 1 {
            for (index, entry) in matrix.0.iter_mut().enumerate() {
                *entry = call.number(index + 1)?;
            }
        }
        Ok(matrix)
    })?;

    let members = Members::of::<Matrix>(api, |_| None)?;
    members.operator("__add", |call| Ok(zip(operands::<Matrix>(call, "add")?, |a, b| a + b)))?;
    members.operator("__sub", |call| Ok(zip(operands::<Matrix>(call, "subtract")?, |a, b| a - b)))?;
    members.operator("__unm", |call| Ok(map(call.packed::<Matrix>(1)?, |a| -a)))?;
    members.operator("__mul", multiply)?;
    members.operator("__div", |call| match (call.as_packed::<Matrix>(1), call.as_number(2)) {
        (Some(matrix), Some(divisor)) => Ok(map(matrix, |a| a / divisor)),
        _ => Err(cannot(call, "divide")),
    })?;
    members.operator("__tostring", |call| {
        let entries = call.packed::<Matrix>(1)?.0.map(|entry| format!("{entry:.2}"));
        Ok(entries.chunks(4).map(|row| row.join(", ")).collect::<Vec<_>>().join("\n"))
    })?;

    members.method("translate", |call, matrix: Matrix| {
        let by = DVec3::new(call.number(2)?, call.number(3)?, call.opt_number(4)?.unwrap_or(0.0));
        Ok(matrix.after(DMat4::from_translation(by)))
    })?;
    members.method("scale", |call, matrix: Matrix| {
        let x = call.number(2)?;
        let (y, z) = match call.opt_number(3)? {
            Some(y) => (y, call.opt_number(4)?.unwrap_or(1.0)),
            None => (x, x),
        };
        Ok(matrix.after(DMat4::from_scale(DVec3::new(x, y, z))))
    })?;
    members.method("rotate", |call, matrix: Matrix| {
        let axis = if call.is_nil(3) { [0.0, 0.0, 1.0] } else { [call.number(3)?, call.number(4)?, call.number(5)?] };
        Ok(matrix.after(Matrix::rotation(call.number(2)?, axis).into()))
    })?;
    members.method("transpose", |_, matrix: Matrix| Ok(Matrix::from(DMat4::from(matrix).transpose())))?;
    members.method("determinant", |_, matrix: Matrix| Ok(matrix.determinant()))?;
    members.method("inverse", |_, matrix: Matrix| {
        let determinant = matrix.determinant();
        Ok(Matrix::from_fn(|at| matrix.cofactor(at % 4, at / 4) / determinant))
    })
}

fn multiply(call: &Call) -> Result<mlua::Value> {
    let product = if let Some((matrix, factor)) = value_and_number::<Matrix>(call) {
        call.lua.pack(map(matrix, |a| a * factor))
    } else if let Some((first, second)) = call.as_packed::<Matrix>(1).zip(call.as_packed::<Matrix>(2)) {
        call.lua.pack(second.after(first.into()))
    } else {
        let matrix: Matrix = call.as_packed(1).ok_or_else(|| cannot(call, "multiply"))?;
        match (call.as_packed(2), call.as_packed(2), call.as_packed(2)) {
            (Some(Vec2([x, y])), ..) => call.lua.pack(matrix.apply::<Vec2>([x, y, 0.0, 1.0])),
            (_, Some(Vec3([x, y, z])), _) => call.lua.pack(matrix.apply::<Vec3>([x, y, z, 1.0])),
            (.., Some(Vec4(point))) => call.lua.pack(matrix.apply::<Vec4>(point)),
            _ => return Err(cannot(call, "multiply")),
        }
    };
    Ok(product?)
}

impl From<Matrix> for DMat4 {
    #[inline]
    fn from(matrix: Matrix) -> DMat4 {
        DMat4::from_cols_array(&matrix.0)
    }
}

impl From<DMat4> for Matrix {
    #[inline]
    fn from(matrix: DMat4) -> Matrix {
        Matrix(matrix.to_cols_array())
    }
}

impl Matrix {
    /// Anticlockwise about `axis`. One of no length turns nothing.
    #[inline]
    pub fn rotation(degrees: f64, axis: [f64; 3]) -> Matrix {
        let length = DVec3::from(axis).length();
        if length == 0.0 {
            return DMat4::IDENTITY.into();
        }
        let ([x, y, z], (sin, cos)) = (axis.map(|part| part / length), sin_cos(degrees));
        let rest = 1.0 - cos;
        let rotation = [
            [cos + x * x * rest, x * y * rest + z * sin, x * z * rest - y * sin, 0.0],
            [x * y * rest - z * sin, cos + y * y * rest, y * z * rest + x * sin, 0.0],
            // Written so that a turn about z leaves depths exactly as they are.
            [x * z * rest + y * sin, y * z * rest - x * sin, 1.0 - (x * x + y * y) * rest, 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ];
        Matrix(bytemuck::cast(rotation))
    }

    /// The matrix that applies `first` and then this one: Codea's `first * self`. Adding zero turns -0 into 0, which is
    /// how a zero should print.
    fn after(self, first: DMat4) -> Matrix {
        (DMat4::from(self) * first + DMat4::ZERO).into()
    }

    fn apply<T: Packed>(self, point: [f64; 4]) -> T {
        let moved = DMat4::from(self) * DVec4::from(point) + DVec4::ZERO;
        T::from_fn(|row| moved[row])
    }

    fn determinant(self) -> f64 {
        DMat4::from(self).row(0).dot([0, 1, 2, 3].map(|column| self.cofactor(column, 0)).into())
    }

    fn cofactor(self, column: usize, row: usize) -> f64 {
        let others = |left_out: usize| [0, 1, 2].map(|index| index + usize::from(index >= left_out));
        let [top, middle, bottom] = others(row).map(|r| DVec3::from(others(column).map(|c| self.0[c * 4 + r])));
        let minor = top.dot(middle.cross(bottom));
        if (column + row).is_multiple_of(2) { minor } else { -minor }
    }
}

/// Exact at quarter turns, which keeps pixel art on the grid.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let quarters = (degrees / 90.0) as i64;
    if quarters as f64 * 90.0 == degrees {
        [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)][quarters.rem_euclid(4) as usize]
    } else {
        libm::sincos(degrees.to_radians())
    }
}
