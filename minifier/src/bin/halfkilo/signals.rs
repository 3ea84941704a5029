//! Ctrl-C, SIGTERM and SIGHUP: clear up, then exit.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static EXIT: Mutex<()> = Mutex::new(());

/// The first signal lets a search of -O3 write its best result. Any other ends the program.
pub fn install() {
    let mut is_first: bool = true;
    // Without a handler the run is as good, and only a signal leaves litter.
    let _ = ctrlc::set_handler(move || {
        let _exit = hold();
        let result_is_coming: bool = halfkilo::interrupt();
        if !(std::mem::take(&mut is_first) && result_is_coming) {
            crate::progress::clear();
            std::process::exit(INTERRUPTED);
        }
    });
}

/// No signal ends the program while this is held. If one is ending it already, this never returns.
pub fn hold() -> MutexGuard<'static, ()> {
    EXIT.lock().unwrap_or_else(PoisonError::into_inner)
}
