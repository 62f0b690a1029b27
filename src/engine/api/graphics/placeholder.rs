//! Stand-ins for sprites that are not there, such as those of Codea's asset packs.

use crate::engine::project::GamePath;
use crate::engine::render::{Align, Canvas, Color, Family, Font, Image, Paint, Pen, Rect, TextStyle};

/// Games lay themselves out by their sprites' sizes. The first entry whose words are all in a path gives its size.
const SIZES: [(&[&str], [u32; 2]); 16] = [
    (&["planet", "cute"], [101, 171]),
    (&["cargo", "fill"], [256, 256]),
    (&["cargo", "crate"], [42, 42]),
    (&["background"], [800, 600]),
    (&["tyrian", "bullet"], [12, 14]),
    (&["tyrian"], [28, 28]),
    (&["space", "art", "bullet"], [9, 33]),
    (&["space", "art", "star"], [24, 24]),
    (&["space", "art"], [98, 76]),
    (&["space", "cute"], [200, 200]),
    (&["platformer", "guy"], [66, 92]),
    (&["platformer"], [70, 70]),
    (&["cargo", "button"], [110, 54]),
    (&["small", "world"], [56, 60]),
    (&["blocks"], [128, 128]),
    (&[], [64, 64]),
];

/// A box of a plausible size, in a colour that comes from the name, with the name on it.
pub fn image(path: &GamePath) -> Image {
    let lower = path.relative().to_lowercase();
    let matching = SIZES.iter().find(|(words, _)| words.iter().all(|word| lower.contains(word)));
    let [width, height] = matching.map_or([64, 64], |(_, size)| *size);
    let mut canvas = Canvas::new(width, height).expect("the sizes are within the limits");
    let (width, height) = (f64::from(width), f64::from(height));

    // Planet Cute's sprites leave their top clear, so that blocks stack.
    let body = if lower.contains("planet") && lower.contains("cute") { height * 0.7 } else { height };
    let name = path.stem().replace('_', " ");
    let [r, g, b, _] = crc32fast::hash(name.as_bytes()).to_le_bytes().map(|byte| 50 + byte / 2);
    let paint =
        Paint { fill: Color::new(r, g, b, 230), stroke: Color::new(r + 70, g + 70, b + 70, 255), stroke_width: 1.0 };
    canvas.rounded_rect(&Pen::default(), Rect::new(0.0, 0.0, width, body), 4.0, &paint);

    let size = (width / 6.5).clamp(7.0, 20.0);
    let style =
        TextStyle { font: Font::embedded(Family::Sans, false), size, wrap_width: width - 2.0, align: Align::Center };
    let label = style.layout(&name);
    canvas.text(&Pen::default(), &label, [(width - label.width) / 2.0, (body - label.height) / 2.0], Color::WHITE);
    canvas.image().clone()
}
