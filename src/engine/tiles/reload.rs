//! Takes a newly saved version of a map into the one that a game is playing.
//!
//! It is a three-way merge. What the author changed in the file wins; otherwise what the game changed stays, so a coin
//! that was picked up does not come back because a wall was moved.

use super::layer::{Origin, Saved, Settings};
use super::map::MAX_TOTAL_CELLS;
use super::{Content, Layer, Map, TileGrid};

impl Map {
    /// On failure nothing changes.
    pub fn take_over(&mut self, fresh: Map) -> Result<(), String> {
        let added = self.layers.iter().filter(|layer| layer.origin == Origin::Game).count();
        let grids = added + fresh.layers.iter().filter_map(Layer::grid).count();
        if grids.saturating_mul(fresh.layout.size.count()) > MAX_TOTAL_CELLS {
            return Err(format!("with the game's own layers, the map would have over {MAX_TOTAL_CELLS} cells"));
        }
        let old = std::mem::replace(self, fresh);
        self.parallax_view = old.parallax_view;
        self.next_layer_id = old.next_layer_id;
        self.rules = old.rules;
        self.apply_rules();

        let (added, mut loaded): (Vec<_>, Vec<_>) = old.layers.into_iter().partition(|l| l.origin == Origin::Game);
        for index in 0..self.layers.len() {
            let new_id = self.new_layer_id();
            let layer = &mut self.layers[index];
            match loaded.iter().position(|earlier| layer.succeeds(earlier)) {
                Some(earlier) => layer.inherit(loaded.remove(earlier)),
                None => layer.id = new_id,
            }
        }
        for mut layer in added {
            if let Some(grid) = layer.grid_mut() {
                let earlier = std::mem::replace(grid, TileGrid::new(self.layout.size));
                earlier.size.cells().for_each(|cell| grid.set(cell, earlier.get(cell)));
                grid.inherit(earlier);
            }
            self.layers.push(layer);
        }
        Ok(())
    }
}

impl Layer {
    fn succeeds(&self, earlier: &Layer) -> bool {
        let has_id = self.origin != Origin::File(0) && earlier.origin != Origin::File(0);
        let same = if has_id { self.origin == earlier.origin } else { self.name == earlier.name };
        same && self.content.kind() == earlier.content.kind()
    }

    fn inherit(&mut self, earlier: Layer) {
        let (saved, played, fresh) = (earlier.saved, earlier.settings, self.saved);
        self.id = earlier.id;
        self.settings = Settings {
            visible: merge(saved.visible, played.visible, fresh.visible),
            opacity: merge(saved.opacity, played.opacity, fresh.opacity),
            tint: merge(saved.tint, played.tint, fresh.tint),
            offset: merge(saved.offset, played.offset, fresh.offset),
            solid: merge(saved.solid, played.solid, fresh.solid),
        };
        if let (Some(grid), Content::Tiles(played)) = (self.grid_mut(), earlier.content) {
            grid.inherit(played);
        }
    }
}

impl TileGrid {
    /// Once a map is resized nothing says which cell is which, so the game's changes are dropped.
    fn inherit(&mut self, earlier: TileGrid) {
        if self.size != earlier.size {
            return;
        }
        self.tints = earlier.tints;
        if let Saved::Cells(saved) = earlier.saved {
            for ((fresh, saved), played) in
                self.cells_mut().iter_mut().zip(saved.iter().copied()).zip(earlier.cells.iter().copied())
            {
                *fresh = merge(saved, played, *fresh);
            }
        }
    }
}

fn merge<T: PartialEq>(saved: T, played: T, fresh: T) -> T {
    if fresh == saved { played } else { fresh }
}
