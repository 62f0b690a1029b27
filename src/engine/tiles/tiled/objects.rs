//! Reads objects and their templates, and turns Tiled's several kinds of position into boxes with y up.

use std::rc::Rc;

use super::{Loader, document, read, resolve};
use crate::engine::tiles::tileset::{MAX_TILE, MAX_TILESETS, Tiles};
use crate::engine::tiles::{Object, Placed, Rect, Shape, Turn};

/// Where the points that Tiled stores fall in the picture.
pub struct Space {
    /// Where (0, 0) falls.
    pub origin: [f64; 2],
    /// On an isometric map, points lie on the ground: how far right and down one unit along x goes.
    pub ground: Option<[f64; 2]>,
}

impl Space {
    pub fn upright(origin: [f64; 2]) -> Self {
        Self { origin, ground: None }
    }

    fn point(&self, x: f64, y: f64) -> [f64; 2] {
        let [right, down] = self.ground.map_or([x, y], |[right, down]| [(x - y) * right, (x + y) * down]);
        [self.origin[0] + right, self.origin[1] - down]
    }
}

impl Loader<'_> {
    pub(super) fn object(
        &mut self,
        own: &document::Object,
        space: &Space,
        tiles: &Tiles,
        path: &str,
    ) -> Result<Object, String> {
        let object =
            self.build_object(own, space, tiles, path).map_err(|cause| format!("object {}: {cause}", own.id))?;
        self.object_budget.spend(object.bytes()).map(|()| object)
    }

    fn build_object(
        &mut self,
        own: &document::Object,
        space: &Space,
        tiles: &Tiles,
        path: &str,
    ) -> Result<Object, String> {
        let template_path = own.template.as_ref().map(|reference| resolve(path, reference)).unwrap_or_default();
        let template = own.template.is_some().then(|| self.template(&template_path)).transpose()?;
        let blank = document::Object::default();
        let base = template.as_ref().map_or(&blank, |template| &template.object);

        let placed = match (own.gid, &template) {
            (Some(gid), _) => Placed(gid),
            (None, Some(template)) => self.template_tile(template, &template_path)?,
            (None, None) => Placed::default(),
        };
        let notes = tiles.notes(placed.tile());
        let classes = [&own.class, &own.kind, &base.class, &base.kind].into_iter().flatten();
        let class = classes.chain(notes.map(|notes| &notes.class)).find(|class| !class.is_empty());
        let of_tile = self.tile_properties.get(&placed.tile()).cloned().unwrap_or_default();
        let lists = [(&of_tile.0, of_tile.1.as_str()), (&base.properties, &template_path), (&own.properties, path)];
        let properties = self.properties(class.map_or("", String::as_str), &lists)?;

        let (shape, corners) = shape_of(own).or_else(|| shape_of(base)).unwrap_or((Shape::Rectangle, &[]));
        let mut object = Object {
            id: own.id,
            name: own.name.as_ref().or(base.name.as_ref()).cloned().unwrap_or_default(),
            class: class.cloned().unwrap_or_default(),
            shape: if placed.tile() == 0 { shape } else { Shape::Tile(placed) },
            bounds: Rect::default(),
            // Subtracting from zero never gives a negative zero, which a game would print as "-0.0".
            rotation: 0.0 - own.rotation.or(base.rotation).unwrap_or(0.0),
            points: Vec::new(),
            visible: own.visible.or(base.visible).unwrap_or(true),
            opacity: own.opacity.or(base.opacity).unwrap_or(1.0).clamp(0.0, 1.0),
            properties,
            entity: None,
        };
        let size = [own.width.or(base.width), own.height.or(base.height)].map(Option::unwrap_or_default);
        place(&mut object, [own.x, own.y], size, corners, space, tiles)?;
        Ok(object)
    }

    fn template(&mut self, path: &str) -> Result<Rc<document::Template>, String> {
        if !self.templates.contains_key(path) {
            let template = read(self.files, path, "template").map_err(|cause| format!("its template: {cause}"))?;
            self.templates.insert(path.to_owned(), Rc::new(template));
        }
        Ok(Rc::clone(&self.templates[path]))
    }

    /// Tiled lists a template's tileset in the map only if the map uses it too. Otherwise it comes after the others.
    pub(super) fn bring_tileset(
        &mut self,
        object: &document::Object,
        tiles: &mut Tiles,
        path: &str,
    ) -> Result<(), String> {
        let Some(reference) = object.template.as_ref().filter(|_| object.gid.is_none()) else { return Ok(()) };
        let path = resolve(path, reference);
        let template = self.template(&path)?;
        let Some(entry) = template.tileset.as_ref().filter(|_| template.object.gid.is_some()) else { return Ok(()) };
        let (file, first) = (file_of(entry, &path), tiles.highest() + 1);
        if self.tilesets.contains_key(&file) {
            return Ok(());
        }
        if self.tilesets.len() >= MAX_TILESETS {
            return Err(format!("a map may have at most {MAX_TILESETS} tilesets"));
        }
        self.tilesets.insert(file, first);
        self.add_tileset(tiles, entry, first..u32::MAX, &path).map_err(|cause| format!("{path}: {cause}"))
    }

    /// A template numbers its tile by its own list of tilesets; this gives the map's number for it.
    fn template_tile(&self, template: &document::Template, path: &str) -> Result<Placed, String> {
        let placed = Placed(template.object.gid.unwrap_or(0));
        let Some(tileset) = template.tileset.as_ref().filter(|_| placed.tile() != 0) else {
            return Ok(Placed::default());
        };
        let source = file_of(tileset, path);
        let first =
            self.tilesets.get(&source).ok_or_else(|| format!("{path} uses {source}, which the map does not"))?;
        let number = placed.tile().checked_sub(tileset.firstgid).map(|id| id.saturating_add(*first));
        let number = number.filter(|&number| number <= MAX_TILE);
        Ok(Placed::new(number.ok_or_else(|| format!("the tile of {path} is not in {source}"))?, placed.flips()))
    }
}

/// The file that holds a tileset which `path` lists.
fn file_of(entry: &document::Tileset, path: &str) -> String {
    entry.source.as_ref().map_or_else(|| path.to_owned(), |source| resolve(path, source))
}

/// The shape that an object states, with a polygon's or polyline's corners.
fn shape_of(object: &document::Object) -> Option<(Shape, &[document::Point])> {
    Some(match object {
        document::Object { polygon: Some(corners), .. } => (Shape::Polygon, corners),
        document::Object { polyline: Some(corners), .. } => (Shape::Polyline, corners),
        document::Object { text: Some(text), .. } => (Shape::Text(text.text.clone()), &[]),
        document::Object { ellipse: true, .. } => (Shape::Ellipse, &[]),
        document::Object { capsule: true, .. } => (Shape::Capsule, &[]),
        document::Object { point: true, .. } => (Shape::Point, &[]),
        _ => return None,
    })
}

/// Sets an object's bounds and points. Tiled turns every object about the position that it stores for it.
fn place(
    object: &mut Object,
    [x, y]: [f64; 2],
    [mut width, mut height]: [f64; 2],
    corners: &[document::Point],
    space: &Space,
    tiles: &Tiles,
) -> Result<(), String> {
    let pivot = space.point(x, y);
    let turn = Turn { pivot, degrees: object.rotation };
    let mut outline: Vec<[f64; 2]> = corners.iter().map(|corner| [corner.x, corner.y]).collect();
    let mut from_pivot = [0.0, -height];
    match object.shape {
        Shape::Tile(placed) => {
            let tile = tiles.get(placed.tile()).ok_or_else(|| format!("tile {} is in no tileset", placed.tile()))?;
            let (set, own_size) = (tiles.set_of(tile), tile.source.size());
            width = if width == 0.0 { own_size[0] } else { width };
            height = if height == 0.0 { own_size[1] } else { height };
            let anchor = set.anchor.unwrap_or(if space.ground.is_some() { [0.5, 0.0] } else { [0.0, 0.0] });
            let size = [width, height];
            from_pivot = [0, 1].map(|axis| set.offset[axis] * size[axis] / own_size[axis] - anchor[axis] * size[axis]);
            outline.clear();
        }
        Shape::Rectangle | Shape::Ellipse | Shape::Capsule if space.ground.is_some() => {
            outline = vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        }
        _ => {}
    }
    if outline.is_empty() {
        let [left, bottom] = turn.apply([pivot[0] + from_pivot[0], pivot[1] + from_pivot[1]]);
        object.bounds = Rect::new(left, bottom, width, height);
    } else {
        object.points = outline.iter().map(|[dx, dy]| turn.apply(space.point(x + dx, y + dy))).collect();
        object.bounds = Rect::around(&object.points);
        object.rotation = 0.0;
    }
    Ok(())
}
