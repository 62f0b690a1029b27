//! Tests of the outline against Lua's own compiler, and of the alignment.

use super::Outline;
use super::align::{Features, Item, align};
use super::check::check_edit;
use super::renames::Renames;

/// Each line is a file of its own, with syntax that is easy to get wrong.
const AWKWARD: &str = r#"
local a <const>, b <close> = 1, nil; return a;
x = 0x1p-2 + 3e+2 - .5 // 0xA.8 .. 1 .. "\z   \u{7FFFFFFF}\x41\065\"" .. [==[]]]==] --[==[ ]] ]==]
f{}{}"s"[[t]]:m{ [{}] = {}; function() end, }
(a or b).c, d[e()], f[{}] = ...
for i = 1, 2 do local t <const> = { i, function() return i end }; if t then goto next end; local u; ::next:: end
repeat local t = {} until t[{ 1 }]
while x do function a.b:c() end function g(...) end local function h() end; (f)().x = 1; break end
if a then return { 1 } elseif b then do local c = {} end else return end
do local _ENV = { x = 1 }; y = x; function z() return y end end
local function f() repeat if x then do end end until function() end end
function a.b.c:d(e) local function f() return { function() end } end end
local t = { f(), g"x", -#t, not { }, a = function() end, ["b c"] = { [1] = 2 } }
a.b["c"][1][d][#e + 1] = function() end ;;; ::done::
goto skip; x = 1; ::skip:: return
return function() end, { }
"#;

#[test]
fn awkward_syntax_has_an_outline_and_pairs_with_any_other() {
    let lua = mlua::Lua::new();
    let compiles = |text: &[u8]| lua.load(text).into_function().is_ok();
    let files: Vec<&str> = AWKWARD.lines().collect();
    for old in &files {
        assert!(compiles(old.as_bytes()), "{old}");
        for new in &files {
            check_edit(old.as_bytes(), new.as_bytes(), &compiles);
        }
    }
}

#[test]
fn a_file_cut_short_anywhere_never_panics() {
    let lua = mlua::Lua::new();
    for file in AWKWARD.lines().map(str::as_bytes) {
        for end in 0..file.len() {
            check_edit(file, &file[..end], &|text| lua.load(text).into_function().is_ok());
        }
    }
}

#[test]
fn a_name_counts_as_renamed_only_where_it_stands_for_another() {
    let renames = |old: &str, new: &str| {
        let renames = Renames::find(&[(&Outline::parse(old.as_bytes()), &Outline::parse(new.as_bytes()))]);
        let mut all: Vec<_> =
            renames.all().map(|it| format!("{}>{}", it.old.escape_ascii(), it.new.escape_ascii())).collect();
        all.sort();
        all.join(" ")
    };
    assert_eq!(renames("t.x = 0 t.y = 0 f(t.x, t.y)", "t.u = 0 t.v = 0 f(t.u, t.v)"), "x>u y>v");
    assert_eq!(
        renames("local n = 1 n = n + 1 for n = 1, 2 do end", "local k = 1 k = k + 1 for n = 1, 2 do end"),
        "n>k"
    );
    assert_eq!(renames("a = 1 print(a + 2)", "b = {} b.c = 3"), "");
    assert_eq!(renames("f(a) g(a) h(a)", "f(b) g(a) h(a)"), "");
}

/// For each new letter, the index of its old one, or `+`.
fn aligned(old: &str, new: &str) -> String {
    let items =
        |text: &str| text.bytes().map(|byte| Item { digest: byte.into(), ..Item::default() }).collect::<Vec<_>>();
    let matches = align(&items(old), &items(new), &|_, _| Features::default());
    matches.iter().map(|found| found.map_or("+".into(), |found| found.old.to_string())).collect()
}

#[test]
fn items_are_matched_through_insertions_edits_and_moves() {
    assert_eq!(aligned("abc", "xabc"), "+012");
    assert_eq!(aligned("abc", "axc"), "012");
    assert_eq!(aligned("abc", "cab"), "201");
    assert_eq!(aligned("aaaa", "abaa"), "0123");
    assert_eq!(aligned("gi", "gibi"), "01++");
}
