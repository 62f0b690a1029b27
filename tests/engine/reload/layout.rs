//! A reload after an edit to comments or layout alone changes nothing that the game can see.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::Scratch;

/// Every token stands alone, so that anything may go between any two. Play changes every value that a file defines.
const MAIN: &str = r#"
local bank = require "bank"
local STEP < const > = 2
local n , secret = 0 , math . random ( 1 << 40 )
log = { "start" ; 1 , 1 , { 1 } , { 1 } , [ STEP * 10 ] = true }
log [ # log + 1 ] = math . random ( 100 )
Base = class ( )
function Base : init ( ) self . age = 0 end
Kid = class ( Base )
function Kid : grow ( ) self . age = self . age + STEP end
listeners = { }
for i = 1 , 3 do listeners [ function ( ) n = n + i end ] = { hits = i } end
do local calls = 0 function count ( ) calls = calls + 1 return calls end end
local m = { name = 'a' } table . insert ( log , m )
m = { name = 'a' } table . insert ( log , m )
limit = bank . gold + 1
function setup ( )
  kid = Kid ( )
  talk = coroutine . wrap ( function ( ) for i = 1 , math . huge do coroutine . yield ( i ) end end )
end
function draw ( )
  for f , record in pairs ( listeners ) do f ( ) record . hits = record . hits + n end
  kid : grow ( ) bank . pay ( )
  limit , secret , m . name = talk ( ) , secret + count ( ) , m . name .. "b"
  table . insert ( log , 1 , table . remove ( log ) )
end
local function show ( value , seen )
  if type ( value ) ~= "table" or seen [ value ] then return tostring ( value ) end
  seen [ value ] = true
  local text = tostring ( value )
  for key , each in pairs ( value ) do text = text .. show ( key , seen ) .. show ( each , seen ) end
  return text
end
function state ( ) return show ( { n , secret , log , listeners , kid , Kid , limit , bank , math . random ( 1000 ) } , { } ) end
"#;

const BANK: &str = "local M = { gold = 0 } function M . pay ( ) M . gold = M . gold + 1 end return M";

fn relaid(source: &str, random: &mut Xoshiro256PlusPlus) -> String {
    let gaps =
        ["\n", "\r\n", "\t", "\n\n\n", " -- end }\n", " --[[ function() ]] ", " --[==[ ]]\n' ]==] ", " ---@type x\n"];
    let gap = |random: &mut Xoshiro256PlusPlus| {
        if random.random_ratio(1, 4) { *gaps.choose(random).unwrap() } else { " " }
    };
    source.split_whitespace().flat_map(|token| [token, gap(random)]).collect()
}

#[test]
fn an_edit_to_comments_or_layout_changes_nothing() {
    for seed in 0..4 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let [edited, untouched] = [(); 2].map(|()| Scratch::with(&[("main.lua", MAIN), ("bank.lua", BANK)]));
        let (mut repl, mut twin) = (edited.repl(), untouched.repl());
        for round in 0..25 {
            edited.write("main.lua", relaid(MAIN, &mut random));
            edited.write("bank.lua", relaid(BANK, &mut random));
            repl.ask(":reload");
            let report = repl.errors();
            assert!(report.starts_with("reloaded") && report.lines().count() == 1, "seed {seed}: {report}");
            let (state, expected) = (repl.ask(":step\nstate()"), twin.ask(":step\nstate()"));
            assert!(expected.contains("gold"), "{}", twin.errors());
            assert_eq!(state, expected, "seed {seed}, round {round}");
        }
    }
}
