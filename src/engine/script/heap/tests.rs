use std::ptr::null_mut;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256StarStar;

use super::Heap;
use super::arena::{Arena, Copy};

/// An allocation's address and size, and the byte that fills it.
type Allocation = (*mut u8, usize, u8);

fn holds((start, size, fill): Allocation) -> bool {
    // SAFETY: the test passes only live allocations.
    unsafe { std::slice::from_raw_parts(start, size) }.iter().all(|byte| *byte == fill)
}

#[test]
fn allocations_keep_their_bytes_through_any_order_of_changes_and_restores() {
    let mut random = Xoshiro256StarStar::seed_from_u64(1);
    let (mut arena, mut live, mut copies) = (Arena::new(), Vec::<Allocation>::new(), Vec::<(Copy, _)>::new());
    for step in 0..60_000 {
        let is_new = live.is_empty() || random.random_bool(if step % 20_000 < 10_000 { 0.6 } else { 0.2 });
        let (old, old_size, fill) =
            if is_new { (null_mut(), 0, step as u8) } else { live.swap_remove(random.random_range(..live.len())) };
        let most = [64, 64, 300, 2100, 20_000][random.random_range(..5usize)];
        let size = if is_new || random.random_bool(0.4) { random.random_range(1..most) } else { 0 };
        // SAFETY: `live` has exactly the arena's allocations, and is put back with it.
        unsafe {
            let new = arena.reallocate(old, old_size, size);
            if size > 0 {
                assert!(new.addr().is_multiple_of(16) && holds((new, size.min(old_size), fill)));
                new.write_bytes(fill, size);
                live.push((new, size, fill));
            }
            if step % 1000 == 0 {
                copies.push((arena.copy(), live.clone()));
                copies[random.random_range(..copies.len())].0.pack(200);
            } else if step % 3100 == 0 {
                let (copy, then) = &copies[random.random_range(..copies.len())];
                arena.put_back(copy);
                live.clone_from(then);
            }
        }
        if step % 100 == 0 {
            assert!(live.iter().copied().all(holds), "at step {step}");
            assert_eq!(arena.used, live.iter().map(|(_, size, _)| size).sum::<usize>());
        }
    }
}

#[test]
fn a_copy_shares_the_pages_that_have_not_changed() {
    let heap = Heap::new();
    let run = |code: &str| heap.lua().load(code).exec().unwrap();
    run("list = {} for i = 1, 500000 do list[i] = i end");
    let first = heap.copy();
    assert!(first.unshared_bytes() > 8_000_000);
    run("list[250000] = 0");
    assert!(heap.copy().unshared_bytes() < 80_000);
}

#[test]
fn a_packed_copy_is_far_smaller_and_comes_back_whole() {
    let heap = Heap::new();
    let run = |code: &str| heap.lua().load(code).eval::<i64>().unwrap();
    run("list = {} for i = 1, 100000 do list[i] = i * 7919 % 10007 end return 0");
    let copies = [(); 3].map(|()| {
        run("for i = 1, 100000, 50 do list[i] = list[i] + 1 end return 0");
        heap.copy()
    });
    let before = copies[1].unshared_bytes();
    assert!(copies.iter().all(|copy| copy.pack(usize::MAX)));
    assert!(copies[1].unshared_bytes() * 10 < before, "{} of {before}", copies[1].unshared_bytes());
    for (copy, added) in copies.iter().zip(1..) {
        heap.put_back(copy);
        assert_eq!(run("return list[99951] - 99951 * 7919 % 10007"), added);
    }
}

#[test]
fn the_values_that_rust_has_held_leave_no_trace() {
    let heap = Heap::new();
    heap.lua().globals().set("list", heap.lua().create_table().unwrap()).unwrap();
    let (copy, used) = (heap.copy(), heap.used());
    let hold_many = || (0..5000).map(|_| heap.lua().globals()).collect::<Vec<_>>().len();
    assert_eq!((hold_many(), heap.used()), (5000, used));
    heap.put_back(&copy);
    heap.lua().gc_collect().unwrap();
    assert_eq!(hold_many(), 5000);
}

#[test]
#[should_panic = "Rust holds a Lua value"]
fn a_value_that_rust_holds_stops_a_restore() {
    let heap = Heap::new();
    let copy = heap.copy();
    let _held = heap.lua().create_table();
    heap.put_back(&copy);
}
