//! Reads one `"key" = value` line of a `.sav` file.

use super::{MAX_DEPTH, Value};

pub fn entry(line: &str) -> Option<(Vec<u8>, Value)> {
    let mut parser = Parser { rest: line.as_bytes() };
    parser.expect("\"")?;
    let key = parser.string()?;
    parser.expect("=")?;
    let value = parser.value(0)?;
    parser.rest.is_empty().then_some((key, value))
}

struct Parser<'a> {
    rest: &'a [u8],
}

impl<'a> Parser<'a> {
    /// Steps over `token` if it comes next.
    fn accept(&mut self, token: &str) -> bool {
        self.expect(token).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.trim_ascii_start().strip_prefix(token.as_bytes())?;
        Some(())
    }

    /// A name or a number.
    fn word(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_ascii_start();
        let length = self.rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        str::from_utf8(self.rest.split_off(..length)?).ok()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if self.accept("\"") {
            return self.string().map(Value::String);
        }
        if self.accept("{") {
            return self.table(depth + 1);
        }
        match self.word()? {
            "true" => Some(Value::Boolean(true)),
            "false" => Some(Value::Boolean(false)),
            "vec2" => self.components().map(Value::Vec2),
            "vec3" => self.components().map(Value::Vec3),
            "vec4" => self.components().map(Value::Vec4),
            "color" => self.components().map(Value::Color),
            number => number.parse().map(Value::Integer).or_else(|_| number.parse().map(Value::Float)).ok(),
        }
    }

    fn components<const N: usize>(&mut self) -> Option<[f64; N]> {
        let mut components = [0.0; N];
        for (index, component) in components.iter_mut().enumerate() {
            self.expect(if index == 0 { "(" } else { "," })?;
            *component = self.word()?.parse().ok()?;
        }
        self.expect(")")?;
        Some(components)
    }

    /// The rest of a string, after its opening quote.
    fn string(&mut self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            bytes.push(match *self.rest.split_off_first()? {
                b'"' => return Some(bytes),
                b'\\' => match *self.rest.split_off_first()? {
                    b'n' => b'\n',
                    b'x' => u8::from_str_radix(str::from_utf8(self.rest.split_off(..2)?).ok()?, 16).ok()?,
                    escaped @ (b'"' | b'\\') => escaped,
                    _ => return None,
                },
                byte => byte,
            });
        }
    }

    /// The rest of a table, after its opening brace.
    fn table(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        let (mut list, mut fields) = (Vec::new(), Vec::new());
        while !self.accept("}") {
            if !(list.is_empty() && fields.is_empty()) {
                self.expect(",")?;
            }
            if self.accept("[") {
                let key = self.value(depth).filter(Value::can_be_key)?;
                self.expect("]")?;
                self.expect("=")?;
                fields.push((key, self.value(depth)?));
            } else {
                list.push(self.value(depth)?);
            }
        }
        Some(Value::Table { list, fields })
    }
}
