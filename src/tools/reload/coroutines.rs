//! Has each suspended call go on in its function's new code.
//!
//! A call waits in one of its function's own calls. If the new code has that one too, each local moves to the register
//! where the new code keeps it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::closures::{Changes, Closures, Code};
use super::fragment::Fragment;
use super::notes::Line;
use super::program::Place;
use super::syntax::words::{Word, chain, plain_word};
use super::syntax::{FILE, Local};
use crate::tools::heap::{Frame, Heap, Kind, Raw, Stack};

/// A coroutine, and what is to become of its calls once their closures have their new code.
pub struct Moves<'h> {
    thread: Raw<'h>,
    stack: Stack<Raw<'h>>,
    calls: Vec<(usize, Move<'h>)>,
}

struct Move<'h> {
    new: Place,
    pc: i32,
    /// `None` if the new code has the same instructions.
    registers: Option<Registers>,
    /// The local in each register.
    locals: Vec<Option<usize>>,
    /// The registers of those that are new or hold a new constant.
    initials: Vec<(usize, Fragment<'h>)>,
    /// The loops that it is in whose bounds have been edited.
    old_loops: Vec<Line>,
}

struct Registers {
    /// How many the old code had in use.
    count: usize,
    /// Which of those each of the new code's is.
    origins: Vec<Option<usize>>,
    /// How many the new code needs in all, and how many results it wants of its call.
    size: i32,
    results: i32,
}

impl<'h> Closures<'_, 'h> {
    /// A call that cannot go on in the new code gets a closure of its own with the old, whose edition is added to `in_use`.
    pub fn plan_calls(&mut self, changes: &Changes<'h>, in_use: &mut FxHashSet<u32>) -> Vec<Moves<'h>> {
        let (code, heap) = (self.code, self.code.heap);
        let mut all = Vec::new();
        for thread in heap.all(&[Kind::Thread]) {
            let ((stack, is_alive), mut calls) = (heap.stack(thread), Vec::new());
            for (depth, frame) in stack.frames.iter().enumerate().filter(|(_, frame)| frame.pc >= 0) {
                let closure = stack.values[frame.func as usize];
                let Some((new_code, _)) = changes.get(&closure).filter(|(new, _)| *new != heap.code(closure)) else {
                    continue;
                };
                let place = |code_: Raw<'h>| code.program.place(heap.about(code_).serial).expect("it is the program's");
                let (old, new) = (place(heap.code(closure)), place(*new_code));
                match is_alive
                    .then(|| plan(code, (&old, heap.code(closure)), (&new, *new_code), frame, stack.must_close))
                {
                    Some(Ok(call)) => {
                        for line in &call.old_loops {
                            let text = "a coroutine finishes this loop as it began it";
                            self.notes.add_about(heap, thread, line.clone(), text.into());
                        }
                        calls.push((depth, call));
                        continue;
                    }
                    Some(Err(why)) => {
                        let text = format!("a coroutine finishes its call of this function in the old code: {why}");
                        self.notes.add_about(heap, thread, new.first_line(), text);
                    }
                    None if old.outline().own_digest(old.index) != new.outline().own_digest(new.index) => {
                        let text = "an error that the game caught has ended a coroutine in this function, for good";
                        self.notes.add_about(heap, thread, new.first_line(), text.into());
                    }
                    None => {}
                }
                let copy = heap.new_closure(heap.code(closure));
                (0..heap.count_parts(copy)).for_each(|index| heap.set_part(copy, index, heap.part(closure, index)));
                heap.set_part(thread, frame.func as usize, copy);
                in_use.insert(old.edition.serial);
            }
            all.extend((!calls.is_empty()).then_some(Moves { thread, stack, calls }));
        }
        all
    }

    pub fn move_calls(&mut self, Moves { thread, mut stack, calls }: Moves<'h>) {
        let heap = self.code.heap;
        if calls.iter().all(|(_, call)| call.registers.is_none()) {
            calls.iter().for_each(|(depth, call)| heap.move_call(thread, *depth, call.pc));
        } else {
            refresh(heap, thread, &mut stack);
            for (depth, Move { new, pc, registers, locals, .. }) in &calls {
                let Some(Registers { count, origins, size, results }) = registers else { continue };
                stack.reframe(*depth, *count, origins, Raw::NIL);
                let frame = &mut stack.frames[*depth];
                let base = frame.func as usize + 1;
                (frame.pc, frame.top) = (*pc, frame.func + 1 + size);
                stack.frames[depth + 1].results = *results;
                // The new code closes only the cells of locals that its own closures can see.
                let is_seen = |local: &Local| {
                    new.function()
                        .children
                        .iter()
                        .any(|it| local.scope.contains(&new.outline().functions[*it].span.start))
                };
                let is_open = |register: usize| {
                    locals.get(register).copied().flatten().is_some_and(|local| is_seen(&new.outline().locals[local]))
                };
                stack.cells.retain(|(place, _)| !(base..base + origins.len()).contains(place) || is_open(place - base));
            }
            heap.rewrite(thread, &stack);
        }

        let frames = heap.stack(thread).0.frames;
        for (depth, Move { new, locals, initials, .. }) in
            calls.into_iter().filter(|(_, call)| !call.initials.is_empty())
        {
            let func = frames[depth].func as usize;
            let copy = |(register, local): (usize, &Option<usize>)| {
                Some(((*local)?, heap.new_cell(heap.part(thread, func + 1 + register))))
            };
            let cells: FxHashMap<usize, Raw> = locals.iter().enumerate().filter_map(copy).collect();
            for (register, fragment) in initials {
                let (local, file) = (locals[register].expect("it is a local's"), heap.part(heap.part(thread, func), 0));
                if let Ok(fragment) = fragment.bind(heap, file, &|local| cells.get(&local).copied().unwrap_or(Raw::NIL))
                {
                    let on_stack = Some((frames.clone(), func + 1 + register));
                    self.initials.add(heap, &new, local, [fragment, cells[&local], thread], on_stack);
                }
            }
        }
    }
}

/// Reads a stack's values again, since giving closures new code may have moved some.
pub fn refresh<'h>(heap: &Heap<'h>, thread: Raw<'h>, stack: &mut Stack<Raw<'h>>) {
    stack.values.iter_mut().enumerate().for_each(|(place, value)| *value = heap.part(thread, place));
}

/// The error says why the call cannot go on.
fn plan<'h>(
    code: &Code<'_, 'h>,
    old: (&Place, Raw<'h>),
    new: (&Place, Raw<'h>),
    frame: &Frame,
    must_close: bool,
) -> Result<Move<'h>, String> {
    let heap = code.heap;
    let (old_calls, new_calls) = (heap.calls(old.1), heap.calls(new.1));
    let from = old_calls.iter().position(|call| call.pc == frame.pc);
    let to = from.and_then(|from| new.0.ids().calls.iter().position(|id| Some(id) == old.0.ids().calls.get(from)));
    let is_same = heap.have_same_instructions(old.1, new.1) && (to.is_none() || to == from);
    let (before, after) = (heap.about(old.1), heap.about(new.1));
    let (from, to) = match from.zip(if is_same { from } else { to }) {
        None if is_same => {
            return Ok(Move {
                new: new.0.clone(),
                pc: frame.pc,
                registers: None,
                locals: Vec::new(),
                initials: Vec::new(),
                old_loops: Vec::new(),
            });
        }
        None => return Err("the call that it waits in has gone".into()),
        _ if is_same => from.zip(from).expect("it has matched"),
        _ if must_close => return Err("it has a <close> variable".into()),
        _ if new.0.index == FILE => return Err("it is loading the file".into()),
        _ if before.is_vararg != after.is_vararg || after.is_vararg != 0 && before.parameters != after.parameters => {
            return Err("the parameters have changed".into());
        }
        Some(calls) => calls,
    };

    let (old_call, new_call) = (old_calls[from], new_calls[to]);
    let (was, now) = (locals(heap, old, from, old_call.pc), locals(heap, new, to, new_call.pc));
    let same_loops = count_loops(&was) == count_loops(&now);
    let (old_keys, new_keys) = (keys(&was, same_loops, |word| word), keys(&now, same_loops, |word| word));
    let renamed = keys(&now, same_loops, |word| code.renames.earlier(word));
    let find = |register: usize| {
        let by_name =
            [&new_keys, &renamed].into_iter().find_map(|keys| old_keys.iter().position(|key| *key == keys[register]));
        let is_parameter =
            register < before.parameters.min(after.parameters) as usize && !new_keys.contains(&old_keys[register]);
        if is_same { Some(register) } else { by_name.or(is_parameter.then_some(register)) }
    };
    let mut origins: Vec<Option<usize>> = (0..now.len()).map(find).collect();
    let locals: Vec<Option<usize>> = now.iter().map(|(_, local)| *local).collect();
    let (mut initials, mut old_loops) = (Vec::new(), Vec::new());
    for (register, origin) in origins.iter().enumerate() {
        let local = locals[register].map(|local| &new.0.outline().locals[local]);
        let earlier = origin.and_then(|origin| was[origin].1).map(|local| &old.0.outline().locals[local]);
        let bounds = |place: &Place, local: Option<&Local>| {
            let words = place.outline().words(local?.bounds.as_ref()?);
            Some(words.map(|word| code.renames.earlier(word)).collect::<Vec<_>>())
        };
        if bounds(old.0, earlier).zip(bounds(new.0, local)).is_some_and(|(old, new)| old != new) {
            old_loops.extend(local.and_then(|local| local.bounds.as_ref()).map(|bounds| new.0.line(bounds)));
        }
        if origin.is_some()
            && !earlier.zip(local).is_some_and(|(earlier, local)| code.is_retuned(old.0, earlier, new.0, local))
        {
            continue;
        }
        let local = local.ok_or("it waits in a new loop")?;
        let value = local.value.as_ref().ok_or_else(|| format!("it has no '{}'", local.name))?;
        let fragment = Fragment::new(heap, new.0, value, None, &|local| locals.contains(&Some(local)), &[]);
        initials.push((register, fragment.map_err(|name| format!("'{}' needs '{name}'", local.name))?));
    }

    // What the statement has worked out so far is kept, if the new one has come the same way.
    let way = |place: &Place, call: usize| {
        let call = &place.function().calls[call];
        place
            .outline()
            .words(&(call.statement..call.span.start))
            .map(|word| code.renames.earlier(word))
            .collect::<Vec<_>>()
    };
    let held = new_call.register - now.len();
    if !is_same && held > 0 && (held != old_call.register - was.len() || way(old.0, from) != way(new.0, to)) {
        return Err("the statement that it waits in has changed".into());
    }
    origins.extend((was.len()..).take(held).map(Some));
    let registers = Registers { count: old_call.register, origins, size: after.registers, results: new_call.results };
    let registers = (!is_same).then_some(registers);
    Ok(Move { new: new.0.clone(), pc: new_call.pc, registers, locals, initials, old_loops })
}

/// The word of each register's name at a call, and its local unless it is a loop's own.
fn locals<'h>(heap: &Heap<'h>, (place, code): (&Place, Raw<'h>), call: usize, pc: i32) -> Vec<(Word, Option<usize>)> {
    let (outline, at) = (place.outline(), place.function().calls[call].span.start);
    let in_scope = place.function().locals.iter().copied().filter(|local| outline.locals[*local].scope.contains(&at));
    let mut in_scope = in_scope.skip(usize::from(place.index == FILE));
    heap.locals(code, pc)
        .into_iter()
        .map(|name| (plain_word(name), (name[0] != b'(').then(|| in_scope.next()).flatten()))
        .collect()
}

/// The lengths of the runs of registers that loops keep for themselves, which differ for the two kinds of `for`.
fn count_loops(locals: &[(Word, Option<usize>)]) -> Vec<usize> {
    locals.chunk_by(|a, b| a.1.is_none() == b.1.is_none()).filter(|run| run[0].1.is_none()).map(<[_]>::len).collect()
}

/// What each register is known by: a local by its name, and a loop's own by the loop, or else by its first variable.
fn keys(locals: &[(Word, Option<usize>)], same_loops: bool, spell: impl Fn(Word) -> Word) -> Vec<Word> {
    let mut counts: FxHashMap<Word, u64> = FxHashMap::default();
    let key = |(register, (word, local)): (usize, &(Word, Option<usize>))| {
        let run = |registers: &mut dyn Iterator<Item = &(Word, Option<usize>)>| {
            registers.take_while(|it| it.1.is_none()).count()
        };
        let (ahead, behind) = (run(&mut locals[register..].iter()), run(&mut locals[..register].iter().rev()));
        let name = match local {
            Some(_) => spell(*word),
            None if same_loops => *word,
            None => {
                chain([ahead as u64, behind as u64, locals.get(register + ahead).map_or(0, |first| spell(first.0))])
            }
        };
        let count = counts.entry(name).or_default();
        *count += 1;
        chain([name, *count])
    };
    locals.iter().enumerate().map(key).collect()
}
