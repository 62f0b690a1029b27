//! Decoding that never fails.

pub use crate::engine::text::lossy_lines as decode_lines;

pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
