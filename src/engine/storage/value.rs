//! The values that a save can hold.

/// How many tables may enclose one another in a saved value.
pub const MAX_DEPTH: usize = 100;

/// A saved value. Strings are bytes, as in Lua.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Boolean(bool),
    Integer(i64),
    Float(f64),
    String(Vec<u8>),
    Vec2([f64; 2]),
    Vec3([f64; 3]),
    Vec4([f64; 4]),
    Color([f64; 4]),
    /// The values at the keys 1, 2, 3, ... and then every other key with its value.
    Table {
        list: Vec<Value>,
        fields: Vec<(Value, Value)>,
    },
}

impl Value {
    /// What each value counts for against the limits, on every machine, apart from what it holds.
    pub const OWN_WEIGHT: usize = 48;

    /// Whether the value compares by content in Lua, and so is the same key when it is read back.
    pub fn can_be_key(&self) -> bool {
        match self {
            Value::Boolean(_) | Value::Integer(_) | Value::String(_) => true,
            Value::Float(number) => !number.is_nan(),
            _ => false,
        }
    }

    /// About how much memory the value takes.
    pub fn weight(&self) -> usize {
        let inner = match self {
            Value::String(bytes) => bytes.len(),
            Value::Table { list, fields } => {
                let fields = fields.iter().map(|(key, value)| key.weight() + value.weight());
                list.iter().map(Value::weight).chain(fields).sum()
            }
            _ => 0,
        };
        Value::OWN_WEIGHT + inner
    }
}
