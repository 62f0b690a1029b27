//! Blend modes: how a drawn pixel combines with the one under it.

use super::color::{Pixel, multiply, scale, zip};

/// Under every mode but `Custom`, a transparent source changes nothing. The vector kernels rely on that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    #[default]
    Normal,
    Additive,
    Multiply,
    Custom(Factors),
}

/// A blend in OpenGL's terms. Each pair is the source's factor and then the destination's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Factors {
    pub color: [Factor; 2],
    pub alpha: [Factor; 2],
    /// For the colour and then the alpha.
    pub equations: [Equation; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    DstColor,
    OneMinusDstColor,
    SrcAlphaSaturate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equation {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

impl Blend {
    /// The mode for these factors: a named one, which is much faster, if they amount to it.
    pub fn from_factors(mut factors: Factors) -> Self {
        // Sources are premultiplied, so the usual request to multiply by their alpha is already met.
        for pair in [&mut factors.color, &mut factors.alpha] {
            if pair[0] == Factor::SrcAlpha {
                pair[0] = Factor::One;
            }
        }
        let named = [Self::Normal, Self::Additive, Self::Multiply];
        named.into_iter().find(|mode| mode.factors() == factors).unwrap_or(Self::Custom(factors))
    }

    pub fn factors(self) -> Factors {
        let pair = match self {
            Self::Normal => [Factor::One, Factor::OneMinusSrcAlpha],
            Self::Additive => [Factor::One, Factor::One],
            Self::Multiply => [Factor::DstColor, Factor::OneMinusSrcAlpha],
            Self::Custom(factors) => return factors,
        };
        Factors { color: pair, alpha: pair, equations: [Equation::Add; 2] }
    }

    pub(super) fn apply(self, source: Pixel, under: Pixel) -> Pixel {
        let clear = 255 - (source >> 24);
        match self {
            Self::Normal => zip(source, scale(under, clear), |a, b| a + b),
            Self::Additive => zip(source, under, |a, b| a + b),
            Self::Multiply => multiply(under, zip(source, 0, |channel, _| channel + clear)),
            Self::Custom(Factors { color, alpha, equations }) => {
                let color = equations[0].apply(color, source, under);
                let alpha = equations[1].apply(alpha, source, under);
                color & 0x00FF_FFFF | alpha & 0xFF00_0000
            }
        }
    }
}

impl Factor {
    fn value(self, source: Pixel, under: Pixel) -> Pixel {
        let alpha = |pixel: Pixel| (pixel >> 24) * 0x0101_0101;
        match self {
            Self::Zero => 0,
            Self::One => !0,
            Self::SrcColor => source,
            Self::OneMinusSrcColor => !source,
            Self::SrcAlpha => alpha(source),
            Self::OneMinusSrcAlpha => !alpha(source),
            Self::DstAlpha => alpha(under),
            Self::OneMinusDstAlpha => !alpha(under),
            Self::DstColor => under,
            Self::OneMinusDstColor => !under,
            Self::SrcAlphaSaturate => alpha(source).min(!alpha(under)) | 0xFF00_0000,
        }
    }
}

impl Equation {
    fn apply(self, factors: [Factor; 2], source: Pixel, under: Pixel) -> Pixel {
        let new = multiply(source, factors[0].value(source, under));
        let old = multiply(under, factors[1].value(source, under));
        match self {
            Self::Add => zip(new, old, |a, b| a + b),
            Self::Subtract => zip(new, old, u32::saturating_sub),
            Self::ReverseSubtract => zip(old, new, u32::saturating_sub),
            Self::Min => zip(source, under, u32::min),
            Self::Max => zip(source, under, u32::max),
        }
    }
}
