//! A layer's blend modes: the W3C's compositing formulas, and Aseprite's three more, rounded as it rounds them.

use aseprite_loader::binary::blend_mode::BlendMode;

use super::Rgba;

/// `a * b / 255`, to the nearest.
pub fn times(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

#[inline]
pub fn blend(mode: BlendMode, below: Rgba, above: Rgba, opacity: i32) -> Rgba {
    let alpha = times(above[3].into(), opacity);
    if alpha == 0 {
        return below;
    } else if below[3] == 0 || alpha == 255 && mode == BlendMode::Normal {
        return [above[0], above[1], above[2], alpha as u8];
    }
    let (backing, [below, above]) = (i32::from(below[3]), [below, above].map(|[r, g, b, _]| [r, g, b].map(i32::from)));
    let total = alpha + backing - times(backing, alpha);
    let over = |color: [i32; 3]| zip(below, color, |below, color| below + (color - below) * alpha / total);
    let mut result = over(above);
    if mode != BlendMode::Normal {
        // The mode counts for less where either layer is translucent.
        let mixed = over(mix(mode, below, above));
        for share in [backing, times(backing, alpha)] {
            result = zip(result, mixed, |plain, mixed| plain + times(mixed - plain, share));
        }
    }
    [result[0], result[1], result[2], total].map(|channel| channel as u8)
}

fn zip(a: [i32; 3], b: [i32; 3], combine: impl Fn(i32, i32) -> i32) -> [i32; 3] {
    [combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2])]
}

fn mix(mode: BlendMode, below: [i32; 3], above: [i32; 3]) -> [i32; 3] {
    let channel: fn(i32, i32) -> i32 = match mode {
        BlendMode::Normal | BlendMode::Unknown(_) => |_, above| above,
        BlendMode::Multiply => times,
        BlendMode::Screen => screen,
        BlendMode::Overlay => |below, above| hard_light(above, below),
        BlendMode::Darken => i32::min,
        BlendMode::Lighten => i32::max,
        BlendMode::ColorDodge => |below, above| divide(below, 255 - above),
        BlendMode::ColorBurn => |below, above| 255 - divide(255 - below, above),
        BlendMode::HardLight => hard_light,
        BlendMode::SoftLight => soft_light,
        BlendMode::Difference => |below, above| (below - above).abs(),
        BlendMode::Exclusion => |below, above| below + above - 2 * times(below, above),
        BlendMode::Addition => |below, above| (below + above).min(255),
        BlendMode::Subtract => |below, above| (below - above).max(0),
        BlendMode::Divide => divide,
        BlendMode::Hue => return recolor(above, Some(below), below),
        BlendMode::Saturation => return recolor(below, Some(above), below),
        BlendMode::Color => return recolor(above, None, below),
        BlendMode::Luminosity => return recolor(below, None, above),
    };
    zip(below, above, channel)
}

fn screen(below: i32, above: i32) -> i32 {
    below + above - times(below, above)
}

fn hard_light(below: i32, above: i32) -> i32 {
    if above < 128 { times(below, 2 * above) } else { screen(below, 2 * above - 255) }
}

fn divide(part: i32, whole: i32) -> i32 {
    if part >= whole { 255 * part.signum() } else { (part * 255 + whole / 2) / whole }
}

fn soft_light(below: i32, above: i32) -> i32 {
    let (base, push) = (f64::from(below) / 255.0, f64::from(2 * above - 255) / 255.0);
    let lightest = if base <= 0.25 { ((16.0 * base - 12.0) * base + 4.0) * base } else { base.sqrt() };
    let room = if push <= 0.0 { base * (1.0 - base) } else { lightest - base };
    ((base + push * room) * 255.0 + 0.5) as i32
}

/// A colour with the saturation and the luminosity of others.
fn recolor(color: [i32; 3], saturation: Option<[i32; 3]>, luminosity: [i32; 3]) -> [i32; 3] {
    let unit = |color: [i32; 3]| color.map(|channel| f64::from(channel) / 255.0);
    let range = |[r, g, b]: [f64; 3]| (r.min(g).min(b), r.max(g).max(b));
    let light = |[r, g, b]: [f64; 3]| 0.3 * r + 0.59 * g + 0.11 * b;
    let mut color = unit(color);
    if let Some((least, most)) = saturation.map(|other| range(unit(other))) {
        let (low, high) = range(color);
        color = color.map(|channel| if high > low { (channel - low) * (most - least) / (high - low) } else { 0.0 });
    }
    let shift = light(unit(luminosity)) - light(color);
    color = color.map(|channel| channel + shift);
    let (middle, (low, high)) = (light(color), range(color));
    for (is_outside, room, reach) in [(low < 0.0, middle, middle - low), (high > 1.0, 1.0 - middle, high - middle)] {
        if is_outside && reach > 0.0 {
            color = color.map(|channel| middle + (channel - middle) * room / reach);
        }
    }
    color.map(|channel| ((channel * 255.0) as i32).clamp(0, 255))
}
