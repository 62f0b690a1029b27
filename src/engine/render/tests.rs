//! What the renderer promises beyond single pixels: laziness, bounded lists, seams and true areas.

use super::*;

const MAGENTA: Color = Color::new(255, 0, 255, 255);

fn solid(width: u32, height: u32, color: Color) -> Image {
    let mut image = Image::new(width, height).unwrap();
    image.pixels_mut().fill(color.to_pixel());
    image
}

fn turned(radians: f64, scale: f64, [tx, ty]: Point) -> Pen<'static> {
    let (sin, cos) = libm::sincos(radians);
    let matrix = Affine { a: cos * scale, b: sin * scale, c: -sin * scale, d: cos * scale, tx, ty };
    Pen { matrix, ..Pen::default() }
}

/// The area that drawing covers, in pixels.
fn area<T>(draw: impl FnOnce(&mut Canvas) -> T) -> f64 {
    let mut canvas = Canvas::new(300, 300).unwrap();
    draw(&mut canvas);
    canvas.image().pixels().iter().map(|pixel| f64::from(pixel >> 24) / 255.0).sum()
}

#[test]
fn shapes_cover_their_true_areas_at_any_angle() {
    use std::f64::consts::PI;
    let (white, paint) = (Color::WHITE, Paint::fill(Color::WHITE));
    let outline = Paint { fill: Color::CLEAR, stroke: white, stroke_width: 3.0 };
    for pen in [0.0, 0.4, 2.0].map(|angle| turned(angle, 1.0, [150.3, 149.6])) {
        let centred = |width: f64, height: f64| Rect::new(-width / 2.0, -height / 2.0, width, height);
        let ends = [[-20.0, 0.0], [20.0, 0.0]];
        let cases = [
            (area(|c| c.rect(&pen, centred(40.5, 20.25), &paint)), 40.5 * 20.25),
            (area(|c| c.rect(&pen, centred(40.0, 20.0), &outline)), 800.0 - 34.0 * 14.0),
            (area(|c| c.rounded_rect(&pen, centred(40.0, 20.0), 8.0, &paint)), 800.0 - (4.0 - PI) * 64.0),
            (area(|c| c.ellipse(&pen, centred(32.0, 32.0), &paint)), PI * 256.0),
            (area(|c| c.ellipse(&pen, centred(32.0, 32.0), &outline)), PI * (256.0 - 169.0)),
            (area(|c| c.ellipse(&pen, centred(280.0, 280.0), &outline)), PI * (140.0 * 140.0 - 137.0 * 137.0)),
            (area(|c| c.ellipse(&pen, centred(120.0, 30.0), &paint)), PI * 900.0),
            (area(|c| c.line(&pen, ends, 8.0, Cap::Square, white)), 320.0),
            (area(|c| c.line(&pen, ends, 8.0, Cap::Project, white)), 384.0),
            (area(|c| c.line(&pen, ends, 8.0, Cap::Round, white)), 320.0 + PI * 16.0),
            (area(|c| assert!(c.polygon(&pen, &[[0.0, 0.0], [50.0, 0.0], [10.0, 30.0]], &paint))), 750.0),
            (area(|c| assert!(c.polygon(&pen, &centred(40.0, 20.0).corners(), &outline))), 800.0 - 34.0 * 14.0),
        ];
        for (index, (drawn, expected)) in cases.into_iter().enumerate() {
            assert!(
                (drawn / expected - 1.0).abs() < 0.01,
                "case {index}: {drawn}, not {expected}, under {:?}",
                pen.matrix
            );
        }
    }
}

#[test]
fn tiles_neither_part_nor_overlap_nor_bleed() {
    let mut sheet = solid(24, 24, MAGENTA);
    (8..16).for_each(|y| (8..16).for_each(|x| sheet.set(x, y, Color::new(0, 100, 0, 255))));
    for step in 0..120 {
        let k = f64::from(step);
        let angle = if step % 3 == 0 { k * 0.21 } else { 0.0 };
        let placed = turned(angle, 0.5 + k * 0.0625, [20.0 - k * 0.125, 9.0 + k / 7.0]);
        // Adding shows a pixel that is drawn twice as well as one that is missed.
        let pen = Pen { smooth: step % 2 == 0, blend: Blend::Additive, ..placed };
        let tile = |index: i32| Tile {
            image: 0,
            region: Region::new(8, 8, 8, 8),
            rect: Rect::new(f64::from(index % 30 - 15) * 8.0, f64::from(index / 30 - 15) * 8.0, 8.0, 8.0),
            flips: Flips { horizontal: index & 1 != 0, vertical: index & 2 != 0, diagonal: index & 4 != 0 },
            tint: Color::WHITE,
        };
        let mut canvas = Canvas::new(41, 37).unwrap();
        canvas.tiles(&pen, &[sheet.clone()], (0..900).map(tile).collect());
        assert!(*canvas.image() == solid(41, 37, Color::new(0, 100, 0, 255)), "step {step}");
    }
}

#[test]
fn a_picture_stays_as_it_was_and_is_rasterised_only_on_demand() {
    let mut canvas = Canvas::new(4, 4).unwrap();
    let mut stamp = solid(4, 4, Color::WHITE);
    canvas.sprite(&Pen::default(), &stamp, &Sprite::new(stamp.whole(), Rect::new(0.0, 0.0, 4.0, 4.0)));
    let first = canvas.picture();
    stamp.set(0, 0, MAGENTA);
    canvas.clear(Color::BLACK, None);
    assert_eq!(canvas.picture().image().get(0, 0), Some(Color::BLACK));
    assert!(!first.is_rasterised());
    assert_eq!(std::thread::spawn(move || first.image().get(0, 0)).join().unwrap(), Some(Color::WHITE));
}

#[test]
fn the_result_does_not_depend_on_when_it_is_rasterised() {
    let play = |between_frames: fn(&mut Canvas)| {
        let mut canvas = Canvas::new(40, 40).unwrap();
        for frame in 0..200u8 {
            let pen = Pen { depth: -f32::from(frame), ..turned(frame.into(), 1.0, [20.0, 20.0]) };
            canvas.rect(&pen, Rect::new(0.0, 0.0, 15.0, 4.0), &Paint::fill(Color::new(frame, 90, 0, 70)));
            canvas.end_frame();
            between_frames(&mut canvas);
        }
        canvas.image().clone()
    };
    let at_the_end = play(|_| {});
    assert!(play(|canvas| drop(canvas.picture())) == at_the_end);
    assert!(play(|canvas| drop(canvas.picture().image().clone())) == at_the_end);
    assert!(play(|canvas| drop(canvas.image().clone())) == at_the_end);
}

#[test]
fn a_canvas_that_is_never_cleared_holds_a_bounded_list() {
    let mut canvas = Canvas::new(8, 8).unwrap();
    let (mut image, dot) = (solid(256, 256, Color::WHITE), Rect::new(0.0, 0.0, 1.0, 1.0));
    for frame in 0..300 {
        image.set(0, 0, Color::new(frame as u8, 0, 0, 255));
        for _ in 0..100 {
            canvas.sprite(&Pen::default(), &image, &Sprite::new(image.whole(), dot));
        }
        canvas.end_frame();
        assert!(canvas.pending_bytes() <= 1 << 20 && canvas.list.images.len() <= 20, "frame {frame}");
    }
}

#[test]
fn every_translucent_pixel_survives_a_png() {
    let mut image = Image::new(256, 256).unwrap();
    (0..=255).for_each(|a| (0..=255).for_each(|r| image.set(r.into(), a.into(), Color::new(r, 255 - r, 7, a))));
    assert!(Image::decode(&image.to_png()).unwrap() == image);
}

#[test]
fn a_pngs_text_is_found_before_or_after_its_pixels_and_in_a_file_cut_short() {
    let plain = solid(9, 5, MAGENTA).to_png();
    let marked = super::with_png_text(plain.clone(), "mark", "12");
    let (chunk, (body, end)) = (&marked[33..52], plain.split_at(plain.len() - 12));
    assert!(chunk.starts_with(b"\0\0\0\x07tEXtmark\x0012"));
    for png in [&marked[..], &marked[..62], &[body, chunk, end].concat()] {
        assert_eq!(super::png_text(png, "mark").as_deref(), Some("12"));
        assert_eq!(super::png_text(png, "other"), None);
    }
    assert_eq!(super::png_text(&plain, "mark"), None);
    assert!(Image::decode(&marked).unwrap() == solid(9, 5, MAGENTA));
}

#[test]
fn a_cut_or_altered_png_is_an_error_or_an_image_and_never_a_panic() {
    let png = solid(9, 5, MAGENTA).to_png();
    assert_eq!(Image::decode(b"<svg></svg>"), Err(ImageError::Format));
    assert!(matches!(Image::decode(&png[..png.len() / 2]), Err(ImageError::Damaged(_))));
    for index in 0..png.len() {
        let mut altered = png.clone();
        altered[index] ^= 0x55;
        for data in [&altered[..], &png[..index]] {
            assert!(Image::decode(data).ok().is_none_or(|image| image.width() == 9));
        }
    }
}

#[test]
fn a_damaged_font_is_refused_or_draws_without_a_panic() {
    let original = dejavu::sans_mono::bold();
    assert!(Font::from_bytes(original[..100].to_vec()).is_none());
    let mut drawn = 0;
    for stride in (0..24).map(|step| 101 + step * step * 37) {
        let mut data = original.to_vec();
        data.iter_mut().skip(300).step_by(stride).for_each(|byte| *byte = !*byte);
        let Some(font) = Font::from_bytes(data) else { continue };
        let layout =
            TextStyle { wrap_width: 90.0, ..TextStyle::new(font, 14.0) }.layout("Quick jigs, naïve waltz: 0123");
        for angle in [0.0, 0.3] {
            drawn += usize::from(
                area(|c| c.text(&turned(angle, 1.0, [50.0, 50.0]), &layout, [0.0, 0.0], Color::WHITE)) > 0.0,
            );
        }
    }
    assert!(drawn > 10, "only {drawn} damaged fonts drew anything");
}
