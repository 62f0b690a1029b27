//! Builds a map and its layers from a document.

use super::extent::{Extent, each_tile};
use super::tilesets::solidity_of;
use super::{Loader, color, document};
use crate::engine::tiles::layer::{Origin, Saved, Settings};
use crate::engine::tiles::{Content, Map, Placed, Shape, Solidity, WHITE};

impl Loader<'_> {
    pub(super) fn map(&mut self, document: &document::Map, path: &str) -> Result<(Map, [f64; 2]), String> {
        let extent = Extent::of(document)?;
        let mut map = Map::new(extent.layout.clone(), self.tiles(&document.tilesets, path)?);
        map.extent = extent.picture;
        map.class = document.class.clone();
        map.properties = self.properties(&map.class, &[(&document.properties, path)])?;
        map.background = document.backgroundcolor.as_deref().map(color).transpose()?;
        let [right, down] = [document.parallaxoriginx, document.parallaxoriginy].map(Option::unwrap_or_default);
        map.parallax_origin = [extent.screen_origin[0] + right, extent.screen_origin[1] - down];
        let mut builder = Builder { loader: self, map, extent, path, infinite: document.infinite };
        builder.layers(&document.layers, None)?;
        Ok((builder.map, builder.extent.screen_origin))
    }
}

struct Builder<'a, 'files> {
    loader: &'a mut Loader<'files>,
    map: Map,
    extent: Extent,
    path: &'a str,
    infinite: bool,
}

impl Builder<'_, '_> {
    fn layers(&mut self, layers: &[document::Layer], parent: Option<usize>) -> Result<(), String> {
        for layer in layers {
            self.layer(layer, parent).map_err(|cause| format!("layer \"{}\": {cause}", layer.name))?;
            if layer.kind == "group" {
                self.layers(&layer.layers, Some(self.map.layers.len() - 1))?;
            }
        }
        Ok(())
    }

    fn layer(&mut self, source: &document::Layer, parent: Option<usize>) -> Result<(), String> {
        let content = match source.kind.as_str() {
            "tilelayer" => self.tiles(source)?,
            "objectgroup" => self.objects(source)?,
            "imagelayer" => self.image(source)?,
            "group" => Content::Group,
            other => return Err(format!("\"{other}\" is not a type of layer")),
        };
        let layer = self.map.push_layer(&source.name, content, Origin::File(source.id))?;
        layer.class = source.class.clone();
        layer.properties = self.loader.properties(&source.class, &[(&source.properties, self.path)])?;
        layer.parent = parent;
        layer.parallax = [source.parallaxx, source.parallaxy].map(|factor| factor.unwrap_or(1.0));
        layer.settings = Settings {
            visible: source.visible.unwrap_or(true),
            opacity: source.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            tint: source.tintcolor.as_deref().map_or(Ok(WHITE), color)?,
            offset: [source.offsetx, 0.0 - source.offsety],
            solid: solidity_of(&layer.properties) == Some(Solidity::Solid),
        };
        layer.saved = layer.settings;
        Ok(())
    }

    fn tiles(&mut self, layer: &document::Layer) -> Result<Content, String> {
        let mut grid = self.map.new_grid()?;
        each_tile(layer, (!self.infinite).then_some(self.map.layout.size), |place, gid| {
            let placed = Placed(gid);
            if placed.tile() != 0 && self.map.tiles.get(placed.tile()).is_none() {
                return Err(format!("tile {} at {}, {} is in no tileset", placed.tile(), place[0], place[1]));
            }
            if let Some(cell) = self.extent.cell(place) {
                grid.set(cell, placed);
            }
            Ok(())
        })?;
        grid.saved = Saved::Unchanged;
        Ok(Content::Tiles(grid))
    }

    fn objects(&mut self, layer: &document::Layer) -> Result<Content, String> {
        for object in &layer.objects {
            let brought = self.loader.bring_tileset(object, &mut self.map.tiles, self.path);
            brought.map_err(|cause| format!("object {}: {cause}", object.id))?;
        }
        let read = |object| self.loader.object(object, &self.extent.space, &self.map.tiles, self.path);
        let objects: Vec<_> = layer.objects.iter().map(read).collect::<Result<_, _>>()?;
        let mut drawn: Vec<usize> =
            (0..objects.len()).filter(|&i| matches!(objects[i].shape, Shape::Tile(_))).collect();
        if layer.draworder != "index" {
            drawn.sort_by(|&a, &b| layer.objects[a].y.total_cmp(&layer.objects[b].y));
        }
        Ok(Content::Objects { objects, drawn })
    }

    fn image(&mut self, layer: &document::Layer) -> Result<Content, String> {
        let load = || self.loader.image(self.path, &layer.image, layer.transparentcolor.as_deref());
        let source = (!layer.image.is_empty()).then(load).transpose()?;
        // Before layers had offsets, an image layer had a position in pixels.
        let [left, top] = [self.extent.screen_origin[0] + layer.x, self.extent.screen_origin[1] - layer.y];
        let corner = [left, top - source.map_or(0.0, |source| source.size()[1])];
        Ok(Content::Image { source, corner, repeat: [layer.repeatx, layer.repeaty] })
    }
}
