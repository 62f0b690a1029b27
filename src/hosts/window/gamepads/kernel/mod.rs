//! Gamepads, read from Linux's own event devices, which needs no library.

mod layout;

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirEntryExt;
use std::path::Path;
use std::time::{Duration, Instant};

use evdev::Device;

use self::layout::Layout;
use super::Numbers;
use crate::engine::input::Event;

const DEVICES: &str = "/dev/input";
/// How often new gamepads are looked for.
const SCAN: Duration = Duration::from_secs(1);

/// The gamepads that are plugged in. A device is known by its file's inode, which is new each time that it is.
pub struct Gamepads {
    pads: Vec<(u64, Device, Layout)>,
    numbers: Numbers<u64>,
    /// The devices that have been opened, of any kind. Closing one is slow, so none is opened twice.
    seen: HashSet<u64>,
    last_scan: Instant,
    /// How many of the pads the game has been told of.
    announced: usize,
}

impl Gamepads {
    pub fn open() -> Self {
        let (pads, seen, announced) = Default::default();
        let mut gamepads = Self { pads, numbers: Numbers(Vec::new()), seen, last_scan: Instant::now(), announced };
        gamepads.scan();
        gamepads
    }

    /// What has happened since the last call. Without the focus only plugging counts, as the input is meant for
    /// another program. A game that has just started or restarted is told of every pad.
    pub fn poll(&mut self, focused: bool, game_is_new: bool) -> Vec<Event> {
        if self.last_scan.elapsed() > SCAN {
            self.scan();
        }
        let new = &self.pads[if game_is_new { 0 } else { self.announced }..];
        let mut events: Vec<Event> = new.iter().map(|(id, ..)| Event::Gamepad(self.numbers.of(*id), true)).collect();
        self.pads.retain_mut(|(id, device, layout)| match device.fetch_events() {
            Ok(changes) => {
                let number = self.numbers.of(*id);
                events.extend(changes.flat_map(|change| layout.translate(number, change)).filter(|_| focused));
                true
            }
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => true,
            Err(_) => {
                events.push(Event::Gamepad(self.numbers.free(*id), false));
                false
            }
        });
        self.announced = self.pads.len();
        events
    }

    fn scan(&mut self) {
        self.last_scan = Instant::now();
        let files = fs::read_dir(DEVICES).into_iter().flatten().flatten();
        let mut files: Vec<_> =
            files.filter(|file| file.file_name().as_encoded_bytes().starts_with(b"event")).collect();
        files.sort_by_key(DirEntryExt::ino);
        self.seen.retain(|id| files.iter().any(|file| file.ino() == *id));
        for file in files {
            // One that cannot be opened is tried again, since the system grants a new gamepad a moment after it appears.
            if let Some(Ok(pad)) = (!self.seen.contains(&file.ino())).then(|| open(&file.path())) {
                self.seen.insert(file.ino());
                self.pads.extend(pad.map(|(device, layout)| (file.ino(), device, layout)));
            }
        }
    }
}

/// `None` if it is some other kind of device.
fn open(file: &Path) -> io::Result<Option<(Device, Layout)>> {
    let device = Device::open(file)?;
    let keys: Vec<_> = device.supported_keys().into_iter().flat_map(|keys| keys.iter()).collect();
    if !Layout::is_gamepad(&keys) {
        return Ok(None);
    }
    let axes = device.get_absinfo()?.map(|(axis, range)| (axis, range.minimum(), range.maximum())).collect();
    let layout = Layout::new(device.input_id().vendor(), axes);
    device.set_nonblocking(true)?;
    Ok(Some((device, layout)))
}
