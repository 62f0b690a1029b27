//! Telling a busted spec from one of CodeaUnit's, and from a helper, by its source.

use mlua::Value;

use crate::engine::api::Runtime;
use crate::engine::lexer::{self, Kind, Token};
use crate::engine::project::{GamePath, strip_extension};
use crate::engine::scopes::Scopes;
use crate::tools::testing::declarations;

pub const TEST_FOLDERS: [&str; 4] = ["spec", "specs", "test", "tests"];
const DECLARERS: [&str; 8] = ["describe", "context", "insulate", "expose", "it", "spec", "test", "pending"];

/// What a file's source shows of how it declares tests.
pub struct Style {
    /// Those of [`DECLARERS`] that it calls as globals, as busted's are called, and does not define.
    declarers: Vec<&'static str>,
    /// The modules that it names, with dots.
    required: Vec<String>,
    pub has_codea_tests: bool,
}

impl Style {
    pub fn of(source: &[u8]) -> Style {
        let tokens: Vec<Token> = lexer::tokens(source).collect();
        let mut scopes = Scopes::new(source, &tokens);
        let string = |at: usize| tokens.get(at).filter(|token| token.kind == Kind::String);
        let (mut declarers, mut defined, mut required) = (Vec::new(), Vec::new(), Vec::new());
        for at in 0..tokens.len() {
            scopes.step(at);
            let Some(name) = scopes.global(at) else { continue };
            let first = at + 1 + usize::from(scopes.fixed(at + 1) == "(");
            if name == "require" || name == "dofile" {
                let module = string(first).and_then(|token| lexer::string(&source[token.bytes()]));
                required.extend(module.map(|module| module_name(&String::from_utf8_lossy(&module))));
            } else if let Some(name) = DECLARERS.into_iter().find(|known| *known == name) {
                // As in `it("adds", check)`, `pending("adds")` and `describe "sums" (function() end)`.
                let has_title = string(first).is_some() && (name == "it" || name == "pending" || first == at + 1);
                if scopes.fixed(at + 1) == "=" || scopes.fixed(at.wrapping_sub(1)) == "function" {
                    defined.push(name);
                } else if has_title || first > at + 1 && has_function_argument(&tokens[first..]) {
                    declarers.push(name);
                }
            }
        }
        declarers.retain(|name| !defined.contains(name));
        declarers.sort_unstable();
        declarers.dedup();
        let has_codea_tests = declarations::uses_framework(source) || !declarations::test_functions(source).is_empty();
        Style { declarers, required, has_codea_tests }
    }

    fn requires_busted(&self) -> bool {
        self.required.iter().any(|module| module == "busted" || module == "busted.runner")
    }

    /// Whether it reads as a busted spec, before anything is known of the game.
    pub fn looks_busted(&self) -> bool {
        self.requires_busted() || !self.declarers.is_empty()
    }

    /// Whether it calls something that busted has and the loaded game has not.
    pub fn needs_busted(&self, runtime: &Runtime) -> bool {
        self.requires_busted() || self.declarers.iter().any(|name| global(runtime, name).is_nil())
    }

    /// Whether it is one, given the game that has loaded. A CodeaUnit spec may well call the game's own `describe`, and
    /// the game's `test` may be its own way to call `_:test`.
    pub fn is_busted(&self, runtime: &Runtime) -> bool {
        let is_busteds = |name: &&str| match global(runtime, name) {
            Value::Function(function) => {
                let file = function.info().source.and_then(|source| GamePath::parse(source.strip_prefix('@')?).ok());
                let source = file.and_then(|file| runtime.files.read_lua(&file).ok());
                !source.is_some_and(|source| declarations::uses_framework(&source))
            }
            _ => true,
        };
        self.needs_busted(runtime) || !self.has_codea_tests && self.declarers.iter().any(is_busteds)
    }
}

fn global(runtime: &Runtime, name: &str) -> Value {
    runtime.lua.globals().raw_get(name).unwrap_or(Value::Nil)
}

/// Whether a file among the game's own is a busted spec of the game's, and not one that came with a library.
pub fn is_own_spec(file: &GamePath, source: &[u8]) -> bool {
    let mut inner_folders = file.relative().split('/').skip(1);
    declarations::is_named_as_spec(file)
        && !inner_folders.any(|folder| TEST_FOLDERS.contains(&folder))
        && Style::of(source).looks_busted()
}

fn module_name(path: &str) -> String {
    strip_extension(path, "lua").unwrap_or(path).trim_start_matches("./").replace('/', ".")
}

/// `tokens` starts inside a call's brackets.
fn has_function_argument(tokens: &[Token]) -> bool {
    // No title is longer, and a file of unclosed brackets must not take quadratic time.
    const REACH: usize = 200;
    let mut depth = 0;
    let inside = tokens.iter().take(REACH).map(Token::fixed).map_while(|token| {
        depth += i32::from(matches!(token, "(" | "{" | "[")) - i32::from(matches!(token, ")" | "}" | "]"));
        (depth >= 0).then_some((token, depth))
    });
    inside.into_iter().any(|argument| argument == ("function", 0))
}

/// busted runs only the files that are named as specs, so its users keep mocks, data and shared tests beside them.
/// Where there are busted specs, this leaves out such files, but none whose tests would otherwise never run.
pub fn without_helpers(files: Vec<GamePath>, read: impl Fn(&GamePath) -> Vec<u8>) -> Vec<GamePath> {
    if files.iter().all(declarations::is_named_as_spec) {
        return files;
    }
    let styles: Vec<Style> = files.iter().map(|file| Style::of(&read(file))).collect();
    if !styles.iter().any(|style| style.looks_busted() && !style.has_codea_tests) {
        return files;
    }
    let runs = |(file, style): &(&GamePath, &Style)| {
        let name = format!(".{}", module_name(&file.to_string()));
        let is_it = |module: &String| name.ends_with(&format!(".{module}"));
        let is_required = styles.iter().any(|other| other.required.iter().any(is_it));
        let may_declare = style.looks_busted() || style.required.iter().any(|module| module.starts_with("spec."));
        declarations::is_named_as_spec(file) || style.has_codea_tests || may_declare && !is_required
    };
    files.iter().zip(&styles).filter(runs).map(|(file, _)| file.clone()).collect()
}
