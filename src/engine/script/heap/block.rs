//! A piece of memory that keeps its address, and copies of what it has held.

use std::alloc::{self, Layout};
use std::cell::RefCell;
use std::ptr::NonNull;
use std::rc::{Rc, Weak};
use std::slice;

use super::page::{PAGE, Page};
use crate::engine::payload::Payload;

/// Every byte is initialised, so that it can be compared.
pub struct Block {
    start: NonNull<u8>,
    layout: Layout,
    /// Those of the copy that was last made or put back.
    pages: RefCell<Vec<Weak<Page>>>,
    /// For each place, the page that others are packed against.
    bases: RefCell<Vec<Weak<Page>>>,
}

/// What a block held. It keeps the block, so that nothing else is given the address.
#[derive(Clone)]
pub struct Contents {
    block: Rc<Block>,
    pages: Box<[Rc<Page>]>,
}

impl Block {
    /// `None` if the system has no more memory.
    pub fn new(size: usize, align: usize) -> Option<Block> {
        let layout = Layout::from_size_align(size.max(1), align).ok()?;
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        Some(Block { start, layout, pages: RefCell::default(), bases: RefCell::default() })
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn align(&self) -> usize {
        self.layout.align()
    }

    /// May move it. After a failure it is as it was.
    pub fn resize(&mut self, size: usize) -> Option<()> {
        let layout = Layout::from_size_align(size.max(1), self.layout.align()).ok()?;
        // SAFETY: the block was allocated with its layout, the new size is valid, and the bytes set are the new ones.
        unsafe {
            self.start = NonNull::new(alloc::realloc(self.start(), self.layout, layout.size()))?;
            if let Some(added) = layout.size().checked_sub(self.layout.size()) {
                self.start().add(self.layout.size()).write_bytes(0, added);
            }
        }
        self.layout = layout;
        Some(())
    }

    /// # Safety
    /// Nothing may write to the block meanwhile.
    pub unsafe fn copy(self: &Rc<Self>) -> Contents {
        // SAFETY: the bytes are initialised, and the caller keeps them still.
        let bytes = unsafe { slice::from_raw_parts(self.start(), self.layout.size()) };
        let last = self.pages.take();
        let page = |(index, now): (usize, &[u8])| {
            let same = last.get(index).and_then(Weak::upgrade).filter(|page| page.holds(now));
            same.unwrap_or_else(|| Page::new(now))
        };
        let contents = Contents { block: self.clone(), pages: bytes.chunks(PAGE).enumerate().map(page).collect() };
        contents.become_last();
        contents
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout.
        unsafe { alloc::dealloc(self.start(), self.layout) }
    }
}

impl Contents {
    /// Makes the block hold this again, and gives it.
    ///
    /// # Safety
    /// Nothing may use the block meanwhile.
    pub unsafe fn put_back(&self) -> Rc<Block> {
        // SAFETY: the caller has the block to itself. It is still this long, since resizing needs it unshared.
        let bytes = unsafe { slice::from_raw_parts_mut(self.block.start(), self.block.layout.size()) };
        bytes.chunks_mut(PAGE).zip(&self.pages).for_each(|(to, page)| page.read(to));
        self.become_last();
        self.block.clone()
    }

    /// The bytes of the pages that no other copy has.
    pub fn unshared_bytes(&self) -> usize {
        self.pages.iter().filter(|page| Rc::strong_count(page) == 1).map(|page| page.bytes()).sum()
    }

    /// Packs pages until `most` has been counted down. It leaves those of the latest copy, which are compared for the next.
    pub fn pack(&self, most: &mut usize) {
        let (latest, mut bases) = (self.block.pages.borrow(), self.block.bases.borrow_mut());
        bases.resize(self.pages.len(), Weak::new());
        for (index, (page, base)) in self.pages.iter().zip(&mut *bases).enumerate() {
            let is_latest = latest.get(index).is_some_and(|latest| latest.as_ptr() == Rc::as_ptr(page));
            if *most > 0 && !is_latest && page.plain().is_some() {
                *most -= 1;
                if page.pack(base.upgrade()) {
                    *base = Rc::downgrade(page);
                }
            }
        }
    }

    /// Its pages, and the block that it keeps.
    pub fn payloads(&self, payloads: &mut Vec<Payload>) {
        payloads.push(Payload::at(Rc::as_ptr(&self.block).addr(), self.block.layout.size()));
        self.pages.iter().for_each(|page| page.payloads(payloads));
    }

    fn become_last(&self) {
        self.block.pages.replace(self.pages.iter().map(Rc::downgrade).collect());
    }
}
