//! Rasterises a display list in horizontal bands, which share no pixels and so run on any core.

mod discs;
mod dispatch;
mod gather;
mod lanes;
mod masks;
mod patches;
mod reference;
mod shapes;
mod sprites;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use self::dispatch::{Finish, Vectors};
use super::color::Pixel;
use super::cores::{self, Spread};
use super::geometry::Bounds;
use super::list::{Command, Kind, List};
use super::{Blend, Color, Image};

/// With less work than this, in pixels, waking other threads takes longer than they save.
const PARALLEL_WORK: usize = 200_000;

/// Choices that change the speed of rasterising, and never its result.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// `None` is the reference path.
    vectors: Option<Vectors>,
    band_height: usize,
    parallel_work: usize,
    spread: Option<Spread>,
}

impl Options {
    /// A band of this height stays in a core's own cache.
    pub fn fastest() -> Self {
        Self {
            vectors: Vectors::available().next(),
            band_height: 64,
            parallel_work: PARALLEL_WORK,
            spread: cores::chosen(),
        }
    }
}

/// A working copy of part of the target. Each row has spare pixels after it, and there is a spare row, so a kernel may
/// write a whole vector from any pixel, and rows do not compete for the same cache sets.
struct Band<'a> {
    pixels: &'a mut [Pixel],
    stride: usize,
    bounds: Bounds,
    queue: patches::Queue,
}

impl Band<'_> {
    #[inline(always)]
    fn index(&self, x: i32, y: i32) -> usize {
        (y - self.bounds.top) as usize * self.stride + (x - self.bounds.left) as usize
    }

    /// `len` pixels from column `x` in each of the area's rows.
    #[inline(always)]
    fn rows_from(&mut self, x: i32, area: Bounds, len: usize) -> impl Iterator<Item = &mut [Pixel]> {
        let (start, stride) = (self.index(x, area.top), self.stride);
        assert!(len <= stride);
        let mut rest = &mut self.pixels[start..][..area.height() * stride];
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (row, after) = std::mem::take(&mut rest).split_at_mut_checked(stride)?;
                rest = after;
                Some(&mut row[..len])
            },
        )
    }

    #[inline(always)]
    fn row(&mut self, y: i32, area: Bounds) -> &mut [Pixel] {
        let start = self.index(area.left, y);
        &mut self.pixels[start..start + area.width()]
    }
}

/// The part of a command that is in one band.
#[derive(Clone, Copy)]
struct Job<'a> {
    /// The whole command's, which its coordinates are relative to.
    bounds: Bounds,
    area: Bounds,
    finish: Finish,
    images: &'a [Image],
    vectors: Option<Vectors>,
}

/// Draws `list` on `target`, after filling it with `clear` if that is given.
pub fn run(list: &List, clear: Option<Pixel>, target: &mut Image, options: Options) {
    if list.commands.is_empty() && clear.is_none() {
        return;
    }
    let whole = Bounds::of_size(target.width(), target.height());
    let spread = options.spread.filter(|_| list.cost.work >= options.parallel_work);
    let batches: Vec<&Command> = list.commands.iter().filter(|command| is_batch(command)).collect();
    let mut expanded = vec![Vec::new(); batches.len()];
    cores::for_each(spread, batches.iter().zip(&mut expanded), |(batch, to)| *to = expand(batch, &list.images));
    let bins = bin(list, &expanded, whole.height().div_ceil(options.band_height), options.band_height);

    let draw = |(index, (rows, commands)): (usize, (&mut [Pixel], &Vec<&Command>))| {
        let top = (index * options.band_height) as i32;
        let bounds = Bounds { top, bottom: top + (rows.len() / whole.width()) as i32, ..whole };
        draw_band(rows, bounds, clear, commands, &list.images, options.vectors);
    };
    let (pixels, band_len) = (target.pixels_mut(), whole.width() * options.band_height);
    cores::for_each(spread, pixels.chunks_mut(band_len).zip(&bins).enumerate(), draw);
}

fn is_batch(command: &Command) -> bool {
    matches!(command.kind, Kind::Tiles(_) | Kind::Outlines(_))
}

fn expand(batch: &Command, images: &[Image]) -> Vec<Command> {
    let command = |(bounds, kind)| Command { bounds, kind, blend: batch.blend, depth: batch.depth };
    let mut commands = Vec::new();
    match &batch.kind {
        Kind::Tiles(tiles) => {
            commands.reserve(tiles.len());
            commands.extend(tiles.place(batch.bounds, images).map(command));
        }
        Kind::Outlines(outlines) => commands.extend(outlines.place(batch.bounds).map(command)),
        _ => {}
    }
    commands
}

/// The commands that touch each band, in order, with each batch replaced by its expansion.
fn bin<'a>(list: &'a List, expanded: &'a [Vec<Command>], bands: usize, band_height: usize) -> Vec<Vec<&'a Command>> {
    let mut bins = vec![Vec::new(); bands];
    let mut expanded = expanded.iter();
    let band_of = |y: i32| (y as u32 / band_height as u32) as usize;
    for command in &list.commands {
        let parts = if is_batch(command) {
            expanded.next().map_or(&[][..], Vec::as_slice)
        } else {
            std::slice::from_ref(command)
        };
        for part in parts {
            for bin in &mut bins[band_of(part.bounds.top)..=band_of(part.bounds.bottom - 1)] {
                bin.push(part);
            }
        }
    }
    bins
}

fn draw_band(
    rows: &mut [Pixel],
    bounds: Bounds,
    clear: Option<Pixel>,
    commands: &[&Command],
    images: &[Image],
    vectors: Option<Vectors>,
) {
    thread_local!(static SCRATCH: RefCell<Vec<Pixel>> = const { RefCell::new(Vec::new()) });

    let touched = match clear {
        Some(pixel) if commands.is_empty() => return rows.fill(pixel),
        Some(_) => Some(bounds),
        None => commands.iter().map(|command| command.bounds).reduce(Bounds::union),
    };
    let Some(touched) = touched.and_then(|touched| touched.intersect(bounds)) else { return };
    let in_target = |y: i32| (y - bounds.top) as usize * bounds.width() + touched.left as usize;
    SCRATCH.with_borrow_mut(|scratch| {
        // An odd number of cache lines to the row.
        let stride = ((touched.width() + lanes::LANES).div_ceil(16) | 1) * 16;
        let len = stride * (touched.height() + 1);
        scratch.resize(scratch.len().max(len + 16), 0);
        let aligned = scratch.as_ptr().align_offset(64).min(16);
        let mut band =
            Band { pixels: &mut scratch[aligned..][..len], stride, bounds: touched, queue: Default::default() };
        match clear {
            Some(pixel) => band.pixels.fill(pixel),
            None => touched
                .rows()
                .for_each(|y| band.row(y, touched).copy_from_slice(&rows[in_target(y)..][..touched.width()])),
        }
        for (index, command) in commands.iter().enumerate() {
            commands.get(index + 2).copied().into_iter().for_each(gather::prefetch);
            if let Some(area) = command.bounds.intersect(touched) {
                let finish = Finish { flash: flash_of(&command.kind), blend: command.blend };
                let job = Job { bounds: command.bounds, area, finish, images, vectors };
                if vectors.is_some() && !matches!(command.blend, Blend::Custom(_)) {
                    draw_fast(&mut band, &job, &command.kind);
                } else {
                    reference::draw(&mut band, &job, &command.kind);
                }
            }
        }
        for y in touched.rows() {
            rows[in_target(y)..][..touched.width()].copy_from_slice(band.row(y, touched));
        }
    });
}

fn flash_of(kind: &Kind) -> Color {
    match kind {
        Kind::Sprite(texture) => texture.flash,
        Kind::Patch(patch) => patch.texture.as_ref().map_or(Color::CLEAR, |texture| texture.flash),
        _ => Color::CLEAR,
    }
}

#[inline]
fn draw_fast(band: &mut Band, job: &Job, kind: &Kind) {
    match kind {
        Kind::Fill(color) => shapes::fill(band, job, *color),
        Kind::Sprite(texture) => sprites::sprite(band, job, texture),
        Kind::Patch(patch) => patches::patch(band, job, patch),
        Kind::Shape(shape) => shapes::shape(band, job, shape),
        Kind::Disc(disc) => discs::disc(band, job, disc),
        Kind::Path(path) => match path.masks(job.area) {
            (outer, None) => masks::mask(band, job, &outer, [0, 0], path.fill),
            (outer, Some(inner)) => masks::stroked_mask(band, job, [&outer, &inner], path),
        },
        Kind::Label { label, left, top, color } => masks::mask(band, job, label.mask(), [*left, *top], *color),
        Kind::Clear(_) | Kind::Tiles(_) | Kind::Outlines(_) => reference::draw(band, job, kind),
    }
}
