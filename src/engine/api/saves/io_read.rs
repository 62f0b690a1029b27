//! The formats of `file:read`.

use mlua::Value;

use crate::engine::api::Call;
use crate::engine::script::{Fault, Result};

/// Lua's own limit on a numeral that is read from a file.
const MAX_NUMERAL: usize = 200;

#[derive(Clone, Copy)]
pub enum Format {
    Count(usize),
    All,
    LineWithEnd,
    /// In text mode a file with Windows line ends reads the same on every system.
    Line {
        drops_return: bool,
    },
    Number,
}

impl Format {
    /// The format in this argument.
    pub fn of(call: &Call, position: usize, is_binary: bool) -> Result<Format> {
        let format = if call.is_number(position) {
            let count = call.integer(position)?;
            (count >= 0).then(|| Format::Count(count.try_into().unwrap_or(usize::MAX)))
        } else {
            match call.opt_string(position)?.unwrap_or("l".into()).trim_start_matches('*').bytes().next() {
                Some(b'a') => Some(Format::All),
                Some(b'L') => Some(Format::LineWithEnd),
                Some(b'l') => Some(Format::Line { drops_return: !is_binary }),
                Some(b'n') => Some(Format::Number),
                _ => None,
            }
        };
        format.ok_or_else(|| Fault::argument(position, "invalid format"))
    }
}

/// Takes from the front of `rest` what `format` asks for. Nil if it is not there.
pub fn read(call: &Call, format: Format, rest: &mut &[u8]) -> Result<Value> {
    let string = |bytes: &[u8]| Ok(Value::String(call.lua.create_string(bytes)?));
    match format {
        Format::All => string(take(rest, usize::MAX)),
        _ if rest.is_empty() => Ok(Value::Nil),
        Format::Count(count) => string(take(rest, count)),
        Format::LineWithEnd => string(take_line(rest)),
        Format::Line { drops_return } => {
            let line = take_line(rest);
            string(line.strip_suffix(b"\r\n").filter(|_| drops_return).or(line.strip_suffix(b"\n")).unwrap_or(line))
        }
        Format::Number => {
            let numeral = string(take_numeral(rest))?;
            call.runtime.call(call.runtime.builtins()?.raw_get::<Value>("tonumber")?, numeral)
        }
    }
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> &'a [u8] {
    rest.split_off(..count.min(rest.len())).unwrap_or_default()
}

fn take_line<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    take(rest, rest.iter().position(|&byte| byte == b'\n').map_or(usize::MAX, |end| end + 1))
}

/// The longest prefix that has the shape of a number, after any white space. One that is too long gives nothing.
fn take_numeral<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    *rest = rest.trim_ascii_start();
    let text = &rest[..rest.len().min(MAX_NUMERAL + 1)];
    let after = |start: usize, set: &[u8], most: usize| {
        start + text[start..].iter().take(most).take_while(|byte| set.contains(byte)).count()
    };
    const DECIMAL: &[u8] = b"0123456789";
    let mut end = after(0, b"+-", 1);
    let (digits, exponent) = if matches!(text[end..], [b'0', b'x' | b'X', ..]) {
        end += 2;
        (&b"0123456789abcdefABCDEF"[..], b"pP")
    } else {
        (DECIMAL, b"eE")
    };
    end = after(after(after(end, digits, usize::MAX), b".", 1), digits, usize::MAX);
    if text[..end].iter().any(|byte| digits.contains(byte)) && after(end, exponent, 1) > end {
        end = after(after(end + 1, b"+-", 1), DECIMAL, usize::MAX);
    }
    let numeral = take(rest, end.min(MAX_NUMERAL));
    if end > MAX_NUMERAL { &[] } else { numeral }
}
