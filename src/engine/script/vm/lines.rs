//! Counting the lines that run, for coverage. The counts belong to the thread that runs the Lua state.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};

use mlua::{Function, Lua, ffi};

unsafe extern "C-unwind" {
    fn sconce_countlines(state: *mut ffi::lua_State);
    fn sconce_listlines(state: *mut ffi::lua_State) -> *const c_void;
}

/// A count for each line that has code.
type Hits = Vec<Option<u64>>;

#[derive(Default)]
struct Counts {
    files: Vec<(String, Hits)>,
    /// The index in `files` for the address of a chunk's name. The chunk is kept, so that the address stays its own.
    chunks: BTreeMap<*const c_void, (usize, Function)>,
    /// The file whose lines are being listed.
    listing: usize,
}

thread_local! {
    static COUNTS: RefCell<Option<Counts>> = const { RefCell::new(None) };
}

pub fn begin(lua: &Lua) {
    COUNTS.set(Some(Counts::default()));
    // SAFETY: the state is open, and setting a hook raises nothing.
    unsafe { sconce_countlines(lua.state()) }
}

/// Counts the lines of `chunk` as those of `file`, if counting has begun.
pub fn watch(lua: &Lua, file: &str, chunk: &Function) -> mlua::Result<()> {
    let index = COUNTS.with_borrow_mut(|counts| {
        let counts = counts.as_mut()?;
        counts.listing = counts.files.iter().position(|(name, _)| name == file).unwrap_or(counts.files.len());
        if counts.listing == counts.files.len() {
            counts.files.push((file.into(), Hits::new()));
        }
        Some(counts.listing)
    });
    let Some(index) = index else { return Ok(()) };
    let mut name = std::ptr::null();
    // SAFETY: the chunk is on top of the stack, as the C function expects.
    unsafe { lua.exec_raw::<()>(chunk, |state| name = sconce_listlines(state)) }?;
    COUNTS.with_borrow_mut(|counts| counts.as_mut().map(|counts| counts.chunks.insert(name, (index, chunk.clone()))));
    Ok(())
}

/// Stops counting, and gives each file's counts by line.
pub fn end() -> BTreeMap<String, BTreeMap<u32, u64>> {
    let by_line = |hits: Hits| (0..).zip(hits).filter_map(|(line, count)| Some((line, count?))).collect();
    COUNTS.take().unwrap_or_default().files.into_iter().map(|(file, hits)| (file, by_line(hits))).collect()
}

#[unsafe(no_mangle)]
extern "C" fn sconce_linehascode(line: c_int) {
    COUNTS.with_borrow_mut(|counts| {
        let (Some(counts), Ok(line)) = (counts, usize::try_from(line)) else { return };
        let hits = &mut counts.files[counts.listing].1;
        hits.resize(hits.len().max(line + 1), None);
        hits[line].get_or_insert(0);
    });
}

#[unsafe(no_mangle)]
extern "C" fn sconce_lineran(chunk_name: *const c_void, line: c_int) {
    COUNTS.with_borrow_mut(|counts| {
        let counts = counts.as_mut()?;
        let (file, _) = counts.chunks.get(&chunk_name)?;
        counts.files[*file].1.get_mut(usize::try_from(line).ok()?)?.as_mut().map(|count| *count += 1)
    });
}
