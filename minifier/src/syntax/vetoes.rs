//! The edits that the driver has ruled out, because the compiler refused a result that had them.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The edits of one pass that start at these origins.
#[derive(Clone)]
pub(crate) struct Veto {
    pub pass: &'static str,
    pub origins: Range<u32>,
}

const EVERYWHERE: Range<u32> = 0..u32::MAX;

impl Veto {
    pub fn whole(pass: &'static str) -> Self {
        Self {
            pass,
            origins: EVERYWHERE,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.origins == EVERYWHERE
    }
}

#[derive(Default)]
pub(crate) struct Vetoes(Mutex<Vec<Veto>>);

impl Vetoes {
    pub fn list(&self) -> MutexGuard<'_, Vec<Veto>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn rules_out_pass(&self, pass: &str) -> bool {
        self.list()
            .iter()
            .any(|veto| veto.pass == pass && veto.is_whole())
    }

    pub fn rules_out_edit(&self, pass: &str, origin: u32) -> bool {
        self.list()
            .iter()
            .any(|veto| veto.pass == pass && veto.origins.contains(&origin))
    }
}
