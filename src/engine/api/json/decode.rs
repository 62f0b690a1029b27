//! Reads JSON straight into Lua values.
//!
//! Like dkjson, which games rely on, it starts anywhere in a text, stops after one value, passes
//! bytes that are not UTF-8 through, and allows comments and stray or missing commas.

use mlua::{Lua, Table, Value};

use super::MAX_DEPTH;
use crate::engine::api::Call;
use crate::engine::script::Result;

/// Takes the text, a position, null's stand-in, and the metatables of objects and arrays.
pub fn decode(call: &Call) -> Result<(Value, usize, Option<String>)> {
    let text = call.bytes(1)?;
    let start = call.opt_integer(2)?.unwrap_or(1).clamp(1, text.len() as i64 + 1) as usize;
    let mut reader = Reader {
        lua: call.lua,
        text: &text,
        at: start - 1,
        null: call.value(3),
        object_metatable: call.opt_table(4)?,
        array_metatable: call.opt_table(5)?,
    };
    match reader.value(0) {
        Ok(value) => Ok((value, reader.at + 1, None)),
        Err(Failure::Syntax(message)) => Ok((Value::Nil, reader.at + 1, Some(message))),
        Err(Failure::Lua(error)) => Err(error.into()),
    }
}

enum Failure {
    Syntax(String),
    Lua(mlua::Error),
}

impl From<mlua::Error> for Failure {
    fn from(error: mlua::Error) -> Failure {
        Failure::Lua(error)
    }
}

struct Reader<'a> {
    lua: &'a Lua,
    text: &'a [u8],
    at: usize,
    null: Value,
    object_metatable: Option<Table>,
    array_metatable: Option<Table>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn accept(&mut self, token: &[u8]) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    /// Steps over white space, comments and byte-order marks.
    fn skip_blanks(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_ascii_start().len();
            let end: &[u8] = match self.rest() {
                [b'/', b'/', ..] => b"\n",
                [b'/', b'*', ..] => b"*/",
                _ if self.accept("\u{feff}".as_bytes()) => continue,
                _ => return,
            };
            let length = self.rest()[2..].windows(end.len()).position(|window| window == end);
            self.at = length.map_or(self.text.len(), |length| self.at + 2 + length + end.len());
        }
    }

    fn fail(&self, problem: &str, at: usize) -> Failure {
        let before = &self.text[..at];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count() + 1;
        Failure::Syntax(format!("{problem} at line {line}, column {column}"))
    }

    fn value(&mut self, depth: usize) -> Result<Value, Failure> {
        self.skip_blanks();
        match self.rest().first() {
            None => Err(Failure::Syntax("no valid JSON value (reached the end)".into())),
            Some(b'{' | b'[') if depth >= MAX_DEPTH => {
                Err(self.fail(&format!("nested more than {MAX_DEPTH} deep"), self.at))
            }
            Some(b'{') => self.table("object", b"}", depth + 1),
            Some(b'[') => self.table("array", b"]", depth + 1),
            Some(b'"') => self.string(),
            _ if self.accept(b"true") => Ok(Value::Boolean(true)),
            _ if self.accept(b"false") => Ok(Value::Boolean(false)),
            _ if self.accept(b"null") => Ok(self.null.clone()),
            _ => self.number().ok_or_else(|| self.fail("no valid JSON value", self.at)),
        }
    }

    fn table(&mut self, kind: &str, close: &[u8], depth: usize) -> Result<Value, Failure> {
        let (start, is_object) = (self.at, kind == "object");
        self.at += 1;
        let table = self.lua.create_table()?;
        for index in 1_i64.. {
            self.skip_blanks();
            if self.accept(close) {
                break;
            } else if self.rest().is_empty() {
                return Err(self.fail(&format!("unterminated {kind}"), start));
            }
            let key = if is_object { self.key(depth)? } else { Value::Integer(index) };
            table.raw_set(key, self.value(depth)?)?;
            self.skip_blanks();
            self.accept(b",");
        }
        table.set_metatable(if is_object { self.object_metatable.clone() } else { self.array_metatable.clone() })?;
        Ok(Value::Table(table))
    }

    fn key(&mut self, depth: usize) -> Result<Value, Failure> {
        let start = self.at;
        let key = self.value(depth)?;
        self.skip_blanks();
        match key {
            Value::String(_) | Value::Integer(_) if self.accept(b":") => Ok(key),
            Value::String(_) | Value::Integer(_) => Err(self.fail("expected ':' after the key", self.at)),
            _ => Err(self.fail("a key must be a string", start)),
        }
    }

    fn number(&mut self) -> Option<Value> {
        let length = self.rest().iter().take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
        let digits = str::from_utf8(&self.rest()[..length]).ok()?;
        let number = digits.parse().map(Value::Integer).or_else(|_| digits.parse().map(Value::Number)).ok()?;
        self.at += length;
        Some(number)
    }

    fn string(&mut self) -> Result<Value, Failure> {
        let start = self.at;
        self.at += 1;
        let mut bytes = Vec::new();
        loop {
            let plain = self.rest().iter().take_while(|byte| !matches!(byte, b'"' | b'\\')).count();
            bytes.extend_from_slice(&self.rest()[..plain]);
            self.at += plain;
            if self.accept(b"\"") {
                return Ok(Value::String(self.lua.create_string(bytes)?));
            } else if let Some(character) = self.unicode_escape() {
                bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            } else if let &[_, escaped, ..] = self.rest() {
                self.at += 2;
                bytes.push(match escaped {
                    b'b' => 8,
                    b'f' => 12,
                    b'n' => b'\n',
                    b'r' => b'\r',
                    b't' => b'\t',
                    other => other,
                });
            } else {
                self.at = self.text.len();
                return Err(self.fail("unterminated string", start));
            }
        }
    }

    /// A `\uXXXX`, or a surrogate pair of them. Half of a pair becomes the replacement character.
    fn unicode_escape(&mut self) -> Option<char> {
        let unit = |escape: &[u8]| {
            let digits = escape.strip_prefix(b"\\u")?.get(..4)?;
            digits.iter().try_fold(0_u16, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)? as u16))
        };
        let units = [unit(self.rest())?].into_iter().chain(unit(&self.rest()[6..]));
        let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at += 6 * character.len_utf16();
        Some(character)
    }
}
