//! `sprite` and `spriteSize`.

use super::state::Graphics;
use super::{drawable, numbers, style};
use crate::engine::api::{Api, Call};
use crate::engine::render::{Image, Sprite};
use crate::engine::script::Result;

pub fn install(api: &Api) -> Result<()> {
    api.function("sprite", sprite)?;
    api.function("nineSlice", super::nine_slice::nine_slice)?;
    api.function("spriteSize", |call| {
        let source = drawable(call, 1)?;
        let (whole, scale) = source.bitmap.extent();
        let [width, height] = source.region.map_or(whole, |region| [region.width, region.height]);
        Ok(((width / scale).max(width.min(1)), (height / scale).max(height.min(1))))
    })
}

/// The x and y in arguments 2 and 3. As in Codea, without both it is the origin.
#[inline(always)]
pub fn position(call: &Call) -> Result<[f64; 2]> {
    if call.count() < 3 { call.opt_number(2).map(|_| [0.0; 2]) } else { numbers(call, 2) }
}

fn sprite(call: &Call) -> Result<()> {
    let source = drawable(call, 1)?;
    let ([x, y], width, height) = (position(call)?, call.opt_number(4)?, call.opt_number(5)?);
    let mut graphics = call.state::<Graphics>();
    let may_be_in_use = graphics.reaches_images();
    let mut draw = |image: &Image| {
        let region = source.region.unwrap_or(image.whole());
        let own = [region.width, region.height].map(|pixels| f64::from(pixels) / f64::from(image.scale()));
        let mode = graphics.style.sprite_mode;
        let place = |mode, [x, y, a, b]: [f64; 4]| {
            let sorted =
                |low: f64, high: f64| if mode == style::CORNERS && low > high { (high, low) } else { (low, high) };
            let ((x, a), (y, b)) = (sorted(x, a), sorted(y, b));
            style::place(mode, [x, y, a, b])
        };
        let rect = match (width, height) {
            (Some(width), Some(height)) => place(mode, [x, y, width, height]),
            (Some(width), None) => place(mode, [x, y, width, width * own[1] / own[0]]),
            _ => place(
                if mode == style::CENTER || mode == style::RADIUS { style::CENTER } else { style::CORNER },
                [x, y, own[0], own[1]],
            ),
        };
        let smooth = graphics.style.smooth_images;
        graphics.draw(call.runtime, smooth, |canvas, pen, style| {
            canvas.sprite(pen, image, &Sprite { region, rect, tint: style.tint, flash: style.flash });
        });
    };
    if may_be_in_use {
        draw(&source.bitmap.image())
    } else {
        source.bitmap.with_image(draw)
    }
    graphics.check_shader()
}
