//! Tests of codea.
