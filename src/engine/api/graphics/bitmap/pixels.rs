//! Reading, setting and copying an image's pixels, which count from (1, 1) at the bottom left.

use std::sync::Arc;

use mlua::Value;

use super::{Bitmap, OVERHEAD};
use crate::engine::api::graphics::{channels, color_at};
use crate::engine::api::{Call, Held};
use crate::engine::render::{Canvas, Color, Region};
use crate::engine::script::Result;

impl Held<'_, Bitmap> {
    /// The pixels that a rectangle of `unit`-pixel squares, counted from (1, 1) at the bottom left, has inside the image.
    fn area(&self, [x, y, width, height]: [i64; 4], unit: u32) -> Option<Region> {
        let (size, _) = self.extent();
        let span = |start: i64, length: i64, side: u32| {
            let pixel = |edge: i64| edge.saturating_sub(1).saturating_mul(unit.into()).clamp(0, side.into()) as u32;
            Some((pixel(start), pixel(start.saturating_add(length)))).filter(|(low, high)| low < high)
        };
        let ((left, right), (bottom, top)) = (span(x, width, size[0])?, span(y, height, size[1])?);
        Some(Region::new(left, size[1] - top, right - left, top - bottom))
    }

    /// The rectangle in arguments 2 to 5.
    pub(super) fn area_given(&self, call: &Call, unit: u32) -> Result<Region> {
        let rect @ [x, y, width, height] = [call.integer(2)?, call.integer(3)?, call.integer(4)?, call.integer(5)?];
        let missed =
            || format!("a {width}x{height} rectangle at ({x}, {y}) has nothing inside {}", self.describe(unit));
        Ok(self.area(rect, unit).ok_or_else(missed)?)
    }

    fn describe(&self, unit: u32) -> String {
        let [width, height] = self.extent().0.map(|side| side.div_ceil(unit));
        format!("the image, which runs from (1, 1) to ({width}, {height})")
    }

    pub(super) fn get(&self, call: &Call, unit: u32) -> Result<(u8, u8, u8, u8)> {
        let (x, y) = (call.integer(2)?, call.integer(3)?);
        let outside = || format!("({x}, {y}) is outside {}", self.describe(unit));
        let area = self.area([x, y, 1, 1], unit).ok_or_else(outside)?;
        let (index, pixel) = self.with_image(|image| {
            let index = (area.y * image.width() + area.x) as usize;
            (index, image.pixels()[index])
        });
        let exact = self.exact.borrow().as_ref().map(|colors| colors[index]).filter(|color| color.to_pixel() == pixel);
        Ok(channels(exact.unwrap_or_else(|| Color::from_pixel(pixel))))
    }

    pub(super) fn set(&self, call: &Call, unit: u32) -> Result<()> {
        let (x, y, color) = (call.integer(2)?, call.integer(3)?, pixel_color(call)?);
        let Some(area) = self.area([x, y, 1, 1], unit) else { return Ok(()) };
        self.make_own()?;
        let ([width, height], _) = self.extent();
        if color.a < 255 && self.exact.borrow().is_none() && Color::from_pixel(color.to_pixel()) != color {
            let len = (width * height) as usize;
            call.runtime.reserve(len * size_of::<Color>())?;
            self.exact.replace(Some(vec![Color::CLEAR; len].into()));
        }
        let (mut canvas, mut exact) = (self.canvas(), self.exact.borrow_mut());
        let pixels = canvas.image_mut().pixels_mut();
        for row in area.y..area.y + area.height {
            let start = (row * width + area.x) as usize;
            pixels[start..][..area.width as usize].fill(color.to_pixel());
            if let Some(colors) = &mut *exact {
                Arc::make_mut(colors)[start..][..area.width as usize].fill(color);
            }
        }
        Ok(())
    }

    pub(super) fn copy(&self, call: &Call, unit: u32) -> Result<Value> {
        let image = self.image();
        let area = if call.count() < 5 { image.whole() } else { self.area_given(call, unit)? };
        let bytes = area.width as usize * area.height as usize * size_of::<Color>();
        let planes = 1 + usize::from(self.exact.borrow().is_some());
        call.runtime.reserve(planes * bytes + OVERHEAD)?;
        let pixels = image.crop(area).ok_or("the rectangle is outside the image")?.with_scale(unit);
        let copy = Bitmap { empty: self.empty, ..Bitmap::holding(Canvas::from_image(pixels)) };
        if let Some(colors) = &*self.exact.borrow() {
            let rows = colors.chunks_exact(image.width() as usize).skip(area.y as usize).take(area.height as usize);
            let colors = rows.flat_map(|row| &row[area.x as usize..][..area.width as usize]).copied().collect();
            copy.exact.replace(Some(Arc::new(colors)));
        }
        call.runtime.userdata(copy)
    }
}

/// The colour given to `set`. Codea keeps an integer's low byte, which games that mask bits rely on.
fn pixel_color(call: &Call) -> Result<Color> {
    let mut color = color_at(call, 4)?;
    if !call.is_nil(6) && call.runtime.project().layout.is_codea() {
        for (position, channel) in (4..).zip([&mut color.r, &mut color.g, &mut color.b]) {
            if let Some(number) = call.as_number(position).filter(|number| *number < 0.0 && number.fract() == 0.0) {
                *channel = number as i64 as u8;
            }
        }
    }
    Ok(color)
}
