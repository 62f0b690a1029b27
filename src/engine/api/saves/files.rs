//! Whole files: `readText`, `saveText`, `saveImage`, `os.remove` and `os.rename`.

use mlua::{IntoLuaMulti, MultiValue};

use crate::engine::api::assets;
use crate::engine::api::graphics::{self, Bitmap};
use crate::engine::api::{Api, Call};
use crate::engine::project::{FileError, Files, GamePath};
use crate::engine::script::Result;
use crate::engine::text::{self, NotText};

pub fn install(api: &Api) -> Result<()> {
    api.function("readText", |call| {
        let decode = |bytes: &[u8]| text::decode_lines(bytes).map(String::into_bytes);
        let text = read_text(&call.runtime.files, &locate(call, "txt")?, decode)?;
        Ok(text.map(|text| call.lua.create_string(text)).transpose()?)
    })?;
    api.function("saveText", |call| {
        let text = if call.is_nil(2) { None } else { Some(call.bytes(2)?.into_owned()) };
        save(&call.runtime.files, &locate(call, "txt")?, text)
    })?;
    api.function("saveImage", save_image)?;
    api.function("os.remove", |call| {
        outcome(call, plain_path(call, 1)?.and_then(|path| remove(&call.runtime.files, &path)))
    })?;
    api.function("os.rename", |call| {
        let (from, to) = (plain_path(call, 1)?, plain_path(call, 2)?);
        outcome(call, from.and_then(|from| rename(&call.runtime.files, &from, &to?)))
    })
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

/// What the game saved, exactly; or else one of its own files, decoded.
pub fn read_text(
    files: &Files,
    path: &GamePath,
    decode: fn(&[u8]) -> Result<Vec<u8>, NotText>,
) -> Result<Option<Vec<u8>>> {
    if let Some(bytes) = files.written(path) {
        return Ok(Some(bytes));
    }
    match files.read(path) {
        Ok(bytes) => Ok(Some(decode(&bytes).map_err(|cause| FileError::NotText(path.clone(), cause))?)),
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
pub fn plain_path(call: &Call, position: usize) -> Result<Result<GamePath, Failure>> {
    match call.as_bytes(position) {
        Some(bytes) => Ok(GamePath::parse(&String::from_utf8_lossy(bytes)).map_err(Failure::from)),
        None => assets::named_path(call, position).map(Ok),
    }
}

/// What `io` and `os` give after nil: a message and an error number. Scripts look for the C library's.
pub struct Failure(pub String, pub i32);

impl Failure {
    pub fn no_such_file() -> Failure {
        Failure("No such file or directory".into(), 2)
    }

    pub fn about(self, path: &GamePath) -> Failure {
        Failure(format!("{path}: {}", self.0), self.1)
    }
}

/// Whatever else stops a game has the number for "Permission denied".
impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Failure(message, 13)
    }
}

/// Lua's convention: the result, or nil, a message and a number.
pub fn outcome(call: &Call, result: Result<impl IntoLuaMulti, Failure>) -> Result<MultiValue> {
    Ok(match result {
        Ok(result) => result.into_lua_multi(call.lua),
        Err(Failure(message, number)) => (mlua::Nil, message, number).into_lua_multi(call.lua),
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

fn remove(files: &Files, path: &GamePath) -> Result<bool, Failure> {
    check_saved(files, path).map_err(|failure| failure.about(path))?;
    files.remove(path);
    Ok(true)
}

fn rename(files: &Files, from: &GamePath, to: &GamePath) -> Result<bool, Failure> {
    check_saved(files, from)?;
    if from != to {
        files.rename(from, to).map_err(|cause| Failure::from(cause).about(to))?;
    }
    Ok(true)
}

fn check_saved(files: &Files, path: &GamePath) -> Result<(), Failure> {
    if files.saved().has(path) {
        Ok(())
    } else if files.is_file(path) || files.is_folder(path) {
        Err(String::from("only a file that the game saved can be changed").into())
    } else {
        Err(Failure::no_such_file())
    }
}
