//! LDtk's ways of fitting a picture to a box, for a level's background and for entities.

use serde_json::Value;

use super::Builder;
use super::document::{self, fraction, number, text};
use crate::engine::tiles::files::resolve;
use crate::engine::tiles::layer::Origin;
use crate::engine::tiles::{Content, Patch, Picture, Rect, Source};

/// A repeating picture costs nothing to store, so this bounds the time that a level can take to draw.
const MAX_COPIES: f64 = (1 << 22) as f64;

impl Builder<'_> {
    /// Adds the level's background image, if it has one, as a layer.
    pub(super) fn backdrop(&mut self, level: &document::Level) -> Result<(), String> {
        let Some(reference) = level.bg_rel_path.as_str() else { return Ok(()) };
        let picture = Picture::File(resolve(self.path, reference), None);
        let source = self.images.whole(picture, self.files).map_err(|cause| format!("its background: {cause}"))?;
        let pivot = [fraction(&level.bg_pivot_x, 0.5), 1.0 - fraction(&level.bg_pivot_y, 0.5)];
        let patch = fit(text(&level.bg_pos), source, self.level_box(), pivot);
        self.count_copies(&[patch])?;
        self.map.push_layer("background", Content::Backdrop(patch), Origin::File(0)).map(drop)
    }

    pub(super) fn count_copies(&mut self, patches: &[Patch]) -> Result<(), String> {
        self.copies += patches.iter().map(Patch::copies).sum::<f64>();
        if self.copies > MAX_COPIES {
            return Err(format!("a level's pictures may repeat at most {MAX_COPIES} times in all"));
        }
        Ok(())
    }
}

pub fn of_entity(def: &Value, source: Source, bounds: Rect, pivot: [f64; 2]) -> Vec<Patch> {
    match text(&def["tileRenderMode"]) {
        "NineSlice" => {
            nine_slice(source, bounds, [0, 1, 2, 3].map(|side| number(&def["nineSliceBorders"][side]) as u32))
        }
        "Repeat" => vec![fit("Repeat", source, bounds, [0.0, 1.0])],
        mode => vec![fit(mode, source, bounds, pivot)],
    }
}

/// The picture's pivot, in fractions from the bottom left, lies on the box's.
fn fit(mode: &str, source: Source, bounds: Rect, pivot: [f64; 2]) -> Patch {
    let [width, height] = source.size();
    let [across, up] = [bounds.width / width, bounds.height / height];
    let scale = match mode {
        "Stretch" | "CoverDirty" => [across, up],
        "FitInside" | "Contain" => [across.min(up); 2],
        "Cover" => [across.max(up); 2],
        _ => [1.0; 2],
    };
    let (width, height) = (width * scale[0], height * scale[1]);
    let corner = [pivot[0] * (bounds.width - width), pivot[1] * (bounds.height - height)];
    let place = Rect::new(bounds.x + corner[0].floor(), bounds.y + corner[1].ceil(), width, height);
    Patch { source, place, mask: if mode == "FullSizeUncropped" { place } else { bounds }, repeats: mode == "Repeat" }
}

/// The corners keep their size, and the sides and the middle repeat.
fn nine_slice(source: Source, bounds: Rect, [top, right, bottom, left]: [u32; 4]) -> Vec<Patch> {
    // Where each third starts and ends, in the image and in the box, from the left or the top.
    let thirds = |whole: u32, length: f64, before: u32, after: u32| {
        let before = before.min(whole);
        let after = after.min(whole - before);
        let (start, end) = (f64::from(before).min(length), (length - f64::from(after)).max(0.0));
        [(0, before, 0.0, start), (before, whole - after, start, end), (whole - after, whole, end, length)]
    };
    let mut patches = Vec::new();
    for (y, y_end, down, down_end) in thirds(source.height, bounds.height, top, bottom) {
        for (x, x_end, along, along_end) in thirds(source.width, bounds.width, left, right) {
            let mask = Rect::new(bounds.x + along, bounds.top() - down_end, along_end - along, down_end - down);
            let part = source.part(x, y, x_end - x, y_end - y).filter(|_| mask.width > 0.0 && mask.height > 0.0);
            patches.extend(part.map(|part| fit("Repeat", part, mask, [0.0, 1.0])));
        }
    }
    patches
}
