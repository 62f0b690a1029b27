//! Damaged and oversized projects and worlds, from memory. What sound ones mean is tested from Lua.

use crate::engine::tiles::{Files, Map, MapFile, Picture, Rect};

const PROJECT: &str = r##"{ "defaultGridSize": 8,
    "defs": {
        "layers": [{ "uid": 1, "parallaxFactorX": 0.5, "tilePivotX": 0, "intGridValues": [{ "value": 1, "color": "#102030" }] }],
        "entities": [{ "uid": 2, "pivotX": 0, "tileRenderMode": "NineSlice", "nineSliceBorders": [1, 1, 1, 1] }],
        "tilesets": [{ "uid": 3, "identifier": "t", "relPath": "t.png", "pxWid": 16, "pxHei": 16, "tileGridSize": 8,
            "spacing": 0, "padding": 0, "enumTags": [{ "enumValueId": "Solid", "tileIds": [1] }] }] },
    "levels": [{ "identifier": "One", "worldX": 0, "worldDepth": 0, "pxWid": 16, "pxHei": 8, "bgRelPath": "t.png",
        "bgPos": "Repeat", "bgPivotX": 0, "layerInstances": [
        { "__identifier": "things", "__type": "Entities", "__gridSize": 8, "layerDefUid": 1, "entityInstances": [
            { "__identifier": "Box", "defUid": 2, "px": [1, 1], "width": 9, "height": 9,
              "__tile": { "tilesetUid": 3, "x": 1, "y": 1, "w": 3, "h": 3 } }] },
        { "__identifier": "decor", "__type": "Tiles", "__gridSize": 4, "layerDefUid": 1, "__tilesetDefUid": 3,
          "__pxTotalOffsetY": 1, "gridTiles": [{ "px": [1, 0], "src": [8, 0], "f": 1, "a": 1 }] },
        { "__identifier": "ground", "__type": "IntGrid", "__gridSize": 8, "layerDefUid": 1, "__pxTotalOffsetX": 1,
          "intGridCsv": [1, 0] }] }] }"##;

struct OneFile<'a>(&'a str, &'a str);

impl Files for OneFile<'_> {
    fn text(&mut self, path: &str) -> Result<String, String> {
        if path == self.0 { Ok(self.1.to_owned()) } else { Err(format!("{path} does not exist")) }
    }

    fn beside(&mut self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn image(&mut self, picture: &Picture) -> Result<[u32; 2], String> {
        match picture {
            Picture::File(path, _) if path != "t.png" => Err(format!("{path} does not exist")),
            _ => Ok([16, 16]),
        }
    }
}

fn load(path: &str, text: &str) -> Result<Map, String> {
    let files = &mut OneFile(path, text);
    MapFile::open(path, files)?.load(0, files)
}

#[track_caller]
fn assert_refused(path: &str, text: &str, cause: &str) {
    let error = load(path, text).expect_err("the level loaded");
    assert!(error.starts_with(path) && error.contains(cause), "{error}");
}

#[track_caller]
fn assert_edit_refused(old: &str, new: &str, cause: &str) {
    assert_refused("a.ldtk", &PROJECT.replace(old, new), cause);
}

#[test]
fn an_error_names_the_file_and_the_cause() {
    assert_refused("a.ldtk", &PROJECT[..90], "it is not valid JSON: EOF");
    assert_refused("a.ldtk", "{}", "this is not an LDtk project");
    assert_refused("a.ldtk", r#"{ "defs": { "layers": [] } }"#, "it has no levels");
    assert_edit_refused(
        "[1, 0] }]",
        "[1] }]",
        "level \"One\": layer \"ground\": it has 1 cells where its size needs 2",
    );
    assert_edit_refused("\"relPath\": \"t.png\"", "\"relPath\": \"u.png\"", "tileset \"t\": u.png does not exist");
    assert_edit_refused(
        "\"layerInstances\"",
        "\"externalRelPath\": \"a/One.ldtkl\", \"x\"",
        "a/One.ldtkl does not exist",
    );
    assert_edit_refused("\"defUid\": 2", "\"defUid\": 9", "entity \"Box\": the project does not define it");
    assert_edit_refused("#102030", "red", "\"red\" is not a colour");

    assert_refused("a.world", "{}", "it has no levels");
    assert_refused("a.world", r#"{ "maps": [{ "fileName": "b.tmx" }] }"#, "b.tmx does not exist");
    assert_refused("a.world", r#"{ "patterns": [{ "regexp": "(\\d+)" }] }"#, "it must capture two numbers");
    assert_refused("a.world", r#"{ "patterns": [{ "regexp": "((" }] }"#, "the pattern \"((\"");
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    assert_edit_refused("\"pxWid\": 16, \"pxHei\": 8", "\"pxWid\": 400000, \"pxHei\": 400000", "got 50000 by 50000");
    assert_edit_refused("\"pxWid\": 16, \"pxHei\": 16", "\"pxWid\": 1e7, \"pxHei\": 1e7", "at most 1048576 tiles");
    assert_edit_refused("\"width\": 9, \"height\": 9", "\"width\": 9999, \"height\": 9999", "may repeat at most");
    assert_edit_refused("\"value\": 1", "\"value\": 4000000000", "must be from 0 to 4095");
    assert_edit_refused("\"levels\": [", &format!("\"levels\": [{}", "{},".repeat(5000)), "at most 4096 levels");
    assert_edit_refused("Instances\": [", &format!("Instances\": [{}", "{},".repeat(200)), "at most 128 layers");
    assert_refused("a.ldtk", &"{\"worlds\":[".repeat(50_000), "recursion limit");
    assert_refused("a.world", r#"{ "patterns": [{ "regexp": "(a{999}){999}(b)" }] }"#, "size limit");
}

#[test]
fn no_number_in_a_project_makes_anything_panic() {
    let (mut loaded, mut refused) = (0, 0);
    let parts: Vec<&str> = PROJECT.split_inclusive([' ', ',', '[', ']']).collect();
    for (index, part) in parts.iter().enumerate().filter(|(_, part)| part.starts_with(|c: char| c.is_ascii_digit())) {
        for odd in ["0", "1", "-1", "0.5", "300", "2147483647", "-2147483648", "4294967295", "1e308", "null"] {
            let text = [&parts[..index].concat(), odd, &part[part.len() - 1..], &parts[index + 1..].concat()].concat();
            let Ok(mut map) = load("a.ldtk", &text) else {
                refused += 1;
                continue;
            };
            let (layers, view) = (0..map.layers.len(), Rect::new(-9.0, -9.0, 64.0, 64.0));
            map.parallax_view = Some([5.0, 5.0]);
            map.paint(layers.clone(), view, 1.0, |stamp| assert!(stamp.source.x + stamp.source.width <= 16));
            map.each_solid(layers.clone(), true, view, drop);
            map.terrain(layers, false).slide(Rect::new(-5.0, -5.0, 2.0, 2.0), [50.0, 20.0]);
            loaded += 1;
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} loaded and {refused} were refused");
}
