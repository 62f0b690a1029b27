//! The formats of `file:read`.

use mlua::Value;

use crate::script::{Call, Fault, Result};

/// Lua's own limit on a numeral that is read from a file.
const MAX_NUMERAL: usize = 200;

/// Takes from the front of `rest` what the format in this argument asks for. Nil if it is not there.
pub fn read(call: &Call, position: usize, rest: &mut &[u8]) -> Result<Value> {
    let string = |bytes: &[u8]| Ok(Value::String(call.lua.create_string(bytes)?));
    if call.is_number(position) {
        let count =
            usize::try_from(call.integer(position)?).map_err(|_| Fault::argument(position, "invalid format"))?;
        return if rest.is_empty() { Ok(Value::Nil) } else { string(take(rest, count)) };
    }
    let format = call.opt_string(position)?.unwrap_or("l".into());
    match format.trim_start_matches('*').bytes().next() {
        Some(b'a') => string(take(rest, usize::MAX)),
        Some(b'l' | b'L') if rest.is_empty() => Ok(Value::Nil),
        Some(b'L') => string(take_line(rest)),
        Some(b'l') => {
            // A file with Windows line ends reads the same on every system.
            let line = take_line(rest);
            string(line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line))
        }
        Some(b'n') => {
            let numeral = string(take_numeral(rest))?;
            call.runtime.call(call.runtime.builtins().raw_get::<Value>("tonumber")?, numeral)
        }
        _ => Err(Fault::argument(position, "invalid format")),
    }
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> &'a [u8] {
    rest.split_off(..count.min(rest.len())).unwrap_or_default()
}

fn take_line<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    take(rest, rest.iter().position(|&byte| byte == b'\n').map_or(usize::MAX, |end| end + 1))
}

/// The longest prefix that has the shape of a number, after any white space.
fn take_numeral<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    *rest = rest.trim_ascii_start();
    let text = &rest[..rest.len().min(MAX_NUMERAL)];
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
    end = after(after(after(end, digits, MAX_NUMERAL), b".", 1), digits, MAX_NUMERAL);
    if end > 0 && after(end, exponent, 1) > end {
        end = after(after(end + 1, b"+-", 1), DECIMAL, MAX_NUMERAL);
    }
    take(rest, end)
}
