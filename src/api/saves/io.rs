//! Lua's `io`, on the game's own files and its save folder.
//!
//! An open file is held whole in memory. Its changes are saved in one piece when it is closed or
//! flushed, or when the frame ends, so a crash never leaves half of a frame's writing on the disk.

use std::cell::{RefCell, RefMut};
use std::mem;
use std::rc::Rc;

use mlua::{IntoLuaMulti, MultiValue, Value};

use super::files::{NO_SUCH_FILE, outcome, plain_path};
use super::io_read;
use crate::project::{GamePath, Root};
use crate::script::{Api, Call, Charge, Fault, Handle, Hook, Object, Result, Runtime};
use crate::storage::MAX_FILE_BYTES;

/// `None` once it is closed.
struct File(RefCell<Option<Open>>);

impl Object for File {
    const NAME: &'static str = "file";
}

#[derive(Default)]
struct Open {
    /// `None` for a standard stream, which prints what it is given and has nothing to read.
    path: Option<GamePath>,
    bytes: Vec<u8>,
    position: usize,
    mode: Mode,
    unsaved: bool,
    charge: Option<Charge>,
}

#[derive(Clone, Copy, Default)]
struct Mode {
    read: bool,
    write: bool,
    append: bool,
    truncate: bool,
}

/// The files that have been changed in this frame.
#[derive(Default)]
struct Unsaved(Vec<Rc<File>>);

pub fn install(api: &Api) -> Result<()> {
    api.state(Unsaved::default());
    api.on(Hook::FrameEnd, |runtime| {
        let files = mem::take(&mut runtime.state::<Unsaved>().0);
        for file in files {
            if let Some(Err(problem)) = file.0.borrow_mut().as_mut().map(|open| open.save(runtime)) {
                runtime.warn(&format!("cannot save {problem}"));
            }
        }
        Ok(())
    });

    let methods = api
        .class::<File>()?
        .method("read", read)
        .method("write", write)
        .method("seek", seek)
        .method("flush", |call, file| match file.open()?.save(call.runtime) {
            Ok(()) => Ok(MultiValue::from_iter([call.value(1)])),
            failure => outcome(call, failure),
        })
        .method("setvbuf", |_, file| file.open().map(|_| true))
        .method("close", |call, file| {
            drop(file.open()?);
            outcome(call, file.close(call.runtime))
        })
        .method("__close", |call, file| Ok(file.close(call.runtime)?))
        .method("__tostring", |_, file| {
            let name = |open: &Open| open.path.as_ref().map_or("standard".into(), GamePath::to_string);
            Ok(format!("file ({})", file.open().map_or("closed".into(), |open| name(&open))))
        })
        .finish()?;

    api.function("io.open", open)?;
    api.function("io.type", |call| {
        Ok(call.as_object::<File>(1).map(|file| if file.open().is_ok() { "file" } else { "closed file" }))
    })?;
    for (name, read) in [("io.stdin", true), ("io.stdout", false), ("io.stderr", false)] {
        let stream = Open { mode: Mode { read, write: !read, ..Mode::default() }, ..Open::default() };
        api.value(name, Handle::new(File(RefCell::new(Some(stream)))))?;
    }
    api.script("io.lua", include_str!("io.lua"), methods)?;
    Ok(())
}

impl File {
    fn open(&self) -> Result<RefMut<'_, Open>> {
        // A finaliser can run in the middle of one of the file's own methods.
        let state = self.0.try_borrow_mut().map_err(|_| Fault::plain("the file is in use"))?;
        RefMut::filter_map(state, Option::as_mut).map_err(|_| Fault::plain("attempt to use a closed file"))
    }

    fn close(&self, runtime: &Runtime) -> Result<(), String> {
        let mut state = self.0.try_borrow_mut().map_err(|_| "the file is in use")?;
        state.take_if(|open| open.path.is_some()).map_or(Ok(()), |mut open| open.save(runtime))
    }
}

impl Open {
    fn save(&mut self, runtime: &Runtime) -> Result<(), String> {
        match &self.path {
            Some(path) if mem::take(&mut self.unsaved) => {
                runtime.files.write(path, self.bytes.clone()).map_err(|cause| format!("{path}: {cause}"))
            }
            _ => Ok(()),
        }
    }

    fn write(&mut self, runtime: &Runtime, text: &[u8]) -> Result<()> {
        let start = if self.mode.append { self.bytes.len() } else { self.position };
        let end = start.saturating_add(text.len());
        if end > MAX_FILE_BYTES {
            return Err(format!("a saved file may hold at most {} MB", MAX_FILE_BYTES >> 20).into());
        }
        if end > self.bytes.capacity() {
            let capacity = end.next_power_of_two();
            self.charge = Some(runtime.charge(capacity)?);
            self.bytes.reserve_exact(capacity - self.bytes.len());
        }
        self.bytes.resize(self.bytes.len().max(end), 0);
        self.bytes[start..end].copy_from_slice(text);
        self.position = end;
        Ok(())
    }
}

fn open(call: &Call) -> Result<MultiValue> {
    let mode = match call.opt_string(2)?.unwrap_or("r".into()).replace('b', "").as_bytes() {
        [letter @ (b'r' | b'w' | b'a'), plus @ ..] if matches!(plus, b"" | b"+") => Mode {
            read: *letter == b'r' || !plus.is_empty(),
            write: *letter != b'r' || !plus.is_empty(),
            append: *letter == b'a',
            truncate: *letter == b'w',
        },
        _ => return Err(Fault::argument(2, "invalid mode")),
    };
    let (path, bytes) = match plain_path(call, 1)?.and_then(|path| load(call.runtime, &path, mode).map(|it| (path, it)))
    {
        Ok(loaded) => loaded,
        Err(message) => return outcome(call, Err(message)),
    };
    let charge = Some(call.runtime.charge(bytes.capacity())?);
    let position = if mode.append && !mode.read { bytes.len() } else { 0 };
    let open = Open { path: Some(path), bytes, position, mode, unsaved: mode.truncate, charge };
    let file = Handle::new(File(RefCell::new(Some(open))));
    if mode.truncate {
        note_unsaved(call, &file.0);
    }
    Ok(file.into_lua_multi(call.lua)?)
}

/// What a file holds as it is opened. A new one is made at once, which also checks its name.
fn load(runtime: &Runtime, path: &GamePath, mode: Mode) -> Result<Vec<u8>, String> {
    let files = &runtime.files;
    if mode.write && !matches!(path.root(), Root::Project | Root::Documents) {
        return Err(format!("{path}: a game writes only its own files"));
    }
    match files.read(path) {
        Ok(_) if mode.truncate => Ok(Vec::new()),
        Ok(bytes) => Ok(bytes),
        Err(error) if !error.is_missing() => Err(error.to_string()),
        Err(_) if mode.truncate || mode.append => {
            files.write(path, Vec::new()).map(|()| Vec::new()).map_err(|cause| format!("{path}: {cause}"))
        }
        Err(_) => Err(format!("{path}: {NO_SUCH_FILE}")),
    }
}

fn note_unsaved(call: &Call, file: &Rc<File>) {
    let mut unsaved = call.state::<Unsaved>();
    // One frame may write and close any number of files.
    unsaved.0.retain(|file| file.0.try_borrow().map_or(true, |open| open.as_ref().is_some_and(|open| open.unsaved)));
    if !unsaved.0.iter().any(|other| Rc::ptr_eq(other, file)) {
        unsaved.0.push(Rc::clone(file));
    }
}

fn read(call: &Call, file: &Rc<File>) -> Result<MultiValue> {
    let mut open = file.open()?;
    if !open.mode.read {
        return outcome(call, Err("the file is not open for reading".into()));
    }
    let mut results = MultiValue::new();
    for position in 2..=call.count().max(2) {
        let mut rest = open.bytes.get(open.position..).unwrap_or_default();
        let available = rest.len();
        let value = io_read::read(call, position, &mut rest)?;
        let used = available - rest.len();
        open.position += used;
        results.push_back(value);
        if results.back().is_some_and(Value::is_nil) {
            break;
        }
    }
    Ok(results)
}

fn write(call: &Call, file: &Rc<File>) -> Result<MultiValue> {
    let mut open = file.open()?;
    if !open.mode.write {
        return outcome(call, Err("the file is not open for writing".into()));
    }
    if open.path.is_some() && !mem::replace(&mut open.unsaved, true) {
        note_unsaved(call, file);
    }
    for position in 2..=call.count() {
        let text = call.bytes(position)?;
        if open.path.is_some() {
            open.write(call.runtime, &text)?;
        } else {
            call.runtime.print(&text);
        }
    }
    Ok(MultiValue::from_iter([call.value(1)]))
}

fn seek(call: &Call, file: &Rc<File>) -> Result<MultiValue> {
    let mut open = file.open()?;
    let base = match call.opt_string(2)?.as_deref() {
        Some("set") => 0,
        Some("cur") | None => open.position,
        Some("end") => open.bytes.len(),
        Some(other) => return Err(Fault::argument(2, format!("invalid option '{other}'"))),
    };
    let target = (base as i64).checked_add(call.opt_integer(3)?.unwrap_or(0));
    let Some(position) = target.and_then(|target| usize::try_from(target).ok()) else {
        return outcome(call, Err("Invalid argument".into()));
    };
    open.position = position;
    Ok(position.into_lua_multi(call.lua)?)
}
