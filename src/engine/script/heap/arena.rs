//! Lua's allocator, which knows every block that it has taken and keeps its lists inside them.
//!
//! So a copy of the blocks is a copy of the heap. A small allocation is a cell in a slab of cells of one size, and needs
//! no header, since Lua gives the size when it frees one. A large one has a block to itself.

use std::collections::HashSet;
use std::ptr::{self, null_mut};
use std::rc::{Rc, Weak};

use super::block::{Block, Contents};
use crate::engine::payload::Payload;

/// What Lua needs of any address, and the step between the smaller sizes.
const ALIGN: usize = 16;
/// A slab is aligned to its size, so a cell's address leads to its slab.
const SLAB: usize = 16 << 10;
/// The size of the cells of each class.
const SIZES: [usize; 24] = [
    16, 32, 48, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 640, 768, 896, 1024, 1248, 1472, 1808,
    2032,
];
const MAX_SMALL: usize = SIZES[SIZES.len() - 1];

/// The class of each size, by its number of steps.
const CLASSES: [u8; MAX_SMALL / ALIGN + 1] = {
    let (mut classes, mut steps, mut class) = ([0; MAX_SMALL / ALIGN + 1], 0, 0);
    while steps < classes.len() {
        class += (steps * ALIGN > SIZES[class]) as usize;
        classes[steps] = class as u8;
        steps += 1;
    }
    classes
};

/// The start of a slab. Every block, a large one too, begins with its index in [`Arena::blocks`].
#[repr(C, align(16))]
struct Slab {
    index: usize,
    /// A free cell, which holds the address of the next.
    free: *mut u8,
    taken: usize,
    /// Its neighbours among the slabs of its class that have room.
    previous: *mut Slab,
    next: *mut Slab,
}

pub struct Arena {
    blocks: Vec<Rc<Block>>,
    /// The slabs that only copies hold. They are used again, so that many copies need not hold as many slabs.
    spares: Vec<Weak<Block>>,
    /// The first slab of each class that has a free cell.
    roomy: [*mut Slab; SIZES.len()],
    /// The bytes that Lua has asked for and not freed.
    pub used: usize,
    /// Growth beyond this is refused.
    pub limit: usize,
}

/// An arena as it was.
#[derive(Clone)]
pub struct Copy {
    blocks: Vec<Contents>,
    roomy: [*mut Slab; SIZES.len()],
    used: usize,
}

impl Copy {
    /// The memory that dropping it would free, roughly.
    pub fn unshared_bytes(&self) -> usize {
        self.blocks.iter().map(Contents::unshared_bytes).sum()
    }

    pub fn payloads(&self, payloads: &mut Vec<Payload>) {
        self.blocks.iter().for_each(|contents| contents.payloads(payloads));
    }

    pub fn pack(&self, mut most: usize) -> bool {
        self.blocks.iter().all(|contents| {
            contents.pack(&mut most);
            most > 0
        })
    }
}

#[inline]
fn class_of(size: usize) -> Option<usize> {
    (size <= MAX_SMALL).then(|| CLASSES[size.div_ceil(ALIGN)].into())
}

impl Arena {
    pub fn new() -> Arena {
        Arena { blocks: Vec::new(), spares: Vec::new(), roomy: [null_mut(); SIZES.len()], used: 0, limit: usize::MAX }
    }

    /// # Safety
    /// Nothing may write to an allocation meanwhile.
    pub unsafe fn copy(&self) -> Copy {
        // SAFETY: the caller's promise.
        let blocks = self.blocks.iter().map(|block| unsafe { block.copy() }).collect();
        Copy { blocks, roomy: self.roomy, used: self.used }
    }

    /// # Safety
    /// The copy must be of this arena. From now on only the allocations that it had may be used.
    pub unsafe fn put_back(&mut self, copy: &Copy) {
        // SAFETY: the caller's promise.
        let blocks: Vec<_> = copy.blocks.iter().map(|contents| unsafe { contents.put_back() }).collect();
        let in_use: HashSet<_> = blocks.iter().map(Rc::as_ptr).collect();
        std::mem::replace(&mut self.blocks, blocks).into_iter().for_each(|block| self.spare(block));
        self.spares.retain(|spare| spare.strong_count() > 0 && !in_use.contains(&spare.as_ptr()));
        (self.roomy, self.used) = (copy.roomy, copy.used);
    }

    /// Lua's `lua_Alloc`: allocates if `old` is null, frees if `size` is zero, and gives null if it refuses.
    ///
    /// # Safety
    /// `old` must be null, or an allocation of `old_size` bytes in this arena.
    #[inline]
    pub unsafe fn reallocate(&mut self, old: *mut u8, old_size: usize, size: usize) -> *mut u8 {
        let old_size = if old.is_null() { 0 } else { old_size };
        if size > old_size && size - old_size > self.limit.saturating_sub(self.used) {
            return null_mut();
        }
        // SAFETY: the caller's promise.
        let new = unsafe {
            match (old.is_null(), size) {
                (true, 0) => null_mut(),
                (true, _) => self.allocate(size),
                (false, 0) => {
                    self.free(old, old_size);
                    null_mut()
                }
                (false, _) => self.resize(old, old_size, size),
            }
        };
        if size == 0 || !new.is_null() {
            self.used = self.used - old_size + size;
        }
        new
    }

    #[inline]
    fn allocate(&mut self, size: usize) -> *mut u8 {
        let Some(class) = class_of(size) else { return self.add_large(size).unwrap_or_default() };
        if self.roomy[class].is_null() && self.add_slab(class).is_none() {
            return null_mut();
        }
        let slab = self.roomy[class];
        // SAFETY: a slab in the list is live, and has a free cell.
        unsafe {
            let cell = (*slab).free;
            (*slab).free = cell.cast::<*mut u8>().read();
            (*slab).taken += 1;
            if (*slab).free.is_null() {
                self.unlink(class, slab);
            }
            cell
        }
    }

    #[inline]
    unsafe fn free(&mut self, cell: *mut u8, size: usize) {
        // SAFETY: the allocation is of this size, so it is in a slab of this class or else follows a block's index.
        unsafe {
            let Some(class) = class_of(size) else { return self.remove_block(cell.sub(ALIGN)) };
            let slab = cell.map_addr(|address| address & !(SLAB - 1)).cast::<Slab>();
            if (*slab).free.is_null() {
                self.link(class, slab);
            }
            cell.cast::<*mut u8>().write((*slab).free);
            (*slab).free = cell;
            (*slab).taken -= 1;
            // The last slab stays, so that one object that comes and goes does not take and drop a slab each time.
            if (*slab).taken == 0 && !((*slab).previous.is_null() && (*slab).next.is_null()) {
                self.unlink(class, slab);
                self.remove_block(slab.cast());
            }
        }
    }

    unsafe fn resize(&mut self, old: *mut u8, old_size: usize, size: usize) -> *mut u8 {
        // SAFETY: as in `free`. The bytes copied are inside both allocations.
        unsafe {
            match (class_of(old_size), class_of(size)) {
                (Some(old_class), Some(class)) if class == old_class => return old,
                // A block that a copy has must keep its address and its size.
                (None, None)
                    if let Some(block) = Rc::get_mut(&mut self.blocks[old.sub(ALIGN).cast::<usize>().read()]) =>
                {
                    return block.resize(size.saturating_add(ALIGN)).map_or(null_mut(), |()| block.start().add(ALIGN));
                }
                _ => {}
            }
            let new = self.allocate(size);
            if !new.is_null() {
                ptr::copy_nonoverlapping(old, new, old_size.min(size));
                self.free(old, old_size);
            }
            new
        }
    }

    #[inline(never)]
    fn add_large(&mut self, size: usize) -> Option<*mut u8> {
        Some(self.add_block(Block::new(size.checked_add(ALIGN)?, ALIGN)?.into()).wrapping_add(ALIGN))
    }

    #[cold]
    fn add_slab(&mut self, class: usize) -> Option<()> {
        let spare = std::iter::from_fn(|| self.spares.pop()).find_map(|spare| spare.upgrade());
        // SAFETY: it is a slab's block, and none of the heap's allocations is in it.
        spare.iter().for_each(|spare| unsafe { spare.start().write_bytes(0, SLAB) });
        let start = self.add_block(spare.or_else(|| Block::new(SLAB, SLAB).map(Rc::new))?);
        let (slab, size) = (start.cast::<Slab>(), SIZES[class]);
        // SAFETY: the block is zeroed and aligned, and the cells lie between its header and its end.
        unsafe {
            for index in (0..(SLAB - size_of::<Slab>()) / size).rev() {
                let cell = start.add(size_of::<Slab>() + index * size);
                cell.cast::<*mut u8>().write((*slab).free);
                (*slab).free = cell;
            }
            self.link(class, slab);
        }
        Some(())
    }

    fn add_block(&mut self, block: Rc<Block>) -> *mut u8 {
        let start = block.start();
        // SAFETY: every block has room for an index, and is aligned for it.
        unsafe { start.cast::<usize>().write(self.blocks.len()) };
        self.blocks.push(block);
        start
    }

    fn spare(&mut self, block: Rc<Block>) {
        self.spares.extend((block.align() == SLAB && Rc::strong_count(&block) > 1).then(|| Rc::downgrade(&block)));
    }

    #[inline(never)]
    unsafe fn remove_block(&mut self, start: *mut u8) {
        // SAFETY: `start` is that of one of the blocks, each of which begins with its index.
        unsafe {
            let index = start.cast::<usize>().read();
            let block = self.blocks.swap_remove(index);
            self.spare(block);
            if let Some(moved) = self.blocks.get(index) {
                moved.start().cast::<usize>().write(index);
            }
        }
    }

    unsafe fn link(&mut self, class: usize, slab: *mut Slab) {
        let next = std::mem::replace(&mut self.roomy[class], slab);
        // SAFETY: the slab is live, as is every slab in a list.
        unsafe {
            ((*slab).previous, (*slab).next) = (null_mut(), next);
            if !next.is_null() {
                (*next).previous = slab;
            }
        }
    }

    unsafe fn unlink(&mut self, class: usize, slab: *mut Slab) {
        // SAFETY: the slab is in this class's list, all of which is live.
        unsafe {
            let (previous, next) = ((*slab).previous, (*slab).next);
            *(if previous.is_null() { &mut self.roomy[class] } else { &mut (*previous).next }) = next;
            if !next.is_null() {
                (*next).previous = previous;
            }
        }
    }
}
