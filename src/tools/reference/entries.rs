//! Reads a stub: paragraphs, each a doc comment and the lines of code that it describes.

pub struct Stub {
    pub name: String,
    pub title: String,
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Entry {
    /// Markdown.
    pub text: String,
    /// Each annotation's name, such as `param`, and the rest of its line.
    tags: Vec<(String, String)>,
    pub code: Vec<Code>,
}

pub enum Code {
    /// With its name as written, such as `Image:get`.
    Function { name: String, parameters: Vec<String> },
    /// A global, or a field of one.
    Value(String),
    /// The table that a class's methods are written on.
    Local(String),
}

/// A parameter, a field or a result.
pub struct Typed<'a> {
    /// With a `?` if it is optional.
    pub name: &'a str,
    pub kind: &'a str,
    pub note: &'a str,
}

impl Stub {
    pub fn parse(name: &str, source: &str) -> Stub {
        let mut stub = Stub { name: name.into(), title: String::new(), entries: Vec::new() };
        let mut entry = Entry::default();
        for line in source.lines().chain([""]).filter(|line| *line != "---@meta") {
            let starts_another = line.starts_with("---") && !entry.code.is_empty();
            if (line.is_empty() || starts_another) && !entry.is_empty() {
                stub.entries.push(std::mem::take(&mut entry));
            }
            if let Some(title) = line.strip_prefix("-- # ") {
                stub.title = title.into();
            } else if let Some(tag) = line.strip_prefix("---@") {
                let (tag, rest) = first_word(tag);
                entry.tags.push((tag.into(), rest.into()));
            } else if let Some(text) = line.strip_prefix("---") {
                entry.text += &format!("{text}\n");
            } else if !line.is_empty() && !line.starts_with("--") {
                entry.code.push(Code::parse(line).unwrap_or_else(|| panic!("{name}.lua: cannot read: {line}")));
            }
        }
        assert!(!stub.title.is_empty(), "{name}.lua needs a line such as `-- # Title`");
        stub
    }
}

impl Code {
    fn parse(line: &str) -> Option<Code> {
        if let Some(function) = line.strip_prefix("function ") {
            let (name, parameters) = function.strip_suffix(") end")?.split_once('(')?;
            let parameters = parameters.split(", ").filter(|name| !name.is_empty()).map(String::from).collect();
            return Some(Code::Function { name: name.into(), parameters });
        }
        let name = line.split_once(" = ")?.0;
        Some(name.strip_prefix("local ").map_or_else(|| Code::Value(name.into()), |name| Code::Local(name.into())))
    }

    pub fn name(&self) -> &str {
        let (Code::Function { name, .. } | Code::Value(name) | Code::Local(name)) = self;
        name
    }
}

impl Entry {
    fn is_empty(&self) -> bool {
        self.text.is_empty() && self.tags.is_empty() && self.code.is_empty()
    }

    pub fn tags(&self, wanted: &'static str) -> impl Iterator<Item = &str> {
        self.tags.iter().filter(move |(tag, _)| tag == wanted).map(|(_, rest)| rest.as_str())
    }

    /// The class that this declares, and the one that it extends.
    pub fn class(&self) -> Option<(&str, Option<&str>)> {
        let class = self.tags("class").next()?;
        Some(class.split_once(": ").map_or((class, None), |(class, base)| (class, Some(base))))
    }

    /// The annotations that give a name and then a type: `param`, `field` or `alias`.
    pub fn typed(&self, tag: &'static str) -> impl Iterator<Item = Typed<'_>> {
        self.tags(tag).map(|line| {
            let (name, rest) = first_word(line);
            let (kind, note) = first_type(rest);
            Typed { name, kind, note }
        })
    }

    /// A result's type comes before its name, and one line may list several.
    pub fn results(&self) -> Vec<Typed<'_>> {
        let mut results = Vec::new();
        for mut line in self.tags("return") {
            loop {
                let (kind, rest) = first_type(line);
                let (name, note) = first_word(rest);
                let Some(name) = name.strip_suffix(',') else {
                    results.push(Typed { name: name.trim_matches('#'), kind, note });
                    break;
                };
                results.push(Typed { name, kind, note: "" });
                line = note;
            }
        }
        results
    }

    pub fn title(&self) -> &str {
        let declared = self.class().map(|(class, _)| class).or(self.code.first().map(Code::name));
        declared.or(self.typed("alias").next().map(|alias| alias.name)).unwrap_or_default()
    }

    pub fn examples(&self) -> impl Iterator<Item = &str> {
        self.text.split("```lua\n").skip(1).map(|rest| rest.split_once("```").expect("an example is closed").0)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

/// A type ends at a space that is outside all brackets and does not follow the `:` or `,` of a function's results.
fn first_type(text: &str) -> (&str, &str) {
    let (mut depth, mut last) = (0, ' ');
    let ends = |&(_, character): &(usize, char)| {
        depth += i32::from("(<[{".contains(character)) - i32::from(")>]}".contains(character));
        let continues = matches!(std::mem::replace(&mut last, character), ':' | ',');
        character == ' ' && depth == 0 && !continues
    };
    text.char_indices().find(ends).map_or((text, ""), |(at, _)| (&text[..at], &text[at + 1..]))
}
