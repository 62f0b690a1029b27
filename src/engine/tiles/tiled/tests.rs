//! Damaged and oversized files, from memory. What sound files mean is tested from Lua, on files that Tiled wrote.

use std::io::Write;

use base64::Engine;

use super::*;

const TILESET: &str =
    r#"<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="t.png"/></tileset>"#;

struct OneFile<'a>(&'a str);

impl Files for OneFile<'_> {
    fn text(&mut self, path: &str) -> Result<String, String> {
        if path == "maps/a.tmx" { Ok(self.0.to_owned()) } else { Err(format!("{path} does not exist")) }
    }

    fn beside(&mut self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn image(&mut self, picture: &Picture) -> Result<[u32; 2], String> {
        match picture {
            Picture::File(path, _) if path != "maps/t.png" => Err(format!("{path} does not exist")),
            _ => Ok([16, 16]),
        }
    }
}

fn map_of(body: &str) -> String {
    format!(r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">{TILESET}{body}</map>"#)
}

fn layer_of(attributes: &str, data: &str) -> String {
    map_of(&format!(r#"<layer name="ground" width="2" height="2"><data {attributes}>{data}</data></layer>"#))
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = load("maps/a.tmx", &mut OneFile(text)).expect_err("the map loaded");
    assert!(error.starts_with("maps/a.tmx: ") && error.contains(cause), "{error}");
}

#[test]
fn an_error_names_the_file_and_the_cause() {
    let csv = r#"encoding="csv""#;
    assert_refused("", "neither XML nor valid JSON: EOF");
    assert_refused("hello", "neither XML nor valid JSON");
    assert_refused("<map", "the XML is damaged");
    assert_refused("{\"layers\": [", "valid JSON: EOF while parsing a list at line 1");
    assert_refused("{\"frames\": []}", "not a Tiled map: missing field `layers`");
    assert_refused(TILESET, "not a Tiled map: it holds <tileset>");
    assert_refused(&map_of("").replace("orthogonal", "round"), "the orientation \"round\"");
    assert_refused(&map_of("\n<layer opacity=\"NaN\"/>"), "line 2: opacity must be a number");
    assert_refused(&map_of("").replace("t.png", "../gone.png"), "tileset \"t\": gone.png does not exist");
    assert_refused(&map_of(r#"<tileset firstgid="9" source="b.tsx"/>"#), "its tileset: maps/b.tsx does not exist");
    assert_refused(&map_of(r#"<objectgroup><object id="4" template="b.tx"/></objectgroup>"#), "object 4: its template");
    assert_refused(&map_of(r#"<objectgroup><object id="4" gid="5"/></objectgroup>"#), "tile 5 is in no tileset");
    assert_refused(&layer_of(csv, "1,2,3"), "layer \"ground\": it has 3 cells where its size needs 4");
    assert_refused(&layer_of(csv, "1,2,x,4"), "\"x\" is not a tile number");
    assert_refused(&layer_of(csv, "1,2,3,5"), "tile 5 at 1, 1 is in no tileset");
    assert_refused(&layer_of(r#"encoding="base64""#, "!!"), "its base64 is damaged");
    for compression in ["zlib", "gzip", "zstd"] {
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        assert_refused(&layer_of(&attributes, "AAAAAAAAAAAAAAAA"), &format!("its {compression} data is damaged"));
    }
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let mut zeros = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zeros.write_all(&vec![0; 1 << 22]).unwrap();
    let bomb = base64::engine::general_purpose::STANDARD.encode(zeros.finish().unwrap());
    assert_refused(&layer_of(r#"encoding="base64" compression="zlib""#, &bomb), "more than the 4 cells");

    assert_refused(&map_of("").replace("\"2\"", "\"60000\""), "got 60000 by 60000");
    assert_refused(&map_of("").replace("firstgid=\"1\"", "firstgid=\"200000000\""), "numbered from 1 to 1048576");
    assert_refused(&map_of(&"<group/>".repeat(2000)), "at most 1024 layers");
    assert_refused(&map_of(&("<group>".repeat(50_000) + &"</group>".repeat(50_000))), "nested more than");
    assert_refused(&"{\"layers\":[".repeat(50_000), "recursion limit");
    let wordy = format!(r#"<tile id="0" type="{}"/></tileset>"#, "x".repeat(1 << 20));
    let heirs = map_of(&format!("<objectgroup>{}</objectgroup>", r#"<object gid="1"/>"#.repeat(100)));
    assert_refused(&heirs.replace("</tileset>", &wordy), "may take at most 64 MB");
    let chunk = |x: i32| format!(r#"<chunk x="{x}" y="0" width="1" height="1">1</chunk>"#);
    let far_apart = layer_of(r#"encoding="csv""#, &(chunk(i32::MIN) + &chunk(i32::MAX)));
    assert_refused(&far_apart.replace("<map ", "<map infinite=\"1\" "), "the size must be from 1 to 65536");
}

#[test]
fn no_number_in_a_map_makes_the_loader_or_the_painter_panic() {
    let body = r#"<tileset firstgid="5" tilewidth="4" tileheight="4" margin="1" spacing="1"><tileoffset x="1" y="1"/>
        <image source="t.png"/><tile id="1"><animation><frame tileid="2" duration="9"/></animation></tile>
        <tile id="20" x="1" y="1" width="3" height="3"><image source="t.png"/></tile></tileset>
        <layer x="0" width="2" height="2" offsetx="1" opacity="1" parallaxx="1"><data encoding="csv">1,6,25,0</data></layer>
        <imagelayer repeatx="1" offsety="1"><image source="t.png"/></imagelayer>
        <objectgroup><object gid="6" x="1" y="1" width="1" height="1" rotation="1"/></objectgroup>"#;
    let (mut loaded, mut refused) = (0, 0);
    for orientation in ["orthogonal", "isometric", "staggered", "hexagonal"] {
        let sound = map_of(body).replace("\"orthogonal\"", &format!("\"{orientation}\" hexsidelength=\"2\""));
        let parts: Vec<&str> = sound.split('"').collect();
        for index in (0..parts.len()).filter(|&index| parts[index].parse::<u32>().is_ok()) {
            for odd in ["0", "1", "-1", "0.5", "2147483647", "4294967295", "-9223372036854775808", "1e308"] {
                let mut parts = parts.clone();
                parts[index] = odd;
                match load("maps/a.tmx", &mut OneFile(&parts.join("\""))) {
                    Ok((mut map, _)) => {
                        map.parallax_view = Some([5.0, 5.0]);
                        map.paint(
                            0..map.layers.len(),
                            crate::engine::tiles::Rect::new(0.0, 0.0, 64.0, 64.0),
                            1.0,
                            drop,
                        );
                        loaded += 1;
                    }
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} loaded and {refused} were refused");
}

#[test]
fn references_are_relative_to_the_file_that_makes_them() {
    assert_eq!(resolve("maps/a.tmx", "./b.tsx"), "maps/b.tsx");
    assert_eq!(resolve("maps/a.tmx", "..\\art\\b.png"), "art/b.png");
    assert_eq!(resolve("a.tmx", "../../b.png"), "../../b.png");
    assert_eq!(resolve("maps/a.tmx", "C:\\art\\b.png"), "C:/art/b.png");
}
