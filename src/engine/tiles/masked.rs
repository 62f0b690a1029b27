//! Paints the layers that come from LDtk, whose pictures are cut to a box and may be scaled by parallax.

use super::picture::faded;
use super::pile::{Piece, Pile};
use super::{Flips, Map, Patch, Rect, Rgba, Stamp, TileGrid, WHITE, multiply};

/// What all the stamps of one layer share. A point of the layer is drawn at `point * scale + offset`.
pub(super) struct Masked<'a> {
    map: &'a Map,
    /// In the layer's own points.
    view: Rect,
    time: f64,
    scale: f64,
    offset: [f64; 2],
    tint: Rgba,
}

impl<'a> Masked<'a> {
    pub fn new(map: &'a Map, index: usize, view: Rect, time: f64, mut offset: [f64; 2], tint: Rgba) -> Self {
        let (layer, mut scale) = (&map.layers[index], 1.0);
        // LDtk scales such a layer from its top-left corner, which is in place when it is in the middle of the view.
        if layer.parallax_scales && map.parallax_view.is_some() {
            let ([width, height], [across, up]) = (map.extent, layer.parallax);
            scale = across.max(0.01);
            offset[0] += (1.0 - across) * width / 2.0;
            offset[1] += (1.0 - scale) * height - (1.0 - up) * height / 2.0;
        }
        let [x, y, width, height] =
            [view.x - offset[0], view.y - offset[1], view.width, view.height].map(|n| n / scale);
        Self { map, view: Rect::new(x, y, width, height), time, scale, offset, tint }
    }

    pub fn patches(&self, patches: &[Patch], opacity: f64, stamp: &mut impl FnMut(Stamp)) {
        let tint = faded(WHITE, opacity);
        for patch in patches {
            patch.each_copy(self.view, |copy| self.put(Stamp { tint, ..copy }, &patch.mask, stamp));
        }
    }

    pub fn pile(&self, grid: &TileGrid, pile: &Pile, stamp: &mut impl FnMut(Stamp)) {
        let (layout, tiles, side) = (&pile.layout, &self.map.tiles, f64::from(pile.layout.tile[0]));
        let mut shown: Vec<&Piece> = Vec::new();
        layout.each_cell_in(self.view.grown(side + pile.overhang), |cell| {
            let Some(index) = grid.size.index(cell) else { return };
            if grid.is_as_saved(index) && pile.values.as_ref().is_none_or(|values| values.has_tiles) {
                return shown.extend(pile.pieces_in(index));
            }
            let (placed, [x, y]) = (grid.cells[index], layout.corner(cell));
            let look = match &pile.values {
                Some(values) => values.meanings.get(&placed.tile()).map(|it| (values.white, [side; 2], it.color)),
                None => tiles.source_at(placed.tile(), self.time).map(|source| (source, source.size(), WHITE)),
            };
            if let Some((source, [width, height], color)) = look {
                let (place, tint) = (Rect::new(x, y + side - height, width, height), multiply(color, grid.tint(cell)));
                let flips = placed.flips().without(Flips::HEX_TURN);
                self.put(Stamp { source, flips, place, turn: None, tint }, &pile.mask, stamp);
            }
        });
        if pile.overhang > 0.0 {
            shown.sort_unstable_by_key(|piece| piece.order);
        }
        for piece in shown {
            let Some(source) = tiles.source_at(piece.placed.tile(), self.time) else { continue };
            let ([x, top], [width, height]) = (piece.corner.map(f64::from), source.size());
            let own = [255, 255, 255, piece.alpha];
            let tint = grid.tints.get(piece.cell as usize).map_or(own, |tint| multiply(own, *tint));
            let place = Rect::new(x, top - height, width, height);
            self.put(Stamp { source, flips: piece.placed.flips(), place, turn: None, tint }, &pile.mask, stamp);
        }
    }

    #[inline]
    fn put(&self, piece: Stamp, mask: &Rect, stamp: &mut impl FnMut(Stamp)) {
        let Some(piece) = piece.cut(mask).filter(|piece| piece.place.overlaps(&self.view)) else { return };
        let tint = if self.tint == WHITE { piece.tint } else { multiply(self.tint, piece.tint) };
        let Rect { x, y, width, height } = piece.place;
        let place = Rect::new(x * self.scale, y * self.scale, width * self.scale, height * self.scale);
        if tint[3] > 0 {
            stamp(Stamp { place: place.shifted(self.offset), tint, ..piece });
        }
    }
}
