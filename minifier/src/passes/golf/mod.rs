//! What a code golfer would write.

pub(crate) mod idioms;

use super::{Rewrite, late};

pub(super) const EARLY: &[Rewrite] = &[];
pub(super) const LATE: &[Rewrite] = &[late("idioms", idioms::run)];
