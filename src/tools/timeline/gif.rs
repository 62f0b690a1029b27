//! A stretch of a run as an animated GIF.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use gif::{AnyExtension, Encoder, Extension, Frame, Repeat};

use super::Timeline;
use crate::engine::game::Game;
use crate::engine::outputs::{ANIMATION_MARK, Kind};
use crate::engine::project::Project;
use crate::engine::render::{Image, Picture};

/// How much of the run is shown, unless a stretch is marked; and at most.
const SECONDS: u64 = 6;
const MAX_SECONDS: u64 = 20;
/// Browsers slow down a GIF whose frames are much shorter than this rate makes them.
const MAX_FPS: u64 = 30;
/// From 1 to 30: the quantiser looks at one pixel in so many.
const QUANTISER_SPEED: i32 = 20;

/// Pictures that are still to be rasterised, on any thread.
pub struct Clip {
    /// Each with the hundredths of a second that it lasts.
    frames: Vec<(Picture, u16)>,
}

impl Clip {
    /// Replays a stretch, or the last seconds, and leaves the game as it was.
    pub fn of(timeline: &mut Timeline, game: &mut Game, stretch: Option<Range<u64>>) -> Result<Clip, String> {
        let (fps, now, was_visiting) = (u64::from(game.fps()), game.position(), timeline.is_visiting());
        let Range { start, end } = stretch.unwrap_or(now.saturating_sub(SECONDS * fps)..now);
        let (before, mut frames) = (game.snapshot(), Vec::new());
        timeline.seek(game, start.max(end.saturating_sub(MAX_SECONDS * fps)))?;
        let (start, every) = (game.position(), fps.div_ceil(MAX_FPS));
        for position in start + 1..=end {
            timeline.replay_frame(game);
            let hundredths = |position: u64| (position - start) * 100 / fps;
            let delay = (hundredths(position + every) - hundredths(position)) as u16;
            frames.extend((end - position).is_multiple_of(every).then(|| (game.picture(), delay)));
            timeline.follow_break(game);
        }
        match was_visiting {
            true => game.restore(&before).map_err(|error| error.to_string())?,
            false => timeline.return_to_present(game),
        }
        if frames.is_empty() { Err("there are no frames to save yet".into()) } else { Ok(Clip { frames }) }
    }

    pub fn write(self, file: &Path, project: &Project) -> Result<(), String> {
        Kind::Animation.check(file, project)?;
        let bytes = self.encode().map_err(|error| format!("cannot make {}: {error}", file.display()))?;
        Kind::Animation.write(file, &bytes, project)
    }

    fn encode(self) -> Result<Vec<u8>, gif::EncodingError> {
        let (width, height) = (self.frames[0].0.width(), self.frames[0].0.height());
        let mut encoder = Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        encoder.write_raw_extension(AnyExtension(Extension::Comment as u8), &[ANIMATION_MARK])?;
        let mut last: Option<Image> = None;
        for (picture, delay) in self.frames.into_iter().filter(|(it, _)| (it.width(), it.height()) == (width, height)) {
            let image = picture.image().opaque();
            encoder.write_frame(&Frame { delay, ..changes(last.as_ref(), &image) })?;
            last = Some(image);
        }
        encoder.into_inner()
    }
}

/// A frame with the pixels that differ from the last, and the rest left to show through.
fn changes(last: Option<&Image>, image: &Image) -> Frame<'static> {
    let (width, pixels) = (image.width() as usize, image.pixels());
    let differs = |index: &usize| last.is_none_or(|last| last.pixels()[*index] != pixels[*index]);
    let changed: Vec<usize> = (0..pixels.len()).filter(differs).collect();
    let Some((first, last)) = changed.first().zip(changed.last()) else {
        let (palette, buffer) = (Some(vec![0; 3]), Cow::Borrowed(&[0][..]));
        return Frame { width: 1, height: 1, transparent: Some(0), palette, buffer, ..Frame::default() };
    };
    let columns = || changed.iter().map(|index| index % width);
    let (left, top) = (columns().min().unwrap_or(0), first / width);
    let (across, down) = (columns().max().unwrap_or(0) + 1 - left, last / width + 1 - top);
    let mut rgba = vec![[0; 4]; across * down];
    for index in changed {
        let [_, red, green, blue] = pixels[index].to_be_bytes();
        rgba[(index / width - top) * across + index % width - left] = [red, green, blue, 255];
    }
    let frame = Frame::from_rgba_speed(across as u16, down as u16, rgba.as_flattened_mut(), QUANTISER_SPEED);
    Frame { left: left as u16, top: top as u16, ..frame }
}
