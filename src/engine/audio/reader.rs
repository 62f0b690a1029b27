//! Decodes or synthesises a clip's frames in order, from any of them on.

use std::sync::Arc;

use super::Frame;
use super::clip::{Clip, Data};
use super::cursor::Resampler;
use super::effect::Synth;
use super::file::Decoder;

pub enum Reader {
    /// Nothing to read: the samples are in the clip, or the file has no more.
    Empty,
    File {
        decoder: Box<Decoder>,
        packet: Vec<Frame>,
        used: usize,
    },
    Chain(Box<Chain>),
    Effect(Box<Synth>),
}

impl Reader {
    pub fn open(clip: &Clip, position: u64) -> Reader {
        match &clip.data {
            Data::Samples(_) => Reader::Empty,
            Data::Encoded(stream) => Decoder::open(stream, position).map_or(Reader::Empty, |it| Reader::File {
                decoder: Box::new(it),
                packet: Vec::new(),
                used: 0,
            }),
            Data::Chain(links) => {
                let (links, rate) = (Arc::clone(links), clip.rate());
                Reader::Chain(Box::new(Chain { links, rate, begun: 0, skip: position, left: 0, link: None }))
            }
            Data::Effect(settings) => {
                let mut synth = Box::new(Synth::new(settings));
                synth.skip_to(position);
                Reader::Effect(synth)
            }
        }
    }

    /// Does a packet's worth of the work that the next frame needs, if it needs any.
    pub fn prepare(&mut self) {
        if let Reader::File { decoder, packet, used } = self
            && *used == packet.len()
        {
            packet.clear();
            *used = 0;
            if !decoder.read(packet) {
                *self = Reader::Empty;
            }
        }
    }

    pub fn next(&mut self) -> Option<Frame> {
        loop {
            match self {
                Reader::Empty => return None,
                Reader::Effect(synth) => return Some([synth.next_sample(); 2]),
                Reader::Chain(chain) => return chain.next(),
                Reader::File { packet, used, .. } if *used < packet.len() => {
                    *used += 1;
                    return Some(packet[*used - 1]);
                }
                Reader::File { .. } => self.prepare(),
            }
        }
    }
}

/// Reads one link after another, all at one rate.
pub struct Chain {
    links: Arc<[Arc<Clip>]>,
    rate: u32,
    /// How many links have been begun or passed over.
    begun: usize,
    /// The frames that are still to be passed over.
    skip: u64,
    /// The frames that the present link has yet to give.
    left: u64,
    /// That link, and how many of its own frames make one of the chain's.
    link: Option<(Resampler, f64)>,
}

impl Chain {
    fn next(&mut self) -> Option<Frame> {
        while self.left == 0 {
            let link = self.links.get(self.begun)?;
            let (frames, step) = (link.frames_at(self.rate), f64::from(link.rate()) / f64::from(self.rate));
            let skipped = self.skip.min(frames);
            (self.begun, self.skip, self.left) = (self.begun + 1, self.skip - skipped, frames - skipped);
            let position = (skipped as f64 * step) as u64;
            self.link = (self.left > 0).then(|| (Resampler::new(Arc::clone(link), position, 0..0, false), step));
        }
        self.left -= 1;
        self.link.as_mut().map(|(link, step)| link.next(*step, false).unwrap_or_default())
    }
}
