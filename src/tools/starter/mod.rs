//! The game that `sconce new` makes: `template/`, and what an editor needs to know the API.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::engine::project::{Volume, usable_name};
use crate::engine::stubs;
use crate::tools::ship::identity;
use crate::tools::testing::api::busted;

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/tools/starter/template");

/// A dot-folder is neither watched nor shipped.
const STUBS: &str = ".sconce/api";

/// These are not in the template because `cargo package` leaves dot-files out.
const SETTINGS: [(&str, &str); 2] = [
    (
        ".luarc.json",
        r#"{
  "runtime.version": "Lua 5.4",
  "workspace.library": [".sconce/api"],
  "diagnostics.disable": ["lowercase-global"]
}
"#,
    ),
    (".gitignore", "/dist/\n/dist.zip\n/lcov.info\n*.actual.png\n*.diff.png\n"),
];

/// Makes the game in a folder that is new or empty.
pub fn create(folder: &Path) -> Result<(), String> {
    match fs::read_dir(folder).map(|mut entries| entries.next()) {
        Ok(None) => {}
        Ok(Some(_)) => {
            return Err(format!("{} is not empty: choose a new or empty folder", folder.display()));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(format!("cannot use {} as a folder: {error}", folder.display())),
    }
    let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
    let real = real.map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    // A usable name has no quote, backslash or line break, so it is safe inside a string of TOML or Lua.
    let name = usable_name(&real.file_name().unwrap_or_default().to_string_lossy());
    let id = identity::for_new_game();

    let write = |path: &str, bytes: &[u8]| {
        let file = folder.join(path);
        file.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&file, bytes))
            .map_err(|error| format!("cannot write {}: {error}", file.display()))
    };
    let template = Volume::embedded(&TEMPLATE);
    for path in template.walk(&|_, _| true) {
        let bytes = template.read(&path).expect("a file that is listed in memory can be read");
        match str::from_utf8(&bytes) {
            Ok(text) => {
                write(&path, (text.replace("{{name}}", &name) + if path == "game.toml" { &id } else { "" }).as_bytes())?
            }
            Err(_) => write(&path, &bytes)?,
        }
    }
    stubs::files()
        .chain([("busted.lua", busted::STUB)])
        .try_for_each(|(file, text)| write(&format!("{STUBS}/{file}"), text.as_bytes()))?;
    SETTINGS.iter().try_for_each(|(path, text)| write(path, text.as_bytes()))
}
