//! Shared tools of the end-to-end tests.
