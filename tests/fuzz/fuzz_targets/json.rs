//! Gives the input to `json.decode` in a real game. What decodes must encode, and then decode to the same text.

#![no_main]

use std::cell::RefCell;

use sconce::Game;

const GAME: &str = r#"
function check(hex)
  local text = hex:gsub("..", function(byte) return string.char(tonumber(byte, 16)) end)
  local value, position, problem = json.decode(text, 1, json.null)
  assert(position >= 1 and position <= #text + 1 and (value == nil) == (problem ~= nil))
  if value ~= nil then
    -- The first round trip may lose something: a huge number becomes null, and a number that is a key becomes text.
    local once = json.encode((json.decode(json.encode(value), 1, json.null)))
    assert(json.encode((json.decode(once, 1, json.null))) == once)
  end
end"#;

fn load() -> (Game, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.lua"), GAME).unwrap();
    (Game::builder(folder.path()).save_dir(folder.path().join(".saves")).load().unwrap(), folder)
}

thread_local!(static LOADED: RefCell<(Game, tempfile::TempDir)> = RefCell::new(load()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    LOADED.with_borrow_mut(|(game, _)| game.eval(&format!("check '{hex}'"))).unwrap();
});
