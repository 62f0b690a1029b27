//! Gives a game's folder what VS Code needs to debug it.

use std::fs;
use std::path::{Path, PathBuf};

/// Where VS Code looks for a workspace's own extensions. A dot-folder is neither watched nor shipped.
const FOLDER: &str = ".vscode/extensions/sconce";
const FILES: [(&str, &str); 2] =
    [("package.json", include_str!("vscode/package.json")), ("extension.js", include_str!("vscode/extension.js"))];

/// Writes the extension, and a `launch.json` unless there is one. Gives the extension's folder.
pub fn install_extension(game: &Path) -> Result<PathBuf, String> {
    let (folder, launch) = (game.join(FOLDER), game.join(".vscode/launch.json"));
    let settings = launch.symlink_metadata().is_err().then_some((launch, include_str!("vscode/launch.json")));
    for (file, text) in FILES.map(|(name, text)| (folder.join(name), text)).into_iter().chain(settings) {
        let written = fs::create_dir_all(&folder).and_then(|()| fs::write(&file, text));
        written.map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    }
    Ok(folder)
}
