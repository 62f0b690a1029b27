//! A GPU that fails when it is told to.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Finished, Scratch, repository};
use crate::window::desktop::eventually;

/// A `VkResult`.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    Timeout = 2,
    OutOfMemory = -2,
    InitializationFailed = -3,
    DeviceLost = -4,
    Unknown = -13,
    SurfaceLost = -1_000_000_000,
    OutOfDate = -1_000_001_004,
}

#[derive(Clone, Copy, Debug)]
pub enum Lasts {
    Once,
    UntilNewDevice,
    Always,
}

pub struct FailingGpu {
    manifest: PathBuf,
    fault: PathBuf,
}

impl FailingGpu {
    pub fn new(scratch: &Scratch) -> FailingGpu {
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-o"]).arg(scratch.path("gpu.so"));
        Finished::of(cc.arg(repository("tests/engine/window/devices/failing_gpu.c")).arg("-ldl")).ok();
        let manifest =
            r#"{"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": "./gpu.so"}}"#;
        fs::write(scratch.path("gpu.json"), manifest).unwrap();
        FailingGpu { manifest: scratch.path("gpu.json"), fault: scratch.path("fault") }
    }

    /// Makes this the only GPU that `command` has, and has it used.
    pub fn under<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("VK_ICD_FILENAMES", &self.manifest).env("VK_DRIVER_FILES", &self.manifest);
        command.env("FAULT_FILE", &self.fault).env("WGPU_BACKEND", "vulkan").env("SCONCE_PRESENTER", "pixels")
    }

    /// Makes a call fail, and waits until that is over unless it `lasts` always.
    #[track_caller]
    pub fn fail(&self, call: &str, failure: Failure, lasts: Lasts) {
        let word = match lasts {
            Lasts::Once => "once",
            Lasts::UntilNewDevice => "device",
            Lasts::Always => "always",
        };
        let draft = self.fault.with_extension("new");
        fs::write(&draft, format!("{call} {} {word}", failure as i32)).unwrap();
        fs::rename(draft, &self.fault).unwrap();
        if !matches!(lasts, Lasts::Always) {
            eventually(|| if self.fault.exists() { Err(format!("{call} still gives {failure:?}")) } else { Ok(()) });
        }
    }

    pub fn mend(&self) {
        fs::remove_file(&self.fault).unwrap();
    }
}
