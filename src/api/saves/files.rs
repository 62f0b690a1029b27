//! Whole files: `readText`, `saveText`, `saveImage`, `os.remove` and `os.rename`.

use mlua::{IntoLuaMulti, MultiValue};

use crate::api::assets;
use crate::api::graphics::{self, Bitmap};
use crate::project::{Files, GamePath, text};
use crate::script::{Api, Call, Result};

pub fn install(api: &Api) -> Result<()> {
    api.function("readText", |call| {
        let text = read_text(&call.runtime.files, &locate(call, "txt")?)?;
        Ok(text.map(|text| call.lua.create_string(text)).transpose()?)
    })?;
    api.function("saveText", |call| {
        let text = if call.is_nil(2) { None } else { Some(call.bytes(2)?.into_owned()) };
        save(&call.runtime.files, &locate(call, "txt")?, text)
    })?;
    api.function("saveImage", save_image)?;
    api.function("os.remove", |call| outcome(call, remove(call)?))?;
    api.function("os.rename", |call| outcome(call, rename(call)?))
}

/// Encoding takes longer than a frame, so it is left to the thread that writes the saves.
fn save_image(call: &Call) -> Result<()> {
    let image = if call.is_nil(2) { None } else { Some(call.object::<Bitmap>(2)?.image()) };
    let (files, path) = (&call.runtime.files, locate(call, "png")?);
    let Some(image) = image else {
        files.remove(&path);
        return graphics::image_file_changed(call.runtime, &path).map(drop);
    };
    let saved = image.clone();
    let written = files.write_later(&path, image.most_png_bytes(), move || saved.to_png());
    written.map_err(|cause| format!("cannot save '{path}': {cause}"))?;
    graphics::image_file_saved(call.runtime, &path, image)
}

/// What the game saved, exactly; or else one of its own files, as UTF-8 with plain line ends.
pub fn read_text(files: &Files, path: &GamePath) -> Result<Option<Vec<u8>>> {
    if let Some(bytes) = files.written(path) {
        return Ok(Some(bytes));
    }
    match files.read(path) {
        Ok(bytes) => Ok(Some(text::decode_lines(&bytes).into_bytes())),
        Err(error) if error.is_missing() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Writes a file, or with no bytes deletes it.
pub fn save(files: &Files, path: &GamePath, bytes: Option<Vec<u8>>) -> Result<()> {
    match bytes {
        Some(bytes) => files.write(path, bytes).map_err(|cause| format!("cannot save '{path}': {cause}"))?,
        None => files.remove(path),
    }
    Ok(())
}

/// The path in an argument of `io` or `os`, for which a path that is not allowed is a failure and not an error.
pub fn plain_path(call: &Call, position: usize) -> Result<Result<GamePath, String>> {
    match call.as_bytes(position) {
        Some(bytes) => Ok(GamePath::parse(&String::from_utf8_lossy(bytes))),
        None => assets::named_path(call, position).map(Ok),
    }
}

/// Lua's convention: true, or nil and a message.
pub fn outcome(call: &Call, result: Result<(), String>) -> Result<MultiValue> {
    Ok(match result {
        Ok(()) => true.into_lua_multi(call.lua),
        Err(message) => (mlua::Nil, message).into_lua_multi(call.lua),
    }?)
}

/// The file in argument 1. Codea's `"Documents:Name"` form leaves the extension out.
fn locate(call: &Call, extension: &str) -> Result<GamePath> {
    let path = assets::path_argument(call, 1, &[extension])?;
    let is_bare = path.extension().is_empty() && !path.name().is_empty() && !call.runtime.files.is_file(&path);
    let is_old_form = call.as_bytes(1).is_some_and(|name| name.contains(&b':'));
    let needs_extension = is_bare && (is_old_form || extension == "png");
    Ok(if needs_extension { path.parent().child(&format!("{}.{extension}", path.name())) } else { path })
}

fn remove(call: &Call) -> Result<Result<(), String>> {
    let files = &call.runtime.files;
    Ok(plain_path(call, 1)?.and_then(|path| saved_bytes(files, &path).map(|_| files.remove(&path))))
}

fn rename(call: &Call) -> Result<Result<(), String>> {
    let files = &call.runtime.files;
    let (from, to) = (plain_path(call, 1)?, plain_path(call, 2)?);
    Ok(from.and_then(|from| {
        let (bytes, to) = (saved_bytes(files, &from)?, to?);
        if from != to {
            files.write(&to, bytes).map_err(|cause| format!("{to}: {cause}"))?;
            files.remove(&from);
        }
        Ok(())
    }))
}

fn saved_bytes(files: &Files, path: &GamePath) -> Result<Vec<u8>, String> {
    files.written(path).ok_or_else(|| {
        let cause = if files.is_file(path) { "only a file that the game saved can be changed" } else { NO_SUCH_FILE };
        format!("{path}: {cause}")
    })
}

/// The C library's words, which scripts look for.
pub const NO_SUCH_FILE: &str = "No such file or directory";
