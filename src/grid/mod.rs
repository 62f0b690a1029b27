//! The grid module.
