//! One layer of a map: tiles, objects, an image, or a group of other layers.

use std::sync::Arc;

use super::pile::Pile;
use super::{Object, Patch, Placed, Properties, Rgba, Source, WHITE};
use crate::engine::grid::{Cell, Size};

/// Names a layer for as long as it exists, through reloads that move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayerId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    /// With the id that its editor gave it, or 0 if it has none.
    File(u32),
    Game,
}

/// What a game may change about a layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub visible: bool,
    pub opacity: f64,
    pub tint: Rgba,
    pub offset: [f64; 2],
    /// Whether every tile in it is solid.
    pub solid: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { visible: true, opacity: 1.0, tint: WHITE, offset: [0.0; 2], solid: false }
    }
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub id: LayerId,
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub settings: Settings,
    pub content: Content,
    /// The place of its group, which is always earlier in the map's list.
    pub(super) parent: Option<usize>,
    pub(super) parallax: [f64; 2],
    /// Whether parallax changes its size too, as LDtk's can.
    pub(super) parallax_scales: bool,
    pub(super) origin: Origin,
    /// The settings as loaded, so that a reload can tell which the game changed.
    pub(super) saved: Settings,
}

#[derive(Clone, Debug)]
pub enum Content {
    Tiles(TileGrid),
    /// `drawn` lists the tile objects in drawing order.
    Objects {
        objects: Vec<Object>,
        drawn: Vec<usize>,
    },
    /// `corner` is the image's bottom left. Tiled allows a layer with no image.
    Image {
        source: Option<Source>,
        corner: [f64; 2],
        repeat: [bool; 2],
    },
    /// An LDtk level's background.
    Backdrop(Patch),
    Group,
}

impl Content {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Tiles(grid) if grid.values().is_some() => "integers",
            Self::Tiles(_) => "tiles",
            Self::Objects { .. } => "objects",
            Self::Image { .. } | Self::Backdrop(_) => "image",
            Self::Group => "group",
        }
    }
}

impl Layer {
    pub fn grid(&self) -> Option<&TileGrid> {
        if let Content::Tiles(grid) = &self.content { Some(grid) } else { None }
    }

    pub fn grid_mut(&mut self) -> Option<&mut TileGrid> {
        if let Content::Tiles(grid) = &mut self.content { Some(grid) } else { None }
    }
}

/// The cells of a tile layer. Outside it, reads give nothing and writes do nothing.
#[derive(Clone, Debug)]
pub struct TileGrid {
    pub(super) size: Size,
    pub(super) cells: Arc<Vec<Placed>>,
    /// Empty until a cell is tinted.
    pub(super) tints: Arc<Vec<Rgba>>,
    pub(super) saved: Saved,
    pub(super) pile: Option<Arc<Pile>>,
}

/// What a file said that the cells were, so that a reload can tell which the game changed.
#[derive(Clone, Debug)]
pub(super) enum Saved {
    NoFile,
    Unchanged,
    Cells(Arc<Vec<Placed>>),
}

impl TileGrid {
    pub(super) fn new(size: Size) -> Self {
        Self {
            size,
            cells: vec![Placed::default(); size.count()].into(),
            tints: Arc::default(),
            saved: Saved::NoFile,
            pile: None,
        }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Placed {
        self.size.index(cell).map_or_else(Placed::default, |index| self.cells[index])
    }

    pub fn set(&mut self, cell: Cell, placed: Placed) {
        if let Some(index) = self.size.index(cell) {
            self.cells_mut()[index] = placed;
        }
    }

    /// Sets the cells from `first` up to but not including `end`.
    pub fn fill(&mut self, first: Cell, end: Cell, placed: Placed) {
        let (width, height) = (self.size.width(), self.size.height());
        let columns = first.x.clamp(0, width) as usize..end.x.clamp(0, width) as usize;
        if columns.is_empty() {
            return;
        }
        let cells = self.cells_mut();
        for y in first.y.max(0)..end.y.min(height) {
            cells[y as usize * width as usize..][columns.clone()].fill(placed);
        }
    }

    #[inline]
    pub fn tint(&self, cell: Cell) -> Rgba {
        self.size.index(cell).and_then(|index| self.tints.get(index)).copied().unwrap_or(WHITE)
    }

    pub fn set_tint(&mut self, cell: Cell, tint: Rgba) {
        if let Some(index) = self.size.index(cell) {
            let tints = Arc::make_mut(&mut self.tints);
            tints.resize(self.cells.len(), WHITE);
            tints[index] = tint;
        }
    }

    /// The memory that the next change to a cell will take.
    pub fn bytes_to_change(&self) -> usize {
        if let Saved::Unchanged = self.saved { size_of_val(&self.cells[..]) } else { 0 }
    }

    /// The memory that the next tint will take.
    pub fn bytes_to_tint(&self) -> usize {
        (self.cells.len() - self.tints.len()) * size_of::<Rgba>()
    }

    pub(super) fn cells_mut(&mut self) -> &mut [Placed] {
        if let Saved::Unchanged = self.saved {
            self.saved = Saved::Cells(self.cells.clone());
        }
        Arc::make_mut(&mut self.cells).as_mut_slice()
    }

    pub(super) fn bytes(&self) -> usize {
        let saved = if let Saved::Cells(cells) = &self.saved { size_of_val(&cells[..]) } else { 0 };
        size_of_val(&self.cells[..])
            + size_of_val(&self.tints[..])
            + saved
            + self.pile.as_ref().map_or(0, |pile| pile.bytes())
    }
}
