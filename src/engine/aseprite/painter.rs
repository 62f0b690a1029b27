//! Puts a document's layers together into frames, as Aseprite exports them.

use std::collections::BTreeMap;
use std::io::Read;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use flate2::bufread::ZlibDecoder;

use super::blend::{blend, times};
use super::cels::{Allowance, Brush, Tiles};
use super::document::{Document, Frame};
use super::{Rgba, no_such_layer};

/// The header's flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_BLENDED: u32 = 2;
/// A layer's flags.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

const MAX_DEPTH: usize = 64;
/// The most that tilesets may take, and again the pictures of groups within groups.
const MAX_BYTES: u64 = 1 << 28;

pub struct Painter<'a> {
    document: &'a Document<'a>,
    /// The layers that show, by the blended group that they are painted on.
    shown: BTreeMap<Option<usize>, Vec<usize>>,
    tilesets: BTreeMap<u32, Tiles>,
    /// The bytes of a pixel.
    depth: usize,
    work: Allowance,
}

impl<'a> Painter<'a> {
    /// Paints the visible layers, or `only` the layer or group of that name, even if it is hidden. The document's size
    /// must have been checked.
    pub fn new(document: &'a Document<'a>, only: Option<&str>) -> Result<Self, String> {
        let names = || document.layers.iter().map(|layer| layer.name);
        if let Some(wanted) = only.filter(|wanted| !names().any(|name| name == *wanted)) {
            return Err(no_such_layer(wanted, names()));
        }
        let depth = document.header.color_depth.pixel_size().unwrap_or(4);
        let mut painter =
            Painter { document, shown: BTreeMap::new(), tilesets: BTreeMap::new(), depth, work: Allowance::default() };
        painter.choose_layers(only)?;
        painter.unpack_tilesets()?;
        Ok(painter)
    }

    fn choose_layers(&mut self, only: Option<&str>) -> Result<(), String> {
        let [width, height] = self.document.size().map(u64::from);
        // For each group that the layer is in: whether it shows, and what its layers are painted on.
        let mut groups: Vec<(bool, Option<usize>)> = Vec::new();
        for (index, layer) in self.document.layers.iter().enumerate() {
            groups.truncate(layer.child_level.into());
            let (is_inside, target) = groups.last().copied().unwrap_or((only.is_none(), None));
            let shows = only == Some(layer.name) || is_inside && layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE;
            let is_group = layer.layer_type == LayerType::Group;
            let is_painted = shows && (!is_group || self.document.header.flags & GROUPS_ARE_BLENDED != 0);
            if is_painted {
                self.shown.entry(target).or_default().push(index);
            }
            if is_group {
                groups.push((shows, if is_painted { Some(index) } else { target }));
                if groups.len() > MAX_DEPTH || is_painted && groups.len() as u64 * width * height * 4 > MAX_BYTES {
                    return Err("its groups of layers are nested too deeply".into());
                }
            }
        }
        Ok(())
    }

    fn unpack_tilesets(&mut self) -> Result<(), String> {
        let mut total = 0u64;
        for set in &self.document.tilesets {
            let Some(packed) = &set.tiles else {
                return Err(format!("its tileset '{}' is in another file", set.name));
            };
            let tile = u64::from(set.width) * u64::from(set.height) * self.depth as u64;
            let length = tile.saturating_mul(set.number_of_tiles.into());
            total = total.saturating_add(length.max(tile));
            if total > MAX_BYTES {
                return Err(format!("its tilesets take more than {} MB", MAX_BYTES >> 20));
            }
            let mut bytes = Vec::new();
            let read = ZlibDecoder::new(packed.data).take(length).read_to_end(&mut bytes);
            if tile == 0 || !read.is_ok_and(|read| read as u64 == length) {
                return Err(format!("its tileset '{}' is damaged", set.name));
            }
            self.tilesets.insert(set.id, Tiles { size: [set.width, set.height].map(usize::from), bytes });
        }
        Ok(())
    }

    /// A frame's pixels, top row first.
    pub fn frame(&mut self, index: usize) -> Result<Vec<Rgba>, String> {
        self.group(None, &self.document.frames[index]).map_err(|cause| format!("frame {}: {cause}", index + 1))
    }

    fn group(&mut self, group: Option<usize>, frame: &Frame) -> Result<Vec<Rgba>, String> {
        let Document { header, layers, frames, .. } = self.document;
        let size = [header.width, header.height].map(usize::from);
        let mut order = self.shown.get(&group).cloned().unwrap_or_default();
        self.work.spend((size[0] * size[1] + 16 * order.len()) as u64)?;
        let is_background = |layer: &LayerChunk| layer.flags.bits() & BACKGROUND != 0;
        order.sort_by_cached_key(|&layer| {
            let z = cel_of(frame, layer).map_or(0, |cel| i64::from(cel.z_index));
            (!is_background(&layers[layer]), layer as i64 + z, z)
        });
        let mut canvas = vec![[0; 4]; size[0] * size[1]];
        for (index, layer) in order.into_iter().map(|index| (index, &layers[index])) {
            let opacity = if header.flags & LAYERS_HAVE_OPACITY != 0 { layer.opacity.into() } else { 255 };
            if layer.layer_type == LayerType::Group {
                for (below, above) in canvas.iter_mut().zip(self.group(Some(index), frame)?) {
                    *below = blend(layer.blend_mode, *below, above, opacity);
                }
                continue;
            }
            let Some(cel) = cel_of(frame, index) else { continue };
            let source = match cel.content {
                CelContent::LinkedCel { frame_position } => {
                    frames.get(usize::from(frame_position)).and_then(|other| cel_of(other, index))
                }
                _ => Some(cel),
            };
            let Some(source) = source else { continue };
            let is_background = is_background(layer);
            let mut brush = Brush {
                canvas: &mut canvas,
                size,
                origin: [cel.x, cel.y].map(i64::from),
                mode: if self.depth == 2 && needs_color(layer.blend_mode) {
                    BlendMode::Normal
                } else {
                    layer.blend_mode
                },
                opacity: times(cel.opacity.into(), if is_background { 255 } else { opacity }),
                depth: self.depth,
                palette: &frame.palette,
                clear: (!is_background).then_some(header.transparent_index),
            };
            let tiles = layer.tileset_index.and_then(|id| self.tilesets.get(&id));
            brush.paint(&source.content, tiles, &mut self.work)?;
        }
        Ok(canvas)
    }
}

fn cel_of<'a>(frame: &'a Frame, layer: usize) -> Option<&'a CelChunk<'a>> {
    frame.cels.binary_search_by_key(&layer, |cel| cel.layer_index.into()).ok().map(|place| &frame.cels[place])
}

fn needs_color(mode: BlendMode) -> bool {
    matches!(mode, BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity)
}
