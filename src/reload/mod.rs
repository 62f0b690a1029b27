//! The reload module.
