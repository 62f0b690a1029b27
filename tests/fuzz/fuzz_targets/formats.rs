//! Gives the input to every parser of a file format that the project wrote.

#![no_main]

use engine::project::{Config, Files, GamePath, Layout, Project, Volume, old_lua, package, plist, tabs};
use engine::storage::Store;
use engine::{aseprite, recording, text, tiles};
use sconce::engine;

/// Every file that a map refers to is the input too.
struct OneFile<'a>(&'a str);

impl tiles::Files for OneFile<'_> {
    fn text(&mut self, _: &str) -> Result<String, String> {
        Ok(self.0.into())
    }

    fn beside(&mut self, _: &str) -> Vec<String> {
        ["input.tiled-project", "map-1-2.tmx"].map(String::from).into()
    }

    fn image(&mut self, _: &tiles::Picture) -> Result<[u32; 2], String> {
        Ok([64, 64])
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = (text::decode_lines(bytes), text::lua_source(bytes));
    let text = text::lossy_lines(bytes);
    let _ = Config::parse("game.toml", &text);
    let _ = recording::Recording::parse("input", &text);
    let _ = aseprite::parse(&text, None);
    if aseprite::size_of_document(bytes).is_ok_and(|[width, height]| width * height < 1 << 16)
        && let Ok(document) = aseprite::Document::parse(bytes)
        && let Ok(mut painter) = aseprite::Painter::new(&document, None)
    {
        let _ = (0..document.frames.len().min(8)).try_for_each(|frame| painter.frame(frame).map(drop));
    }
    for name in ["input.tmx", "input.world", "input.ldtk"] {
        let files = &mut OneFile(&text);
        if let Ok(map) = tiles::MapFile::open(name, files).and_then(|file| file.load(0, files)) {
            map.paint(0..map.layers.len(), tiles::Rect::new(0.0, 0.0, 64.0, 64.0), 0.0, drop);
        }
    }
    let _ = plist::parse(bytes);

    let lines = |source: &[u8]| source.iter().filter(|byte| **byte == b'\n').count();
    assert_eq!(lines(&old_lua::modernise(bytes)), lines(bytes));
    tabs::split(bytes);
    if let Ok(path) = GamePath::parse(&text) {
        assert!(path.relative().split('/').all(|name| name != ".."));
    }

    // A save is parsed only once its checksum is right.
    let body = [b"sconce save 1\n", bytes, b"\n"].concat();
    let save = [body.as_slice(), format!("checksum {:08x}\n", crc32fast::hash(&body)).as_bytes()].concat();
    let store = Store::in_memory([("local.sav".into(), save), ("global.sav".into(), bytes.into())].into());

    // So is a shipped game's data.
    let data = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, data).unwrap();
    let _ = package::Opened::open(file.path()).map(package::Opened::into_project);

    let source = Volume::memory([("Info.plist".into(), bytes.to_vec().into()), ("Main.lua".into(), Vec::new().into())]);
    let files = Files::new(Project::new("input", Layout::Tabs, source).unwrap(), store);
    tabs::load_order(&files);
    tabs::order_problem(&files);
});
