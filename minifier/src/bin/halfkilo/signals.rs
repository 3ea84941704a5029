//! Ctrl-C, SIGTERM and SIGHUP: clear up, then exit.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// How long further signals are ignored. `timeout` sends each one twice: to the command, and to its
/// process group.
const GRACE: Duration = Duration::from_secs(3);

static EXIT: Mutex<()> = Mutex::new(());

/// A signal ends the program, but the first lets a search of -O3 write its best result.
pub fn install() {
    let mut spared_at: Option<Instant> = None;
    // Without a handler the run is as good, and only a signal leaves litter.
    let _ = ctrlc::set_handler(move || {
        let _exit = hold();
        match spared_at {
            Some(time) if time.elapsed() < GRACE => {}
            None if halfkilo::interrupt() => spared_at = Some(Instant::now()),
            _ => {
                crate::progress::clear();
                std::process::exit(INTERRUPTED);
            }
        }
    });
}

/// No signal ends the program while this is held. If one is ending it already, this never returns.
pub fn hold() -> MutexGuard<'static, ()> {
    EXIT.lock().unwrap_or_else(PoisonError::into_inner)
}
