//! Takes a new version of a map, from its file or from the code that builds it, into the one that a game is playing.
//!
//! It is a three-way merge. What the author changed wins; otherwise what the game changed stays, so a coin
//! that was picked up does not come back because a wall was moved.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use super::layer::{Origin, Saved, Settings};
use super::map::MAX_TOTAL_CELLS;
use super::{Content, Layer, Map, Placed, TileGrid};

impl Map {
    /// On failure nothing changes.
    pub fn take_over(&mut self, fresh: Map) -> Result<(), String> {
        let added = self.layers.iter().filter(|layer| layer.origin == Origin::Game).count();
        if added.saturating_mul(fresh.layout.size.count()).saturating_add(fresh.cell_count()) > MAX_TOTAL_CELLS {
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
        added.into_iter().for_each(|layer| self.add_resized(layer));
        Ok(())
    }

    /// Takes on what play has made of `old`, which this is the new version of.
    pub fn keep_play(&mut self, old: &Map, played: &Map) {
        self.parallax_view = merge(old.parallax_view, played.parallax_view, self.parallax_view);
        keep_rules(&mut self.rules.solidities, &old.rules.solidities, &played.rules.solidities);
        keep_rules(&mut self.rules.costs, &old.rules.costs, &played.rules.costs);
        keep_rules(&mut self.rules.animations, &old.rules.animations, &played.rules.animations);
        self.apply_rules();
        self.next_layer_id = played.next_layer_id;
        let mut left: Vec<&Layer> = played.layers.iter().collect();
        for index in 0..self.layers.len() {
            let new_id = self.new_layer_id();
            let layer = &mut self.layers[index];
            let was = old.layers.iter().find(|earlier| layer.succeeds(earlier));
            let Some(played) = left.iter().position(|earlier| layer.succeeds(earlier)).map(|at| left.remove(at)) else {
                layer.id = new_id;
                continue;
            };
            layer.id = played.id;
            layer.settings = layer.settings.merged(was.unwrap_or(played).settings, played.settings);
            if let (Some(grid), Some(was), Some(played)) = (layer.grid_mut(), was.and_then(Layer::grid), played.grid())
                && grid.size == was.size
                && grid.size == played.size
            {
                merge_cells(grid.cells_mut(), &was.cells, &played.cells);
                for cell in grid.size.cells().filter(|cell| was.tint(*cell) != played.tint(*cell)) {
                    grid.set_tint(cell, merge(was.tint(cell), played.tint(cell), grid.tint(cell)));
                }
            }
        }
        left.retain(|layer| layer.origin == Origin::Game && !old.layers.iter().any(|earlier| layer.succeeds(earlier)));
        left.into_iter().for_each(|layer| self.add_resized(layer.clone()));
    }

    /// Hashes all that a game can see of the map.
    pub fn describe(&self, hasher: &mut impl Hasher) {
        let Map { layout, tiles, class, properties, background, parallax_view, rules, site, .. } = self;
        format!("{:?}", (layout, tiles, class, properties, background, parallax_view, rules, site)).hash(hasher);
        for Layer { name, class, properties, settings, content, parallax, parallax_scales, .. } in &self.layers {
            format!("{:?}", (name, class, properties, settings, parallax, parallax_scales)).hash(hasher);
            match content {
                Content::Tiles(grid) => {
                    grid.cells.iter().for_each(|cell| cell.0.hash(hasher));
                    grid.tints.hash(hasher);
                    grid.pile.iter().for_each(|pile| pile.describe(hasher));
                }
                other => format!("{other:?}").hash(hasher),
            }
        }
    }

    fn add_resized(&mut self, mut layer: Layer) {
        if let Some(grid) = layer.grid_mut() {
            let earlier = std::mem::replace(grid, TileGrid::new(self.layout.size));
            earlier.size.cells().for_each(|cell| grid.set(cell, earlier.get(cell)));
            grid.inherit(earlier);
        }
        self.layers.push(layer);
    }
}

impl Settings {
    fn merged(self, saved: Settings, played: Settings) -> Settings {
        Settings {
            visible: merge(saved.visible, played.visible, self.visible),
            opacity: merge(saved.opacity, played.opacity, self.opacity),
            tint: merge(saved.tint, played.tint, self.tint),
            offset: merge(saved.offset, played.offset, self.offset),
            solid: merge(saved.solid, played.solid, self.solid),
        }
    }
}

impl Layer {
    fn succeeds(&self, earlier: &Layer) -> bool {
        let has_id = [self, earlier].iter().all(|layer| matches!(layer.origin, Origin::File(1..)));
        let same = if has_id { self.origin == earlier.origin } else { self.name == earlier.name };
        same && self.content.kind() == earlier.content.kind()
    }

    fn inherit(&mut self, earlier: Layer) {
        self.id = earlier.id;
        self.settings = self.saved.merged(earlier.saved, earlier.settings);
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
            merge_cells(self.cells_mut(), &saved, &earlier.cells);
        }
    }
}

fn merge_cells(fresh: &mut [Placed], saved: &[Placed], played: &[Placed]) {
    for (fresh, (saved, played)) in fresh.iter_mut().zip(saved.iter().zip(played)) {
        *fresh = merge(*saved, *played, *fresh);
    }
}

fn keep_rules<K: Copy + Ord, T: Clone + PartialEq>(
    fresh: &mut BTreeMap<K, T>,
    saved: &BTreeMap<K, T>,
    played: &BTreeMap<K, T>,
) {
    for (tile, rule) in played {
        if fresh.get(tile) == saved.get(tile) {
            fresh.insert(*tile, rule.clone());
        }
    }
}

fn merge<T: PartialEq>(saved: T, played: T, fresh: T) -> T {
    if fresh == saved { played } else { fresh }
}
