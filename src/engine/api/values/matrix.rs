//! `matrix`: 4×4, in column-major order.

use super::{Members, cannot, map, operands, value_and_number, zip};
use crate::engine::script::{Api, Call, Matrix, Packed, Result, Vec2, Vec3, Vec4};

pub fn install(api: &Api) -> Result<()> {
    api.function("matrix", |call| {
        let mut matrix = call.as_packed(1).unwrap_or(Matrix::IDENTITY);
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
        Ok(Matrix::translation(call.number(2)?, call.number(3)?, call.opt_number(4)?.unwrap_or(0.0)).then(matrix))
    })?;
    members.method("scale", |call, matrix: Matrix| {
        let x = call.number(2)?;
        let (y, z) = match call.opt_number(3)? {
            Some(y) => (y, call.opt_number(4)?.unwrap_or(1.0)),
            None => (x, x),
        };
        Ok(Matrix::scaling(x, y, z).then(matrix))
    })?;
    members.method("rotate", |call, matrix: Matrix| {
        let axis = if call.is_nil(3) { [0.0, 0.0, 1.0] } else { [call.number(3)?, call.number(4)?, call.number(5)?] };
        Ok(Matrix::rotation(call.number(2)?, axis).then(matrix))
    })?;
    members.method("transpose", |_, matrix: Matrix| Ok(Matrix::from_fn(|at| matrix.0[at % 4 * 4 + at / 4])))?;
    members.method("determinant", |_, matrix: Matrix| Ok(matrix.determinant()))?;
    members.method("inverse", |_, matrix: Matrix| {
        let determinant = matrix.determinant();
        Ok(Matrix::from_fn(|at| matrix.cofactor(at % 4, at / 4) / determinant))
    })
}

fn multiply(call: &Call) -> Result<mlua::Value> {
    let product = if let Some((matrix, factor)) = value_and_number::<Matrix>(call) {
        call.lua.pack(map(matrix, |a| a * factor))
    } else if let Some((first, second)) = call.as_packed::<Matrix>(1).zip(call.as_packed(2)) {
        call.lua.pack(first.then(second))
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

impl Matrix {
    pub const IDENTITY: Matrix = Matrix::scaling(1.0, 1.0, 1.0);

    pub const fn scaling(x: f64, y: f64, z: f64) -> Matrix {
        Matrix([x, 0.0, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, 0.0, z, 0.0, 0.0, 0.0, 0.0, 1.0])
    }

    pub const fn translation(x: f64, y: f64, z: f64) -> Matrix {
        Matrix([1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, z, 1.0])
    }

    /// Anticlockwise about `axis`. One of no length turns nothing.
    #[inline]
    pub fn rotation(degrees: f64, axis: [f64; 3]) -> Matrix {
        let length = axis.iter().map(|part| part * part).sum::<f64>().sqrt();
        if length == 0.0 {
            return Matrix::IDENTITY;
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

    /// The matrix that applies this one and then `next`: Codea's `self * next`.
    pub fn then(self, next: Matrix) -> Matrix {
        Matrix::from_fn(|at| (0..4).fold(0.0, |sum, k| sum + next.0[k * 4 + at % 4] * self.0[at / 4 * 4 + k]))
    }

    fn apply<T: Packed>(self, point: [f64; 4]) -> T {
        T::from_fn(|row| (0..4).fold(0.0, |sum, column| sum + self.0[column * 4 + row] * point[column]))
    }

    fn determinant(self) -> f64 {
        (0..4).map(|column| self.0[column * 4] * self.cofactor(column, 0)).sum()
    }

    fn cofactor(self, column: usize, row: usize) -> f64 {
        let at = |c: usize, r: usize| self.0[(c + usize::from(c >= column)) * 4 + r + usize::from(r >= row)];
        let term =
            |c: usize| at(c, 0) * (at((c + 1) % 3, 1) * at((c + 2) % 3, 2) - at((c + 2) % 3, 1) * at((c + 1) % 3, 2));
        let minor = term(0) + term(1) + term(2);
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
