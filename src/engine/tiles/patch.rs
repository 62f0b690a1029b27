//! Pictures that are cut to a box, and may repeat to fill it: LDtk's backgrounds and the looks of its entities.

use super::{Flips, Rect, Source, Stamp, WHITE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub(super) source: Source,
    /// Where one copy lies.
    pub(super) place: Rect,
    /// Nothing is drawn outside it.
    pub(super) mask: Rect,
    pub(super) repeats: bool,
}

impl Patch {
    /// At most how many copies it takes.
    pub(super) fn copies(&self) -> f64 {
        let count = |whole: f64, one: f64| if self.repeats { (whole / one).ceil() + 1.0 } else { 1.0 };
        count(self.mask.width, self.place.width) * count(self.mask.height, self.place.height)
    }

    /// Gives the copies that are in view, not yet cut.
    pub(super) fn each_copy(&self, view: Rect, mut visit: impl FnMut(Stamp)) {
        let Some(seen) = self.mask.within(&view) else { return };
        let starts = |start: f64, length: f64, from: f64, to: f64| {
            let first = ((from - start) / length).floor();
            let (first, count) =
                if self.repeats { (first, ((to - start) / length).ceil() - first) } else { (0.0, 1.0) };
            (0..count as u32).map(move |copy| start + (first + f64::from(copy)) * length)
        };
        for y in starts(self.place.y, self.place.height, seen.y, seen.top()) {
            for x in starts(self.place.x, self.place.width, seen.x, seen.right()) {
                let place = Rect { x, y, ..self.place };
                visit(Stamp { source: self.source, flips: Flips::default(), place, turn: None, tint: WHITE });
            }
        }
    }
}

impl Stamp {
    /// The part that lies in a box, to the nearest pixel of its image.
    #[inline]
    pub(super) fn cut(self, mask: &Rect) -> Option<Stamp> {
        let Stamp { mut source, flips, place: whole, .. } = self;
        if mask.x <= whole.x && mask.y <= whole.y && whole.right() <= mask.right() && whole.top() <= mask.top() {
            return Some(self);
        }
        let place = whole.within(mask)?;
        if flips.has(Flips::DIAGONAL) {
            // Only a game's own tile can be turned, and it overhangs by less than a cell.
            return Some(self);
        }
        let trim = |start: &mut u32, length: &mut u32, mut ends: [f64; 2], whole: f64, is_flipped: bool| {
            if is_flipped {
                ends.reverse();
            }
            let [before, after] = ends.map(|end| (end / whole * f64::from(*length)).round() as u32);
            let before = before.min(*length - 1);
            (*start, *length) = (*start + before, (*length - before).saturating_sub(after).max(1));
        };
        let (across, down) =
            ([place.x - whole.x, whole.right() - place.right()], [whole.top() - place.top(), place.y - whole.y]);
        trim(&mut source.x, &mut source.width, across, whole.width, flips.has(Flips::X));
        trim(&mut source.y, &mut source.height, down, whole.height, flips.has(Flips::Y));
        Some(Stamp { source, place, ..self })
    }
}
