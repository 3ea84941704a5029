//! One line on the terminal that says which slow step is running.

use crate::terminal;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A line that wraps cannot be overwritten.
const MAX_WIDTH: usize = 60;

static SHOWN_WIDTH: AtomicUsize = AtomicUsize::new(0);

pub fn reporter() -> Option<fn(&str)> {
    std::io::stderr().is_terminal().then_some(show)
}

fn show(step: &str) {
    clear();
    let step: String = terminal::visible(step).chars().take(MAX_WIDTH).collect();
    let line = format!("{step}...");
    SHOWN_WIDTH.store(crate::table::width(&line), Ordering::Relaxed);
    terminal::tell(&line);
}

pub fn clear() {
    let width = SHOWN_WIDTH.swap(0, Ordering::Relaxed);
    if width > 0 {
        terminal::tell(&format!("\r{:width$}\r", ""));
    }
}
