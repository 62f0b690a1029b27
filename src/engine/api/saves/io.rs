//! Lua's `io`, on the game's own files and its save folder.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{MultiValue, Value};

use super::files::{Failure, outcome, plain_path};
use super::io_read::{self, Format};
use crate::engine::project::{Access, OpenFile};
use crate::engine::script::{Api, Call, Charge, Fault, Handle, Object, Result};

struct File {
    /// `None` once it is closed.
    stream: RefCell<Option<Stream>>,
    is_binary: bool,
    buffering: Cell<Buffering>,
    /// With the number of bytes paid for.
    charge: RefCell<Option<(usize, Charge)>>,
}

#[derive(Clone)]
enum Stream {
    /// Has nothing to read.
    Input,
    /// Prints what it is given.
    Output,
    File(Rc<OpenFile>),
}

#[derive(Clone, Copy)]
enum Buffering {
    None,
    Line,
    Full,
}

impl Object for File {
    const NAME: &'static str = "file";

    fn unwound(&self) {
        if let Ok(Stream::File(open)) = self.stream() {
            open.abandon();
        }
    }
}

pub fn install(api: &Api) -> Result<()> {
    let methods = api
        .class::<File>()?
        .method("read", read)
        .method("write", |call, file| write(call, file).inspect_err(|_| file.unwound()))
        .method("seek", seek)
        .method("flush", |call, file| outcome(call, file.stream()?.flush()))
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
            let stream = file.stream()?;
            file.release();
            outcome(call, stream.flush())
        })
        .method("__close", |call, file| {
            // After an error, argument 2, the file has been abandoned as the error passed.
            let stream = file.stream().ok().filter(|_| call.is_nil(2));
            file.release();
            Ok(stream.map(|stream| stream.flush()).transpose().map_err(|failure| failure.0)?)
        })
        .method("__tostring", |_, file| {
            Ok(match file.stream() {
                Ok(Stream::File(open)) => format!("file ({})", open.name()),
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
        api.value(name, Handle::new(File::new(stream, false)))?;
    }
    api.script("io.lua", include_str!("io.lua"), methods)?;
    Ok(())
}

impl File {
    fn new(stream: Stream, is_binary: bool) -> File {
        File { stream: Some(stream).into(), is_binary, buffering: Buffering::Full.into(), charge: None.into() }
    }

    fn stream(&self) -> Result<Stream> {
        self.stream.borrow().clone().ok_or_else(|| Fault::plain("attempt to use a closed file"))
    }

    /// A standard stream stays open.
    fn release(&self) {
        self.stream.borrow_mut().take_if(|stream| matches!(stream, Stream::File(_)));
        self.charge.take();
    }

    fn pay(&self, call: &Call, bytes: usize) -> Result<()> {
        if bytes > self.charge.borrow().as_ref().map_or(0, |(paid, _)| *paid) {
            self.charge.take();
            self.charge.replace(Some((bytes, call.runtime.charge(bytes)?)));
        }
        Ok(())
    }
}

impl Stream {
    fn flush(&self) -> Result<bool, Failure> {
        if let Stream::File(open) = self {
            open.flush().map_err(|cause| format!("{}: {cause}", open.name()))?;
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
    let weight = opened.as_ref().map_or(0, |open| open.weight());
    let file = opened.map(|open| File::new(Stream::File(open), mode.contains('b')));
    file.iter().try_for_each(|file| file.pay(call, weight).inspect_err(|_| file.unwound()))?;
    outcome(call, file.map(Handle::new))
}

fn read(call: &Call, file: &Rc<File>) -> Result<MultiValue> {
    let open = match file.stream()? {
        Stream::Input => None,
        Stream::File(open) if open.access.read => Some(open),
        _ => return wrong_direction(call),
    };
    let mut results = MultiValue::new();
    for position in 2..=call.count().max(2) {
        let format = Format::of(call, position, file.is_binary)?;
        let take = |rest: &mut &[u8]| io_read::read(call, format, rest);
        results.push_back(open.as_ref().map_or_else(|| Ok(take(&mut &[][..])), |open| open.read(take))??);
        if results.back().is_some_and(Value::is_nil) {
            break;
        }
    }
    Ok(results)
}

fn write(call: &Call, file: &Rc<File>) -> Result<MultiValue> {
    let open = match file.stream()? {
        Stream::Output => None,
        Stream::File(open) if open.access.write => Some(open),
        _ => return wrong_direction(call),
    };
    for position in 2..=call.count() {
        let text = text_at(call, position)?;
        let Some(open) = &open else {
            call.runtime.print(&text);
            continue;
        };
        open.write(&text)?;
        file.pay(call, open.weight())?;
        let due = match file.buffering.get() {
            Buffering::None => true,
            Buffering::Line => text.contains(&b'\n'),
            Buffering::Full => false,
        };
        if due {
            open.flush()?;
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

fn seek(call: &Call, file: &Rc<File>) -> Result<MultiValue> {
    let base: fn(usize, usize) -> usize = match call.opt_string(2)?.as_deref() {
        Some("set") => |_, _| 0,
        Some("cur") | None => |position, _| position,
        Some("end") => |_, length| length,
        Some(other) => return Err(Fault::argument(2, format!("invalid option '{other}'"))),
    };
    let offset = isize::try_from(call.opt_integer(3)?.unwrap_or(0)).ok();
    let target =
        |position, length| base(position, length).checked_add_signed(offset?).filter(|at| i64::try_from(*at).is_ok());
    let moved = match file.stream()? {
        Stream::File(open) => open.seek(target)?,
        _ => target(0, 0),
    };
    outcome(call, moved.ok_or_else(|| Failure("Invalid argument".into(), 22)))
}
