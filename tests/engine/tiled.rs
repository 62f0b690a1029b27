//! Tests of tiled.
