//! Lua's `io`, on the game's own files and its save folder.

use std::borrow::Cow;
use std::cell::Cell;

use mlua::{MultiValue, Value};

use super::files::{Failure, outcome, plain_path};
use super::io_read::{self, Format};
use crate::engine::api::carry::{Carrier, Carry, Digest};
use crate::engine::api::{Api, Call, Held, Runtime, World};
use crate::engine::project::{Access, OpenFile};
use crate::engine::script::{Fault, Object, Part, Result};

#[derive(Clone)]
pub struct File {
    /// `None` once it is closed.
    stream: Cell<Option<Stream>>,
    is_binary: bool,
    buffering: Cell<Buffering>,
    reserved: Cell<usize>,
}

#[derive(Clone, Copy)]
enum Stream {
    /// Has nothing to read.
    Input,
    /// Prints what it is given.
    Output,
    File(OpenFile),
}

#[derive(Clone, Copy)]
enum Buffering {
    None,
    Line,
    Full,
}

impl Part<World> for File {
    fn bytes(&self) -> usize {
        self.reserved.get()
    }
}

impl Object<World> for File {
    const NAME: &'static str = "file";

    fn unwound(&self, runtime: &Runtime) {
        if let Some(Stream::File(open)) = self.stream.get() {
            runtime.files.saved_mut().abandon(open);
        }
    }

    fn dropped(&self, runtime: &Runtime) {
        self.release(runtime);
    }
}

impl Carry for File {
    fn describe(&self, digest: &mut Digest) {
        digest.add(self.is_binary);
    }

    fn relink(&mut self, _: &mut Carrier) -> Result<()> {
        if matches!(self.stream.get(), Some(Stream::File(_))) { Err("an open file".into()) } else { Ok(()) }
    }
}

pub fn install(api: &Api) -> Result<()> {
    let methods = api
        .class::<File>()?
        .method("read", read)
        .method("write", |call, file| write(call, file).inspect_err(|_| file.unwound(call.runtime)))
        .method("seek", seek)
        .method("flush", |call, file| outcome(call, file.stream()?.flush(call)))
        .method("setvbuf", |call, file| {
            file.stream()?;
            file.buffering.set(match &*call.string(2)? {
                "no" => Buffering::None,
                "line" => Buffering::Line,
                "full" => Buffering::Full,
                other => return Err(Fault::argument(2, format!("invalid option '{other}'"))),
            });
            Ok(true)
        })
        .method("close", |call, file| {
            let flushed = match file.stream()? {
                stream @ Stream::File(_) => stream.flush(call),
                _ => Err(String::from("cannot close standard file").into()),
            };
            file.release(call.runtime);
            outcome(call, flushed)
        })
        .method("__close", |call, file| {
            // After an error, argument 2, the file has been abandoned as the error passed.
            let flushed = file.stream.get().filter(|_| call.is_nil(2)).map(|stream| stream.flush(call));
            file.release(call.runtime);
            Ok(flushed.transpose().map_err(|failure| failure.0)?)
        })
        .method("__tostring", |call, file| {
            Ok(match file.stream() {
                Ok(Stream::File(open)) => format!("file ({})", call.runtime.files.saved().name(open)),
                Ok(_) => "file (standard)".into(),
                Err(_) => "file (closed)".into(),
            })
        })
        .finish()?;

    api.function("io.open", open)?;
    api.function("io.type", |call| {
        Ok(call.as_object::<File>(1).map(|file| if file.stream().is_ok() { "file" } else { "closed file" }))
    })?;
    for (name, stream) in [("io.stdin", Stream::Input), ("io.stdout", Stream::Output), ("io.stderr", Stream::Output)] {
        api.value(name, api.runtime.userdata(File::new(stream, false))?)?;
    }
    api.script("io.lua", include_str!("io.lua"), methods)?;
    Ok(())
}

impl File {
    fn new(stream: Stream, is_binary: bool) -> File {
        File { stream: Some(stream).into(), is_binary, buffering: Buffering::Full.into(), reserved: 0.into() }
    }

    fn stream(&self) -> Result<Stream> {
        self.stream.get().ok_or_else(|| Fault::plain("attempt to use a closed file"))
    }

    /// A standard stream stays open.
    fn release(&self, runtime: &Runtime) {
        if let Some(Stream::File(open)) = self.stream.get() {
            self.stream.set(None);
            runtime.files.saved_mut().close(open);
            runtime.freed(self.reserved.take());
        }
    }

    /// Reserves the memory that the handle may now hold.
    fn pay(&self, runtime: &Runtime, open: OpenFile) -> Result<()> {
        let bytes = runtime.files.saved().weight(open);
        if bytes > self.reserved.get() {
            runtime.reserve(bytes - self.reserved.get())?;
            self.reserved.set(bytes);
        }
        Ok(())
    }
}

impl Stream {
    fn flush(self, call: &Call) -> Result<bool, Failure> {
        if let Stream::File(open) = self {
            let mut saved = call.runtime.files.saved_mut();
            saved.flush(open).map_err(|cause| format!("{}: {cause}", saved.name(open)))?;
        }
        Ok(true)
    }
}

fn wrong_direction(call: &Call) -> Result<MultiValue> {
    outcome(call, Err::<(), _>(Failure("Bad file descriptor".into(), 9)))
}

fn open(call: &Call) -> Result<MultiValue> {
    let mode = call.opt_string(2)?.unwrap_or("r".into());
    let access = match mode.replace('b', "").as_bytes() {
        [letter @ (b'r' | b'w' | b'a'), plus @ ..] if matches!(plus, b"" | b"+") => Access {
            read: *letter == b'r' || !plus.is_empty(),
            write: *letter != b'r' || !plus.is_empty(),
            append: *letter == b'a',
            truncate: *letter == b'w',
        },
        _ => return Err(Fault::argument(2, "invalid mode")),
    };
    let opened = plain_path(call, 1)?.and_then(|path| {
        let opened = call.runtime.files.open(&path, access).map_err(Failure::from);
        opened.and_then(|open| open.ok_or_else(Failure::no_such_file)).map_err(|failure| failure.about(&path))
    });
    let open = match opened {
        Ok(open) => open,
        Err(failure) => return outcome(call, Err::<(), _>(failure)),
    };
    // If there is no memory for the handle, the file must be as it was.
    let file = call.runtime.add(File::new(Stream::Input, mode.contains('b')));
    let made = file.and_then(|file| {
        let value = file.pay(call.runtime, open).and_then(|()| file.to_lua())?;
        file.stream.set(Some(Stream::File(open)));
        Ok(MultiValue::from_iter([value]))
    });
    made.inspect_err(|_| {
        let mut saved = call.runtime.files.saved_mut();
        saved.abandon(open);
        saved.close(open);
    })
}

fn read(call: &Call, file: &Held<File>) -> Result<MultiValue> {
    let open = match file.stream()? {
        Stream::Input => None,
        Stream::File(open) if open.access.read => Some(open),
        _ => return wrong_direction(call),
    };
    let mut results = MultiValue::new();
    for position in 2..=call.count().max(2) {
        let format = Format::of(call, position, file.is_binary)?;
        let (bytes, start) =
            open.map(|open| call.runtime.files.saved_mut().look(open)).transpose()?.unwrap_or_default();
        let mut rest = usize::try_from(start).ok().and_then(|start| bytes.get(start..)).unwrap_or_default();
        let available = rest.len();
        let value = io_read::read(call, format, &mut rest);
        open.inspect(|open| call.runtime.files.saved_mut().advance(*open, available - rest.len()));
        results.push_back(value?);
        if results.back().is_some_and(Value::is_nil) {
            break;
        }
    }
    Ok(results)
}

fn write(call: &Call, file: &Held<File>) -> Result<MultiValue> {
    let open = match file.stream()? {
        Stream::Output => None,
        Stream::File(open) if open.access.write => Some(open),
        _ => return wrong_direction(call),
    };
    for position in 2..=call.count() {
        let text = text_at(call, position)?;
        let Some(open) = open else {
            call.runtime.print(&text);
            continue;
        };
        call.runtime.files.saved_mut().write(open, &text)?;
        file.pay(call.runtime, open)?;
        let due = match file.buffering.get() {
            Buffering::None => true,
            Buffering::Line => text.contains(&b'\n'),
            Buffering::Full => false,
        };
        if due {
            call.runtime.files.saved_mut().flush(open)?;
        }
    }
    Ok(MultiValue::from_iter([call.value(1)]))
}

/// Lua's `write` gives a whole float no `.0`, though `tostring` does.
fn text_at<'a>(call: &Call<'a>, position: usize) -> Result<Cow<'a, [u8]>> {
    let text = call.bytes(position)?;
    let whole = text.strip_suffix(b".0").filter(|_| call.is_number(position)).map(<[u8]>::to_vec);
    Ok(whole.map_or(text, Cow::Owned))
}

fn seek(call: &Call, file: &Held<File>) -> Result<MultiValue> {
    let base: fn(u64, u64) -> u64 = match call.opt_string(2)?.as_deref() {
        Some("set") => |_, _| 0,
        Some("cur") | None => |position, _| position,
        Some("end") => |_, length| length,
        Some(other) => return Err(Fault::argument(2, format!("invalid option '{other}'"))),
    };
    let offset = call.opt_integer(3)?.unwrap_or(0);
    let target =
        |position, length| base(position, length).checked_add_signed(offset).filter(|at| i64::try_from(*at).is_ok());
    let moved = match file.stream()? {
        Stream::File(open) => call.runtime.files.saved_mut().seek(open, target)?,
        _ => target(0, 0),
    };
    outcome(call, moved.ok_or_else(|| Failure("Invalid argument".into(), 22)))
}
