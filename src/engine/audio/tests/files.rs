//! Files as tools write them.

use super::*;

const SAMPLES: [u8; 6] = [0, 0x40, 0, 0xe0, 0, 0x10];
const HEARD: [Frame; 3] = [[0.5; 2], [-0.25; 2], [0.125; 2]];

fn refusal(bytes: &[u8]) -> String {
    Clip::decode(bytes).err().unwrap()
}

fn id3(body: &[u8]) -> Vec<u8> {
    [b"ID3\x03\0\0", &[21, 14, 7, 0].map(|shift| (body.len() >> shift & 127) as u8)[..], body].concat()
}

#[test]
fn each_format_decodes_to_the_tone_that_was_encoded() {
    let files = [
        (asset!("tone8.wav"), 0.2, [441, 441]),
        (asset!("tone16.wav"), 0.1, [441, 661]),
        (asset!("short.ogg"), 0.5, [441, 661]),
        (asset!("short.mp3"), 0.5, [441, 661]),
        (asset!("long.ogg"), 4.0, [441, 441]),
        (asset!("long.mp3"), 4.0, [441, 441]),
    ];
    for (index, (bytes, seconds, tones)) in files.into_iter().enumerate() {
        let clip = Clip::decode(bytes).unwrap();
        assert_eq!(clip.duration(), seconds, "file {index}");
        let (rate, frames) = (clip.rate(), render(clip));
        for (side, hertz) in tones.into_iter().enumerate() {
            let distance = distance_from_tone(&frames, side, hertz, rate, 0);
            assert!(distance < 0.025, "file {index}, side {side}: {distance}");
        }
    }
}

#[test]
fn a_long_file_stays_compressed_and_seeks_and_loops_to_the_frame() {
    for bytes in [asset!("long.ogg"), asset!("long.mp3")] {
        let whole = render(Clip::decode(bytes).unwrap());
        let clip = Arc::new(Clip::decode(bytes).unwrap());
        assert_eq!(clip.bytes(), bytes.len());
        let mut rig = Rig::new(clip.rate());
        rig.play(&clip, |source| {
            source.looping = true;
            source.seek(3.5);
        });
        let expected = [&whole[77_175..], &whole[..5000]].concat();
        let heard = rig.mix(expected.len());
        assert!(is_near(&heard, &expected));
    }
}

#[test]
fn a_file_cut_short_or_changed_plays_what_it_can_or_says_why_not() {
    let half = Clip::decode(&asset!("tone8.wav")[..44 + 1100]).unwrap();
    assert!((0.09..0.11).contains(&half.duration()), "{}", half.duration());
    for bytes in [asset!("tone8.wav"), asset!("short.ogg"), asset!("short.mp3"), &asset!("saw.flac")[..400]] {
        for index in (0..48).chain((48..bytes.len()).step_by(211)) {
            let mut changed = bytes.to_vec();
            changed[index] ^= 0xff;
            for clip in [Clip::decode(changed), Clip::decode(&bytes[..index])].into_iter().flatten() {
                assert!(render(clip).as_flattened().iter().all(|sample| sample.abs() <= 1.0));
            }
        }
    }
    for bytes in [&b""[..], asset!("text.wav"), b"\0\0\0\x18ftypM4A "] {
        let problem = Clip::decode(bytes).err().unwrap();
        assert!(problem.starts_with("it is not a WAV, Ogg Vorbis, MP3 or FLAC file"), "{problem}");
    }
}

#[test]
fn a_wav_plays_whatever_its_sizes_say() {
    let plain = wav(&[format(1, 1, 16), chunk(b"data", &SAMPLES)]);
    for (at, sizes) in [(4, [0, 38, 1000, u32::MAX]), (40, [0, 8, 0x7fff_f000, u32::MAX])] {
        for size in sizes {
            let mut file = plain.clone();
            file[at..at + 4].copy_from_slice(&size.to_le_bytes());
            assert_eq!(render(Clip::decode(file).unwrap()), HEARD, "{size} at {at}");
        }
    }
}

#[test]
fn a_wav_plays_whatever_other_chunks_it_has_and_in_any_order() {
    let (format, data) = (format(1, 1, 16), chunk(b"data", &SAMPLES));
    let (odd, broken) = (chunk(b"note", b"odd"), chunk(b"LIST", b"INFOINAM\xff\xff\0\0"));
    let padded = [odd.clone(), vec![0]].concat();
    for other in [odd, padded, broken] {
        for chunks in [[&other, &format, &data], [&format, &other, &data], [&data, &format, &other]] {
            assert_eq!(render(Clip::decode(wav(&chunks.map(Vec::clone))).unwrap()), HEARD, "{chunks:?}");
        }
    }
}

#[test]
fn surround_sound_keeps_its_sides() {
    // Front left, front right, centre, bass, back left and back right, in turn.
    let samples: Vec<u8> = (0..36).flat_map(|index| [0, if index % 7 == 0 { 0x40 } else { 0 }]).collect();
    let back = 0.5 * std::f32::consts::FRAC_1_SQRT_2;
    let heard = render(Clip::decode(wav(&[format(1, 6, 16), chunk(b"data", &samples)])).unwrap());
    assert_eq!(heard, [[0.5, 0.0], [0.0, 0.5], [0.25; 2], [0.25; 2], [back, 0.0], [0.0, back]]);
}

#[test]
fn tags_are_passed_over_however_large_and_however_like_sound() {
    let art = id3(&asset!("long.mp3").repeat(200));
    let edge = [b"APETAGEX\0\0\0\0".as_slice(), &(8532 + 32_u32).to_le_bytes(), &[0; 7], &[0x80], &[0; 8]].concat();
    let ape = [&edge, asset!("long.mp3"), &edge].concat();
    let old = [b"TAG".as_slice(), &[b' '; 125]].concat();
    // The first frame is the encoder's header, which gives the length.
    let headless = &asset!("short.mp3")[400..];
    for sound in [asset!("short.mp3"), headless, asset!("saw.flac")] {
        let tagged = [&art, &id3(b"more")[..], sound, &ape, &old].concat();
        assert!(render(Clip::decode(tagged).unwrap()) == render(Clip::decode(sound).unwrap()));
    }
}

#[test]
fn files_joined_end_to_end_play_as_one_and_are_sought_in() {
    for link in [asset!("short.ogg"), asset!("long.ogg"), asset!("short.mp3"), asset!("long.mp3"), asset!("saw.flac")] {
        let (once, chain) = (render(Clip::decode(link).unwrap()), link.repeat(3));
        assert!(render(Clip::decode(&*chain).unwrap()) == once.repeat(3));
        let clip = Arc::new(Clip::decode(chain).unwrap());
        let mut rig = Rig::new(clip.rate());
        rig.play(&clip, |source| source.seek((2 * once.len() - 100) as f64 / f64::from(clip.rate())));
        assert!(is_near(&rig.mix(200), &[&once[once.len() - 100..], &once[..100]].concat()));
    }
}

#[test]
fn each_link_of_a_chain_keeps_its_own_pitch_and_length() {
    let clip = Clip::decode([asset!("long.ogg"), asset!("looped.ogg")].concat()).unwrap();
    assert_ne!(clip.rate(), Clip::decode(asset!("looped.ogg")).unwrap().rate());
    assert_eq!(clip.duration(), 4.5);
    let (rate, frames) = (clip.rate(), render(clip));
    assert!(distance_from_tone(&frames[rate as usize * 4..], 1, 441, rate, 0) < 0.025);
}

#[test]
fn a_refusal_names_its_cause() {
    let opus = [&asset!("short.ogg")[..28], b"OpusHead"].concat();
    for (bytes, cause) in [
        (&b""[..], "it is empty"),
        (&[b"\0\0\0\x18ftypM4A ", asset!("short.mp3")].concat(), "it is M4A"),
        (&opus, "it is Opus"),
        (&[asset!("short.ogg"), &opus].concat(), "it is Opus"),
        (&asset!("looped.ogg").repeat(1025), "more than 1024 streams"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (&wav(&[format(0x31, 1, 0), chunk(b"data", &SAMPLES)]), "encoding 0x31"),
        (&wav(&[format(1, 1, 16)]), "no 'data' chunk"),
        (&wav(&[format(1, 1, 16), chunk(b"data", b""), chunk(b"LIST", b"INFO")]), "holds no sound"),
    ] {
        assert!(refusal(bytes).contains(cause), "{}", refusal(bytes));
    }
}
