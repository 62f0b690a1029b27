//! A whole map: its layout, its tiles and its layers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::layer::{Origin, Settings};
use super::layout::Layout;
use super::tile::multiply;
use super::tileset::Tiles;
use super::world::Site;
use super::{
    Animation, Content, Layer, LayerId, Object, Orientation, Properties, Rgba, Solidity, Source, Subject, TileGrid,
    Tileset,
};
use crate::engine::grid::Size;

pub const MAX_LAYERS: usize = 1024;
/// The most cells in all of a map's tile layers together.
pub const MAX_TOTAL_CELLS: usize = 1 << 26;

#[derive(Clone, Debug)]
pub struct Map {
    pub layout: Layout,
    pub tiles: Tiles,
    /// From the bottom up, with each group just before the layers in it.
    pub layers: Vec<Layer>,
    /// The size of the whole picture.
    pub extent: [f64; 2],
    pub class: String,
    pub properties: Properties,
    pub background: Option<Rgba>,
    /// If it is a level of a world.
    pub site: Option<Arc<Site>>,
    /// The map's own cells are those of the first layer that has any, from this one on.
    pub(super) main_layer: usize,
    /// The middle of the view, when parallax is on.
    pub parallax_view: Option<[f64; 2]>,
    /// With this point in the middle of the view, parallax shifts nothing.
    pub(super) parallax_origin: [f64; 2],
    pub(super) rules: Rules,
    pub(super) next_layer_id: u32,
}

/// What the game has said about tiles and values, which outlives a reload.
#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    pub solidities: BTreeMap<Subject, Solidity>,
    pub costs: BTreeMap<Subject, f64>,
    pub animations: BTreeMap<u32, Option<Animation>>,
}

impl Map {
    /// A map with one empty layer, whose tiles are the cells of a sheet.
    pub fn from_sheet(size: Size, tile: [u32; 2], cells: impl Iterator<Item = Source>) -> Result<Self, String> {
        let mut map = Self::new(Layout::new(Orientation::PLAIN, size, tile), Tiles::default());
        map.set_sheet(cells)?;
        map.add_layer("main")?;
        Ok(map)
    }

    pub(super) fn new(layout: Layout, tiles: Tiles) -> Self {
        Self {
            extent: [layout.bounds.width, layout.bounds.height],
            layout,
            tiles,
            layers: Vec::new(),
            class: String::new(),
            properties: Properties::new(),
            background: None,
            site: None,
            main_layer: 0,
            parallax_view: None,
            parallax_origin: [0.0; 2],
            rules: Rules::default(),
            next_layer_id: 0,
        }
    }

    /// Makes the cells of a sheet the map's only tiles.
    pub fn set_sheet(&mut self, cells: impl Iterator<Item = Source>) -> Result<(), String> {
        let mut tiles = Tiles::default();
        tiles.begin_set(Tileset { first: 1, fills_cell: true, ..Tileset::default() });
        for (id, source) in (0..).zip(cells) {
            tiles.add(id, source)?;
        }
        self.tiles = tiles;
        self.apply_rules();
        Ok(())
    }

    /// Adds an empty tile layer on top.
    pub fn add_layer(&mut self, name: &str) -> Result<LayerId, String> {
        let content = Content::Tiles(self.new_grid()?);
        Ok(self.push_layer(name, content, Origin::Game)?.id)
    }

    /// Fails if one more tile layer would pass the limits.
    pub fn check_room_for_layer(&self) -> Result<(), String> {
        self.check_room_for_cells(self.layout.size)
    }

    pub(super) fn check_room_for_cells(&self, size: Size) -> Result<(), String> {
        if self.cell_count() + size.count() > MAX_TOTAL_CELLS || self.layers.len() >= MAX_LAYERS {
            return Err(format!("a map may have at most {MAX_LAYERS} layers, with {MAX_TOTAL_CELLS} cells in all"));
        }
        Ok(())
    }

    pub(super) fn cell_count(&self) -> usize {
        self.layers.iter().filter_map(Layer::grid).map(|grid| grid.size.count()).sum()
    }

    /// The layer that the map's own `get` and `set` mean.
    #[inline]
    pub fn cell_layer(&self) -> Option<usize> {
        (self.main_layer..self.layers.len()).find(|&index| self.layers[index].grid().is_some())
    }

    /// Where a layer's cells lie. Only LDtk's layers have grids of their own.
    #[inline]
    pub fn layout_of(&self, index: usize) -> &Layout {
        let pile = self.layers.get(index).and_then(Layer::grid).and_then(|grid| grid.pile.as_ref());
        pile.map_or(&self.layout, |pile| &pile.layout)
    }

    pub(super) fn new_grid(&self) -> Result<TileGrid, String> {
        self.check_room_for_layer()?;
        Ok(TileGrid::new(self.layout.size))
    }

    pub(super) fn push_layer(&mut self, name: &str, content: Content, origin: Origin) -> Result<&mut Layer, String> {
        if self.layers.len() >= MAX_LAYERS {
            return Err(format!("a map may have at most {MAX_LAYERS} layers"));
        }
        let id = self.new_layer_id();
        Ok(self.layers.push_mut(Layer {
            id,
            name: name.to_owned(),
            class: String::new(),
            properties: Properties::new(),
            settings: Settings::default(),
            content,
            parent: None,
            parallax: [1.0; 2],
            parallax_scales: false,
            origin,
            saved: Settings::default(),
        }))
    }

    pub(super) fn new_layer_id(&mut self) -> LayerId {
        self.next_layer_id += 1;
        LayerId(self.next_layer_id)
    }

    #[inline]
    pub fn index_of(&self, id: LayerId) -> Option<usize> {
        self.layers.iter().position(|layer| layer.id == id)
    }

    /// The first layer with this name, or else with this path through groups.
    pub fn find_layer(&self, name: &str) -> Option<usize> {
        let by_name = self.layers.iter().position(|layer| layer.name == name);
        by_name.or_else(|| (0..self.layers.len()).find(|&index| self.path(index) == name))
    }

    pub fn path(&self, index: usize) -> String {
        let mut names: Vec<&str> = self.lineage(index).map(|layer| layer.name.as_str()).collect();
        names.reverse();
        names.join("/")
    }

    /// A layer, its group, that group's group, and so on.
    pub(super) fn lineage(&self, index: usize) -> impl Iterator<Item = &Layer> {
        std::iter::successors(Some(&self.layers[index]), |layer| layer.parent.map(|parent| &self.layers[parent]))
    }

    /// A layer and, if it is a group, all that is in it.
    pub fn family(&self, index: usize) -> Range<usize> {
        let inside = self.layers[index + 1..].iter().take_while(|layer| layer.parent >= Some(index)).count();
        index..index + 1 + inside
    }

    /// A layer's settings, combined with those of the groups that it is in.
    pub(super) fn effective(&self, index: usize) -> Settings {
        self.lineage(index).fold(Settings::default(), |total, Layer { settings, .. }| Settings {
            visible: total.visible && settings.visible,
            opacity: total.opacity * settings.opacity,
            tint: multiply(total.tint, settings.tint),
            offset: [total.offset[0] + settings.offset[0], total.offset[1] + settings.offset[1]],
            solid: total.solid || settings.solid,
        })
    }

    /// The objects in some layers, each with its layer and that layer's whole offset.
    pub fn objects(&self, layers: Range<usize>) -> impl Iterator<Item = (&Object, &Layer, [f64; 2])> {
        layers.flat_map(move |index| {
            let (layer, offset) = (&self.layers[index], self.effective(index).offset);
            let objects = if let Content::Objects { objects, .. } = &layer.content { &objects[..] } else { &[] };
            objects.iter().map(move |object| (object, layer, offset))
        })
    }

    pub fn set_solidity(&mut self, subject: Subject, solidity: Solidity) {
        self.rules.solidities.insert(subject, solidity);
        if let Subject::Tile(tile) = subject {
            self.tiles.set_solidity(tile, solidity);
        }
    }

    pub fn set_cost(&mut self, subject: Subject, cost: f64) {
        self.rules.costs.insert(subject, cost);
        if let Subject::Tile(tile) = subject {
            self.tiles.set_cost(tile, cost);
        }
    }

    pub fn set_animation(&mut self, tile: u32, animation: Option<Animation>) {
        self.rules.animations.insert(tile, animation.clone());
        self.tiles.set_animation(tile, animation);
    }

    /// Tells new tiles what the game said about the old ones.
    pub(super) fn apply_rules(&mut self) {
        let Rules { solidities, costs, animations } = std::mem::take(&mut self.rules);
        solidities.into_iter().for_each(|(subject, solidity)| self.set_solidity(subject, solidity));
        costs.into_iter().for_each(|(subject, cost)| self.set_cost(subject, cost));
        animations.into_iter().for_each(|(tile, animation)| self.set_animation(tile, animation));
    }

    /// Roughly the memory that the map holds.
    pub fn bytes(&self) -> usize {
        let layer_bytes = |layer: &Layer| match &layer.content {
            Content::Tiles(grid) => grid.bytes(),
            Content::Objects { objects, .. } => objects.iter().map(Object::bytes).sum(),
            Content::Image { .. } | Content::Backdrop(_) | Content::Group => 0,
        };
        let site = self.site.as_ref().map_or(0, |site| site.bytes());
        site + self.tiles.bytes() + size_of_val(&self.layers[..]) + self.layers.iter().map(layer_bytes).sum::<usize>()
    }
}
