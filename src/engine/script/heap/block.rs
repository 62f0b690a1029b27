//! A piece of memory that keeps its address, and copies of what it has held.

use std::alloc::{self, Layout};
use std::cell::RefCell;
use std::ptr::NonNull;
use std::rc::{Rc, Weak};
use std::slice;

use crate::engine::payload::Payload;

/// Copies share a page of this many bytes for as long as it stays the same.
const PAGE: usize = 4096;

/// Boxed, so that a weak pointer to it keeps none of its bytes.
type Page = Box<[u8]>;

/// Every byte is initialised, so that it can be compared.
pub struct Block {
    start: NonNull<u8>,
    layout: Layout,
    /// Those of the copy that was last made or put back.
    pages: RefCell<Vec<Weak<Page>>>,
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
        Some(Block { start, layout, pages: RefCell::default() })
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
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
            let same = last.get(index).and_then(Weak::upgrade).filter(|page| ***page == *now);
            same.unwrap_or_else(|| Rc::new(now.into()))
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
        bytes.chunks_mut(PAGE).zip(&self.pages).for_each(|(to, page)| to.copy_from_slice(page));
        self.become_last();
        self.block.clone()
    }

    /// The bytes of the pages that no other copy has.
    pub fn unshared_bytes(&self) -> usize {
        self.pages.iter().filter(|page| Rc::strong_count(page) == 1).map(|page| page.len()).sum()
    }

    /// Its pages, and the block that it keeps.
    pub fn payloads(&self) -> impl Iterator<Item = Payload> {
        let pages = self.pages.iter().map(|page| Payload::at(Rc::as_ptr(page).addr(), page.len()));
        pages.chain([Payload::at(Rc::as_ptr(&self.block).addr(), self.block.layout.size())])
    }

    fn become_last(&self) {
        self.block.pages.replace(self.pages.iter().map(Rc::downgrade).collect());
    }
}
