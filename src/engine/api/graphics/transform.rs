//! The matrix calls. Matrices are 4×4, as in Codea, and are flattened to two dimensions for drawing.

use glam::{DMat4, DVec4};

use super::numbers;
use super::state::{Graphics, Saved};
use super::style::{Got, action};
use crate::engine::api::{Api, Call};
use crate::engine::render::Affine;
use crate::engine::script::{Fault, Matrix, Result};

/// The near and far planes of the default projection.
const DEPTH_RANGE: [f64; 2] = [-10.0, 10.0];

#[derive(Clone)]
pub struct Transform {
    model: DMat4,
    saved: Saved<DMat4>,
    view: DMat4,
    /// `None` is the default, which shows the target in points.
    projection: Option<DMat4>,
    /// From after the model matrix to the target's points, unless that changes nothing.
    lens: Option<DMat4>,
    /// The target's, in points.
    size: [f64; 2],
    /// The size that the projection's edges are at.
    viewport: [f64; 2],
    /// The projection that the next target starts with, and whether one that is chosen now takes its place.
    lasting: Option<DMat4>,
    is_lasting: bool,
}

impl Transform {
    pub fn new(size: [f64; 2]) -> Self {
        Self {
            model: DMat4::IDENTITY,
            saved: Saved::default(),
            view: DMat4::IDENTITY,
            projection: None,
            lens: None,
            size,
            viewport: size,
            lasting: None,
            is_lasting: true,
        }
    }

    pub fn reset(&mut self) {
        self.saved.unwind(&mut self.model);
        (self.model, self.view, self.projection, self.lens) = (DMat4::IDENTITY, DMat4::IDENTITY, None, None);
        self.lasting = None;
    }

    /// Changes to a target of this size. As in Codea, a projection stays as it is on the screen, and an image is the
    /// screen's bottom-left corner.
    pub fn retarget(&mut self, size: [f64; 2], screen: [f64; 2], is_lasting: bool) {
        (self.size, self.viewport, self.projection, self.is_lasting) = (size, screen, self.lasting, is_lasting);
        self.focus();
    }

    /// The whole transform of the plane z = 0, and the depth of its origin.
    #[inline]
    pub fn flattened(&self) -> (Affine, f32) {
        let flatten = |DMat4 { x_axis: x, y_axis: y, w_axis: origin, .. }: DMat4| {
            (Affine { a: x.x, b: x.y, c: y.x, d: y.y, tx: origin.x, ty: origin.y }, origin.z as f32)
        };
        match &self.lens {
            None => flatten(self.model),
            Some(lens) => flatten(*lens * self.model),
        }
    }

    fn set_projection(&mut self, projection: Option<DMat4>) {
        (self.projection, self.viewport) = (projection, self.size);
        if self.is_lasting {
            self.lasting = projection;
        }
        self.focus();
    }

    fn focus(&mut self) {
        let [x, y] = self.viewport.map(|side| side / 2.0);
        let to_points = stretch([x, y, DEPTH_RANGE[0]], [x, y, 0.0]);
        self.lens = match self.projection {
            Some(projection) => Some(to_points * projection * self.view),
            None => (self.view != DMat4::IDENTITY).then_some(self.view),
        };
    }

    #[inline]
    fn translate(&mut self, [x, y, z]: [f64; 3]) {
        let m = &mut self.model;
        m.w_axis += m.x_axis * x + m.y_axis * y + m.z_axis * z;
    }

    fn scale(&mut self, [x, y, z]: [f64; 3]) {
        self.model.x_axis *= x;
        self.model.y_axis *= y;
        self.model.z_axis *= z;
    }

    fn rotate(&mut self, degrees: f64, axis: [f64; 3]) {
        self.model *= DMat4::from(Matrix::rotation(degrees, axis));
    }
}

/// Scales each axis, and then moves.
fn stretch([x, y, z]: [f64; 3], [right, up, out]: [f64; 3]) -> DMat4 {
    DMat4 { w_axis: DVec4::new(right, up, out, 1.0), ..DMat4::from_diagonal(DVec4::new(x, y, z, 1.0)) }
}

fn orthographic([left, right, bottom, top]: [f64; 4], [near, far]: [f64; 2]) -> DMat4 {
    let (depth, out) = if near == far { (1.0, 0.0) } else { (2.0 / (near - far), (far + near) / (near - far)) };
    stretch(
        [2.0 / (right - left), 2.0 / (top - bottom), depth],
        [(right + left) / (left - right), (top + bottom) / (bottom - top), out],
    )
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
        transform.model *= DMat4::from(call.packed::<Matrix>(1)?);
        Ok(())
    })?;
    change(api, "ortho", 0, |transform, call| {
        let ([width, height], [near, far]) = (transform.size, DEPTH_RANGE);
        let mut values = [0.0, width, 0.0, height, near, far];
        for (position, value) in (1..).zip(&mut values) {
            *value = call.opt_number(position)?.unwrap_or(*value);
        }
        let [edges @ .., near, far] = values;
        transform.set_projection((call.count() > 0).then(|| orthographic(edges, [near, far])));
        Ok(())
    })?;
    action(api, "pushMatrix", |Graphics { transform, .. }, _| transform.saved.push(&transform.model))?;
    action(api, "popMatrix", |Graphics { transform, .. }, _| transform.saved.pop(&mut transform.model))?;
    action(api, "resetMatrix", |graphics, _| graphics.transform.model = DMat4::IDENTITY)?;
    install_properties(api)
}

fn install_properties(api: &Api) -> Result<()> {
    property(api, "modelMatrix", |transform| transform.model, |transform, matrix| transform.model = matrix)?;
    let set_view = |transform: &mut Transform, matrix| {
        transform.view = matrix;
        transform.focus();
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

fn property(api: &Api, name: &str, get: fn(&Transform) -> DMat4, set: fn(&mut Transform, DMat4)) -> Result<()> {
    api.function(name, move |call| {
        let transform = &mut call.state::<Graphics>().transform;
        if call.count() == 0 {
            return Ok(Got(Some(Matrix::from(get(transform)))));
        }
        let matrix = DMat4::from(call.packed::<Matrix>(1)?);
        if matrix.row(3).truncate().to_array().iter().any(|entry| entry.abs() > 1e-9) {
            return Err(Fault::argument(1, "3D perspective is not supported"));
        }
        set(transform, matrix);
        Ok(Got(None))
    })
}
