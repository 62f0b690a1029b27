//! A failing GPU or sound device neither ends nor freezes the game. Besides what the other window tests need, these need
//! a C compiler, Vulkan's headers, lavapipe, Weston and PulseAudio.

mod drawing;
mod gpu;
mod speakers;
mod wayland;

#[test]
#[ignore = "needs Xvfb"]
fn a_dead_key_and_a_letter_type_one_character() {
    let desktop = super::desktop_with("typed = '' function draw() typed = typed .. input.text() end");
    // The server makes its test keyboard on first use, with the default layout.
    desktop.xdotool("key shift");
    desktop.tool("setxkbmap", &["fr"]);
    let window = desktop.play_with(desktop.command().env("LC_ALL", "C.UTF-8"));
    // These are the key codes of the circumflex, E and T.
    window.xdotool("key 34 26 28");
    window.sees("typed", "êt");
}
