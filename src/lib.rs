//! Sconce hosts 2D games written in Lua.

mod audio;
mod grid;
mod reload;
mod render;
mod storage;
mod tiles;
mod window;
