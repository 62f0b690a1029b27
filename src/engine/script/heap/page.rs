//! A piece of a copy of a heap. Copies share it, and one that is seldom needed can be packed.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use crate::engine::payload::Payload;

pub const PAGE: usize = 4096;
/// What a page takes besides its bytes.
const OVERHEAD: usize = 96;

/// Its bytes are boxed, so that a weak pointer to it keeps none of them.
pub struct Page(RefCell<Form>);

enum Form {
    Plain(Box<[u8]>),
    /// Compressed. With a base, which has none itself, that is done to the bits in which it differs from that: most of
    /// a page that the collector has only marked is then zeros.
    Packed(Box<[u8]>, Option<Rc<Page>>),
}

impl Page {
    pub fn new(bytes: &[u8]) -> Rc<Page> {
        Rc::new(Page(RefCell::new(Form::Plain(bytes.into()))))
    }

    /// `to` is as long as the page.
    pub fn read(&self, to: &mut [u8]) {
        match &*self.0.borrow() {
            Form::Plain(bytes) => to.copy_from_slice(bytes),
            Form::Packed(bytes, base) => {
                lz4_flex::block::decompress_into(bytes, to).expect("it was packed from that many bytes");
                base.iter().for_each(|base| base.flip(to));
            }
        }
    }

    pub fn holds(&self, bytes: &[u8]) -> bool {
        if let Some(plain) = self.plain() {
            return *plain == *bytes;
        }
        let own = &mut [0; PAGE][..bytes.len()];
        self.read(own);
        own == bytes
    }

    /// Says whether it has been packed by itself, and so can be a base for later pages.
    pub fn pack(&self, base: Option<Rc<Page>>) -> bool {
        let Some(mut bytes) = self.plain().map(|plain| plain.to_vec()) else { return false };
        let alone = lz4_flex::block::compress(&bytes);
        let against = base.map(|base| {
            base.flip(&mut bytes);
            (lz4_flex::block::compress(&bytes), base)
        });
        // A base that saves little has drifted, and is better let go.
        let (bytes, base) = against.filter(|(against, _)| 3 * against.len() < 2 * alone.len()).unzip();
        self.0.replace(Form::Packed(bytes.as_ref().unwrap_or(&alone)[..].into(), base));
        bytes.is_none()
    }

    pub fn bytes(&self) -> usize {
        let (Form::Plain(bytes) | Form::Packed(bytes, _)) = &*self.0.borrow();
        bytes.len()
    }

    pub fn payloads(self: &Rc<Self>, payloads: &mut Vec<Payload>) {
        payloads.push(Payload::at(Rc::as_ptr(self).addr(), OVERHEAD + self.bytes()));
        if let Form::Packed(_, Some(base)) = &*self.0.borrow() {
            base.payloads(payloads);
        }
    }

    /// Its bytes, unless it is packed.
    pub fn plain(&self) -> Option<Ref<'_, [u8]>> {
        Ref::filter_map(self.0.borrow(), |form| if let Form::Plain(bytes) = form { Some(&**bytes) } else { None }).ok()
    }

    /// Flips each bit of `bytes` that is set in this page.
    fn flip(&self, bytes: &mut [u8]) {
        let own = &mut [0; PAGE][..bytes.len()];
        self.read(own);
        bytes.iter_mut().zip(own).for_each(|(byte, own)| *byte ^= *own);
    }
}
