//! The frames of an animated GIF, WebP or PNG.

use std::io::Cursor;

use ::image::codecs::gif::GifDecoder;
use ::image::codecs::png::PngDecoder;
use ::image::codecs::webp::WebPDecoder;
use ::image::{AnimationDecoder, Frames, ImageFormat};

use super::codec::unreadable;
use super::{Image, ImageError};

/// Browsers show a frame for this long if it asks for 10 ms or less, and files rely on that.
const USUAL_MILLISECONDS: u32 = 100;

/// Each frame whole, with its milliseconds. They are decoded as they are asked for.
pub type Movie<'a> = Box<dyn Iterator<Item = Result<(Image, u32), ImageError>> + 'a>;

/// A still image has one frame.
pub fn movie(data: &[u8]) -> Result<Movie<'_>, ImageError> {
    Image::decoded_bytes(data)?;
    let Some(frames) = frames(data).map_err(unreadable)? else {
        return Ok(Box::new(std::iter::once_with(|| Ok((Image::decode(data)?, USUAL_MILLISECONDS)))));
    };
    Ok(Box::new(frames.map(|frame| {
        let frame = frame.map_err(unreadable)?;
        let (pixels, (time, parts)) = (frame.buffer(), frame.delay().numer_denom_ms());
        let milliseconds = Some(time / parts).filter(|time| *time > 10).unwrap_or(USUAL_MILLISECONDS);
        Ok((Image::from_rgba([pixels.width(), pixels.height()], pixels.as_chunks().0)?, milliseconds))
    })))
}

fn frames(data: &[u8]) -> ::image::ImageResult<Option<Frames<'_>>> {
    let source = Cursor::new(data);
    Ok(match ::image::guess_format(data)? {
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(source)?;
            // A frame states a size of its own, apart from the file's.
            ::image::ImageDecoder::set_limits(&mut decoder, ::image::Limits::default())?;
            Some(decoder.into_frames())
        }
        ImageFormat::WebP => {
            Some(WebPDecoder::new(source)?).filter(WebPDecoder::has_animation).map(WebPDecoder::into_frames)
        }
        ImageFormat::Png => {
            let decoder = PngDecoder::with_limits(source, ::image::Limits::default())?;
            if decoder.is_apng()? { Some(decoder.apng()?.into_frames()) } else { None }
        }
        _ => None,
    })
}
