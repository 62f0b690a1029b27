//! The matrix calls. Matrices are 4×4, as in Codea, and are flattened to two dimensions for drawing.

use super::numbers;
use super::state::{Graphics, Saved};
use super::style::{Got, action};
use crate::engine::render::Affine;
use crate::engine::script::{Api, Call, Fault, Matrix, Result};
use crate::engine::unrolled::Each;

/// Column-major: the translation is at 12, 13 and 14.
type Mat4 = [f64; 16];

const IDENTITY: Mat4 = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.];
/// The near and far planes of the default projection.
const DEPTH_RANGE: [f64; 2] = [-10.0, 10.0];

pub struct Transform {
    model: Mat4,
    saved: Saved<Mat4>,
    view: Mat4,
    /// `None` is the default, which shows the target in points.
    projection: Option<Mat4>,
    /// From after the model matrix to the target's points, unless that changes nothing.
    lens: Option<Mat4>,
    /// The target's, in points.
    size: [f64; 2],
}

impl Transform {
    pub fn new(size: [f64; 2]) -> Self {
        Self { model: IDENTITY, saved: Saved::default(), view: IDENTITY, projection: None, lens: None, size }
    }

    pub fn reset(&mut self) {
        self.saved.unwind(&mut self.model);
        (self.model, self.view, self.projection, self.lens) = (IDENTITY, IDENTITY, None, None);
    }

    /// Goes back to the default projection, for a target of this size.
    pub fn retarget(&mut self, size: [f64; 2]) {
        self.size = size;
        self.set_projection(None);
    }

    /// The whole transform of the plane z = 0, and the depth of its origin.
    #[inline]
    pub fn flattened(&self) -> (Affine, f32) {
        let flatten = |m: &Mat4| (Affine { a: m[0], b: m[1], c: m[4], d: m[5], tx: m[12], ty: m[13] }, m[14] as f32);
        match &self.lens {
            None => flatten(&self.model),
            Some(lens) => flatten(&product(lens, &self.model)),
        }
    }

    fn set_projection(&mut self, projection: Option<Mat4>) {
        self.projection = projection;
        let [x, y] = self.size.map(|side| side / 2.0);
        let to_points = [x, 0., 0., 0., 0., y, 0., 0., 0., 0., DEPTH_RANGE[0], 0., x, y, 0., 1.];
        self.lens = match projection {
            Some(projection) => Some(product(&product(&to_points, &projection), &self.view)),
            None => (self.view != IDENTITY).then_some(self.view),
        };
    }

    #[inline]
    fn translate(&mut self, [x, y, z]: [f64; 3]) {
        let m = &mut self.model;
        [0, 1, 2, 3].each(|row| m[12 + row] += m[row] * x + m[4 + row] * y + m[8 + row] * z);
    }

    fn scale(&mut self, factors: [f64; 3]) {
        for (column, factor) in self.model.as_chunks_mut::<4>().0.iter_mut().zip(factors) {
            *column = column.each(|value| value * factor);
        }
    }

    fn rotate(&mut self, degrees: f64, axis: [f64; 3]) {
        self.model = product(&self.model, &Matrix::rotation(degrees, axis).0);
    }
}

/// `second` applied after `first`.
fn product(second: &Mat4, first: &Mat4) -> Mat4 {
    let mut result = [0.0; 16];
    for (to, from) in result.as_chunks_mut::<4>().0.iter_mut().zip(first.as_chunks::<4>().0) {
        *to = [0, 1, 2, 3].each(|row| {
            second[row] * from[0] + second[4 + row] * from[1] + second[8 + row] * from[2] + second[12 + row] * from[3]
        });
    }
    result
}

fn orthographic([left, right, bottom, top]: [f64; 4], [near, far]: [f64; 2]) -> Mat4 {
    let mut matrix = IDENTITY;
    (matrix[0], matrix[12]) = (2.0 / (right - left), (right + left) / (left - right));
    (matrix[5], matrix[13]) = (2.0 / (top - bottom), (top + bottom) / (bottom - top));
    if near != far {
        (matrix[10], matrix[14]) = (2.0 / (near - far), (far + near) / (near - far));
    }
    matrix
}

pub fn install(api: &Api) -> Result<()> {
    change(api, "translate", 2, |transform, call| {
        let [x, y] = numbers(call, 1)?;
        transform.translate([x, y, call.opt_number(3)?.unwrap_or(0.0)]);
        Ok(())
    })?;
    change(api, "zLevel", 1, |transform, call| call.number(1).map(|z| transform.translate([0.0, 0.0, z])))?;
    change(api, "rotate", 1, |transform, call| {
        transform.rotate(call.number(1)?, if call.is_nil(4) { [0.0, 0.0, 1.0] } else { numbers(call, 2)? });
        Ok(())
    })?;
    change(api, "scale", 1, |transform, call| {
        let x = call.number(1)?;
        transform.scale([x, call.opt_number(2)?.unwrap_or(x), call.opt_number(3)?.unwrap_or(1.0)]);
        Ok(())
    })?;
    change(api, "applyMatrix", 1, |transform, call| {
        transform.model = product(&transform.model, &call.packed::<Matrix>(1)?.0);
        Ok(())
    })?;
    change(api, "ortho", 0, |transform, call| {
        let depths = if call.is_nil(6) { DEPTH_RANGE } else { numbers(call, 5)? };
        let edges = if call.count() < 4 { None } else { Some(numbers(call, 1)?) };
        transform.set_projection(edges.map(|edges| orthographic(edges, depths)));
        Ok(())
    })?;
    action(api, "pushMatrix", |Graphics { transform, .. }, _| transform.saved.push(&transform.model))?;
    action(api, "popMatrix", |Graphics { transform, .. }, _| transform.saved.pop(&mut transform.model))?;
    action(api, "resetMatrix", |graphics, _| graphics.transform.model = IDENTITY)?;
    install_properties(api)
}

fn install_properties(api: &Api) -> Result<()> {
    property(api, "modelMatrix", |transform| transform.model, |transform, matrix| transform.model = matrix)?;
    let set_view = |transform: &mut Transform, matrix| {
        transform.view = matrix;
        transform.set_projection(transform.projection);
    };
    property(api, "viewMatrix", |transform| transform.view, set_view)?;
    let projection = |transform: &Transform| {
        transform.projection.unwrap_or(orthographic([0.0, transform.size[0], 0.0, transform.size[1]], DEPTH_RANGE))
    };
    property(api, "projectionMatrix", projection, |transform, matrix| transform.set_projection(Some(matrix)))
}

/// A function that does nothing when it has fewer than `needed` arguments, as in Codea.
fn change(api: &Api, name: &str, needed: usize, act: fn(&mut Transform, &Call) -> Result<()>) -> Result<()> {
    api.function(
        name,
        move |call| {
            if call.count() < needed { Ok(()) } else { act(&mut call.state::<Graphics>().transform, call) }
        },
    )
}

fn property(api: &Api, name: &str, get: fn(&Transform) -> Mat4, set: fn(&mut Transform, Mat4)) -> Result<()> {
    api.function(name, move |call| {
        let transform = &mut call.state::<Graphics>().transform;
        if call.count() == 0 {
            return Ok(Got(Some(Matrix(get(transform)))));
        }
        let Matrix(matrix) = call.packed(1)?;
        if [3, 7, 11].iter().any(|&index| matrix[index].abs() > 1e-9) {
            return Err(Fault::argument(1, "3D perspective is not supported"));
        }
        set(transform, matrix);
        Ok(Got(None))
    })
}
