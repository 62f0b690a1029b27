//! The picture goes on when the GPU, or the memory shared with the display, fails.

use super::gpu::Failure::*;
use super::gpu::{FailingGpu, Lasts};
use crate::window::desktop::{Desktop, Window};
use crate::window::desktop_with;

const GAME: &str = "blue = 1
    function draw() background(0, 0, blue) end
    function willClose() print('closing') end";
const FALLEN_BACK: &str = "going on with softbuffer";

#[track_caller]
fn shows_a_new_frame(window: &Window) {
    let blue: u32 = window.ask("blue = blue + 1\nblue").parse().unwrap();
    window.shows("a new frame", |shot| shot.at(300, 250) == blue);
}

#[track_caller]
fn closes_properly(desktop: &Desktop, mut window: Window) {
    window.presenter_may_fail = true;
    assert_eq!(window.close(), Some(0));
    assert!(std::fs::read_to_string(desktop.scratch.path("out")).unwrap().ends_with("closing\n"));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_lost_surface_or_device_is_made_again() {
    let desktop = desktop_with(GAME);
    let gpu = FailingGpu::new(&desktop.scratch);
    for faults in [
        [("vkAcquireNextImageKHR", SurfaceLost), ("vkAcquireNextImageKHR", DeviceLost)],
        [("vkQueueSubmit", DeviceLost), ("vkQueuePresentKHR", OutOfMemory)],
    ] {
        let window = desktop.play_with(gpu.under(&mut desktop.command()));
        shows_a_new_frame(&window);
        for (call, failure) in faults {
            gpu.fail(call, failure, Lasts::UntilNewDevice);
            shows_a_new_frame(&window);
        }
        assert!(!window.errors().contains(FALLEN_BACK), "{}", window.errors());
        closes_properly(&desktop, window);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_swapchain_that_cannot_be_made_gives_way_to_softbuffer() {
    let desktop = desktop_with(GAME);
    let gpu = FailingGpu::new(&desktop.scratch);
    gpu.fail("vkCreateSwapchainKHR", InitializationFailed, Lasts::Always);
    let window = desktop.play_with(gpu.under(&mut desktop.command()));
    shows_a_new_frame(&window);
    window.reports(FALLEN_BACK);
    closes_properly(&desktop, window);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_gpu_that_keeps_failing_gives_way_to_softbuffer() {
    let desktop = desktop_with(GAME);
    let gpu = FailingGpu::new(&desktop.scratch);
    // The second makes wgpu panic, and the third is never an error.
    for (call, failure) in
        [("vkQueueSubmit", DeviceLost), ("vkWaitSemaphores", Unknown), ("vkAcquireNextImageKHR", Timeout)]
    {
        let window = desktop.play_with(gpu.under(&mut desktop.command()));
        shows_a_new_frame(&window);
        gpu.fail(call, failure, Lasts::Always);
        window.reports(FALLEN_BACK);
        shows_a_new_frame(&window);
        closes_properly(&desktop, window);
        gpu.mend();
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_paused_game_gets_its_picture_once_softbuffer_works_again() {
    let desktop = desktop_with(GAME);
    let window = desktop.play_with(desktop.command().env("SCONCE_PRESENTER", "softbuffer"));
    shows_a_new_frame(&window);
    window.ask(":pause");
    // A larger window needs new shared memory, which takes a file descriptor.
    let limit_files =
        |limit: u32| desktop.tool("prlimit", &[&format!("--pid={}", window.pid()), &format!("--nofile={limit}:")]);
    limit_files(3);
    window.xdotool("windowmove % 0 0 windowsize % 1200 1000");
    window.reports("cannot draw in the window");
    limit_files(1024);
    window.shows("the picture at its new size", |shot| shot.width == 1200 && shot.at(1199, 999) == 2);
    closes_properly(&desktop, window);
}
