//! The files that flags and console commands write. Each replaces only a file of its own kind, so that a slip of the
//! hand costs nobody their work.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::engine::project::Project;
use crate::engine::render::{self, Image};
use crate::engine::{recording, text};

/// The PNG text chunk that tells a screenshot from a game's art.
const SCREENSHOT_MARK: &str = "sconce:screenshot";
/// And the comment that does so for a GIF.
pub const ANIMATION_MARK: &[u8] = b"sconce:animation";
/// Enough of a file to tell its kind.
const HEAD: u64 = 64 << 10;
/// Names for the streams that the user has given the command, wherever those lead.
const STREAMS: [&str; 3] = ["/dev/stdout", "/dev/stderr", "/dev/fd"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Screenshot,
    Recording,
    JUnit,
    Coverage,
    Profile,
    Animation,
}

impl Kind {
    /// The kind of output that a file is, if it is one.
    pub fn of(file: &Path) -> Option<Kind> {
        Kind::of_head(&head(file).ok()??)
    }

    fn of_head(head: &[u8]) -> Option<Kind> {
        if head.starts_with(render::PNG_SIGNATURE) {
            return render::png_text(head, SCREENSHOT_MARK).map(|_| Kind::Screenshot);
        }
        if head.starts_with(b"GIF8") {
            return head.windows(ANIMATION_MARK.len()).any(|it| it == ANIMATION_MARK).then_some(Kind::Animation);
        }
        let text = text::lossy_lines(head);
        let first_element = || text.split('<').skip(1).find(|tag| !tag.starts_with(['?', '!']));
        match text.trim_start() {
            _ if recording::version_of(&text).is_some() => Some(Kind::Recording),
            start if start.starts_with("TN:") || start.starts_with("SF:") => Some(Kind::Coverage),
            start if start.starts_with("{\"$schema\":\"https://www.speedscope.app") => Some(Kind::Profile),
            start if start.starts_with('<') && first_element()?.starts_with("testsuite") => Some(Kind::JUnit),
            _ => None,
        }
    }

    /// Fails if writing this kind of output to `file` would destroy something.
    pub fn check(self, file: &Path, project: &Project) -> Result<(), String> {
        if STREAMS.iter().any(|stream| file.starts_with(stream)) {
            return Ok(());
        }
        let head = head(file).map_err(|error| self.refusal(file, &format!("cannot be read ({error})")))?;
        // A new file, a device or a pipe holds nothing to destroy.
        let Some(head) = head else { return Ok(()) };
        let is_code = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("lua") || end == "toml");
        let is_picture = self == Kind::Screenshot && head.starts_with(render::PNG_SIGNATURE);
        if head.is_empty() && !is_code || Kind::of_head(&head) == Some(self) || is_picture && !project.holds(file) {
            Ok(())
        } else if is_picture {
            Err(self.refusal(file, "is a picture in the game's folder, and not a screenshot"))
        } else {
            Err(self.refusal(file, &format!("exists, and is not a {}", self.name())))
        }
    }

    pub fn write(self, file: &Path, bytes: &[u8], project: &Project) -> Result<(), String> {
        self.check(file, project)?;
        fs::write(file, bytes).map_err(|error| format!("cannot write {}: {error}", file.display()))
    }

    /// `why` goes on from the file's name.
    pub fn refusal(self, file: &Path, why: &str) -> String {
        format!(
            "{} {why}, so the {} does not replace it: choose another name, or delete it first",
            file.display(),
            self.name()
        )
    }

    fn name(self) -> &'static str {
        match self {
            Kind::Screenshot => "screenshot",
            Kind::Recording => "recording",
            Kind::JUnit => "JUnit report",
            Kind::Coverage => "coverage report",
            Kind::Profile => "profile",
            Kind::Animation => "GIF of a run",
        }
    }
}

/// A frame as a PNG that [`Kind::of`] knows.
pub fn screenshot(frame: &Image) -> Vec<u8> {
    render::with_png_text(frame.to_png(), SCREENSHOT_MARK, "1")
}

/// The start of a file, if it is an ordinary one.
fn head(file: &Path) -> io::Result<Option<Vec<u8>>> {
    if !file.is_file() {
        return Ok(None);
    }
    let mut head = Vec::new();
    File::open(file)?.take(HEAD).read_to_end(&mut head)?;
    Ok(Some(head))
}
