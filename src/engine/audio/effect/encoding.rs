//! Codea's two base64 forms of an effect's settings.
//!
//! Both are a version byte, the waveform and then the fields in order, little-endian. The short
//! form, from Codea's editor, has a byte of 128ths for everything but the times; the full form,
//! from `sound(ENCODE)`, has 32 bits for each.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};

use super::settings::{FIELDS, Scale, Settings, Waveform};

const SHORT: u8 = 102;
const FULL: u8 = 103;

/// The bytes after a field that hold a setting which has no effect.
fn unused_after(name: &str, version: u8) -> usize {
    match name {
        "VibratoSpeed" if version == FULL => 4,
        "VibratoSpeed" | "SustainPunch" => 1,
        _ => 0,
    }
}

impl Settings {
    pub fn encode(mut self) -> String {
        let mut bytes = vec![FULL];
        bytes.extend((self.waveform as i32).to_le_bytes());
        for (name, _, field) in FIELDS {
            bytes.extend(field(&mut self).to_le_bytes());
            bytes.resize(bytes.len() + unused_after(name, FULL), 0);
        }
        STANDARD.encode(bytes)
    }

    /// `None` if the text is not either form.
    pub fn decode(text: &[u8]) -> Option<Settings> {
        let text: Vec<u8> = text.iter().copied().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=').collect();
        let bytes = STANDARD_NO_PAD.decode(text).ok()?;
        let mut rest = bytes.as_slice();
        let [version] = take(&mut rest)?;
        let waveform = match version {
            SHORT => i32::from(i8::from_le_bytes(take(&mut rest)?)),
            FULL => i32::from_le_bytes(take(&mut rest)?),
            _ => return None,
        };
        let mut settings = Settings { waveform: Waveform::numbered(waveform.into())?, ..Settings::default() };
        for (name, scale, field) in FIELDS {
            *field(&mut settings) = if version == FULL || scale == Scale::Time {
                scale.limit(f32::from_le_bytes(take(&mut rest)?))
            } else {
                // The byte cannot reach 128, so its top value stands for 1, which turns a filter off.
                let steps = i8::from_le_bytes(take(&mut rest)?);
                scale.to_setting(if steps == i8::MAX { 1.0 } else { f32::from(steps) / 128.0 })
            };
            rest.split_off(..unused_after(name, version))?;
        }
        Some(settings)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
