//! Keeps the stubs honest: makes `docs/api.md` from them, runs their examples, and compares them with the engine.

mod agreement;
mod entries;
mod page;

use std::fs;
use std::path::Path;
use std::rc::Rc;

use self::entries::Stub;
use crate::engine::api::Runtime;
use crate::engine::game::lifecycle;
use crate::engine::project::{Layout, Project, Volume};
use crate::engine::script::{Mode, Settings};
use crate::tools::testing;

const UPDATE: &str = "SCONCE_UPDATE_DOCS";

/// The page's chapters, in order. A stub that is not listed comes after them.
const ORDER: [&str; 23] = [
    "game",
    "lua",
    "drawing",
    "images",
    "text",
    "input",
    "sound",
    "tilemap",
    "grid",
    "collision",
    "physics",
    "viewport",
    "animation",
    "tween",
    "values",
    "mesh",
    "shader",
    "noise",
    "saves",
    "json",
    "parameter",
    "testing",
    "legacy",
];

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Read from the folder, so that trying an edit needs no new build.
fn stubs() -> Vec<Stub> {
    let files = fs::read_dir(repository().join("src/engine/stubs")).unwrap().map(|entry| entry.unwrap().path());
    let mut stubs: Vec<Stub> = files
        .filter(|file| file.extension().is_some_and(|extension| extension == "lua"))
        .map(|file| Stub::parse(file.file_stem().unwrap().to_str().unwrap(), &fs::read_to_string(&file).unwrap()))
        .collect();
    stubs.sort_by_key(|stub| {
        (ORDER.iter().position(|name| *name == stub.name).unwrap_or(usize::MAX), stub.name.clone())
    });
    stubs
}

/// A game of one `main.lua` under `sconce test`, which has run none of its code.
fn game(source: &str) -> Rc<Runtime> {
    let files = Volume::memory([("main.lua".into(), source.as_bytes().to_vec().into())]);
    let project = Project::new("example", Layout::Modules, files).unwrap();
    let settings = Settings {
        mode: Mode::Test,
        seed: 1,
        date: 0,
        size: project.config.size,
        reloadable: false,
        is_rehearsal: false,
        as_shipped: false,
    };
    testing::bare_runtime(&project, settings, Default::default()).unwrap()
}

#[test]
fn the_page_is_up_to_date() {
    let (file, page) = (repository().join("docs/api.md"), page::write(&stubs()));
    if std::env::var_os(UPDATE).is_some() {
        fs::write(&file, &page).unwrap();
    }
    let committed = fs::read_to_string(file).unwrap().replace('\r', "");
    assert!(committed == page, "docs/api.md is stale: run `{UPDATE}=1 cargo test --lib reference`");
}

#[test]
fn every_example_runs() {
    // Long enough for the examples' tweens to finish and call back.
    const FRAMES: usize = 180;
    let (mut examples, mut failures) = (0, Vec::new());
    for stub in stubs() {
        for (entry, example) in
            stub.entries.iter().flat_map(|entry| entry.examples().map(move |example| (entry, example)))
        {
            examples += 1;
            let runtime = game(example);
            let result =
                lifecycle::start(&runtime).and_then(|()| (0..FRAMES).try_for_each(|_| lifecycle::frame(&runtime, &[])));
            failures.extend(result.err().map(|fault| format!("{}.lua, {}: {fault}", stub.name, entry.title())));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(examples, page::write(&stubs()).matches("```lua\n").count(), "every example on the page has run");
}

#[test]
fn the_stubs_and_the_engine_agree() {
    let differences = agreement::differences(&stubs(), &game(""));
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn a_difference_on_either_side_is_noticed() {
    let runtime = game(
        "rect, extra, input.down, input.extra, getmetatable(vec2()).len, getmetatable(image(1, 1)).extra = nil, 1, nil, 1, nil, print",
    );
    lifecycle::load(&runtime).unwrap();
    let differences = agreement::differences(&stubs(), &runtime);
    for name in ["rect", "input.down", "vec2.len"] {
        assert!(differences.contains(&format!("{name} is only in the stubs")), "{name}: {differences:?}");
    }
    for name in ["extra", "input.extra", "image.extra"] {
        assert!(differences.contains(&format!("{name} is only in the engine")), "{name}: {differences:?}");
    }
}
