//! Tests of the real `sconce` binary. They are one program, since each would otherwise link the whole engine.

mod support;

mod codea;
mod examples;
mod reload;
mod saves;
mod ship;
mod sound;
mod tiled;
mod tutorial;
mod window;
