//! Sconce hosts 2D games written in Lua.

mod audio;
mod grid;
mod input;
mod reload;
mod render;
mod script;
mod storage;
mod tiles;
mod window;
