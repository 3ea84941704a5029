//! Plays a program frame by frame through a pseudo-terminal and a terminal emulator.
//!
//! A frame ends when the program has written something and is about to sleep or look for input.
//! It stays stopped there until the next `step`. So the screen never shows half a frame, and keys
//! pressed between two steps always count for the second, however loaded the machine is.

use std::num::NonZeroU16;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use nix::sys::termios::Termios;

use crate::pty::Pty;
use crate::tracer::{Progress, Tracer};

pub const CTRL_C: &str = "\x03";
pub const ESC: &str = "\x1b";

/// A program that draws nothing for this long has hung.
const PATIENCE: Duration = Duration::from_secs(120);
const SHORTEST_NAP: Duration = Duration::from_micros(10);
const LONGEST_NAP: Duration = Duration::from_millis(2);

#[derive(Default)]
struct Bells(usize);

impl vt100::Callbacks for Bells {
    fn audible_bell(&mut self, _: &mut vt100::Screen) {
        self.0 += 1;
    }
}

pub struct Session {
    tracer: Tracer,
    pty: Pty,
    first_settings: Termios,
    emulator: vt100::Parser<Bells>,
    output: Vec<u8>,
}

impl Session {
    /// Starts a game and runs it to its first frame, or to its exit.
    pub fn start(executable: &Path, columns: u16, rows: u16) -> Session {
        Session::start_command(Command::new(executable), columns, rows)
    }

    /// As `start`, for a command with its own working folder, arguments or environment.
    pub fn start_command(command: Command, columns: u16, rows: u16) -> Session {
        let mut session = Session::prepare(command, columns, rows);
        session.step();
        session
    }

    /// As `start_command`, but the program has not run yet.
    pub fn prepare(mut command: Command, columns: u16, rows: u16) -> Session {
        let pty = Pty::open(columns, rows);
        pty.attach(command.env("TERM", "xterm-256color").env_remove("NO_COLOR"));
        let (rows, columns) = (at_least_one(rows), at_least_one(columns));
        Session {
            first_settings: pty.settings(),
            tracer: Tracer::start(&mut command),
            pty,
            emulator: vt100::Parser::new_with_callbacks(rows, columns, 100, Bells::default()),
            output: Vec::new(),
        }
    }

    /// Runs the program to its next frame. False if it exits instead.
    pub fn step(&mut self) -> bool {
        let drew = self.step_within(PATIENCE);
        assert!(
            drew || self.exit_code().is_some(),
            "no frame came after:\n{}",
            self.text()
        );
        drew
    }

    /// As `step`, but also false if the time passes with no frame, as it does in a paused game.
    pub fn step_within(&mut self, limit: Duration) -> bool {
        let start = Instant::now();
        let mut nap = SHORTEST_NAP;
        self.output.clear();
        let drew = loop {
            let progress = self.tracer.advance();
            self.pty.drain(&mut self.output);
            match progress {
                Progress::Exited => break false,
                Progress::AboutToWait if !self.output.is_empty() => break true,
                // A frame that has begun may take longer than the limit.
                _ if start.elapsed()
                    > if self.output.is_empty() {
                        limit
                    } else {
                        PATIENCE
                    } =>
                {
                    break false;
                }
                Progress::Quiet => {
                    sleep(nap);
                    nap = LONGEST_NAP.min(nap * 2);
                }
                _ => nap = SHORTEST_NAP,
            }
        };
        self.emulator.process(&self.output);
        drew
    }

    /// Steps until the program exits, and returns its exit code.
    pub fn finish_within(&mut self, frames: usize) -> i32 {
        for _ in 0..=frames {
            if !self.step() {
                break;
            }
        }
        self.exit_code()
            .unwrap_or_else(|| panic!("still running after {frames} frames:\n{}", self.text()))
    }

    /// Types the keys. The program finds them all waiting when it next looks.
    pub fn press(&mut self, keys: &str) {
        let until_readable = self.tracer.is_stopped() && self.pty.is_raw();
        self.pty.type_in(keys.as_bytes(), until_readable);
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.pty.resize(columns, rows);
        self.emulator
            .screen_mut()
            .set_size(at_least_one(rows), at_least_one(columns));
    }

    /// Puts text on the screen that the program did not write, as a shell would have.
    pub fn scribble(&mut self, text: &str) {
        self.emulator.process(text.as_bytes());
    }

    /// Sleeps are counted and skipped unless this is called. Waits for input always take real time.
    pub fn keep_real_time(&mut self) {
        self.tracer.skips_sleeps = false;
    }

    /// The sum of the sleeps that the program has asked for.
    pub fn slept(&self) -> Duration {
        self.tracer.slept
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    pub fn text(&self) -> String {
        self.screen().contents()
    }

    /// The bytes written during the last step.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    pub fn bells(&self) -> usize {
        self.emulator.callbacks().0
    }

    /// Whether any line has left the top of the screen.
    pub fn has_scrolled(&self) -> bool {
        let mut screen = self.screen().clone();
        screen.set_scrollback(1);
        screen.scrollback() > 0
    }

    pub fn is_raw(&self) -> bool {
        self.pty.is_raw()
    }

    /// 128 plus the signal, if one ended the program.
    pub fn exit_code(&self) -> Option<i32> {
        self.tracer.exit_code
    }

    /// Asserts that the program has exited with this code and left the terminal as it found it.
    #[track_caller]
    pub fn assert_exited_cleanly(&self, code: i32) {
        let screen = self.screen();
        assert_eq!(
            self.exit_code(),
            Some(code),
            "exit code, with:\n{}",
            self.text()
        );
        assert_eq!(
            self.pty.settings(),
            self.first_settings,
            "terminal settings"
        );
        assert!(!screen.hide_cursor(), "the cursor is still hidden");
        assert!(
            !screen.alternate_screen(),
            "the alternate screen is still on"
        );
        let plain = vt100::Color::Default;
        assert_eq!(
            (screen.fgcolor(), screen.bgcolor()),
            (plain, plain),
            "colours"
        );
    }
}

fn at_least_one(size: u16) -> NonZeroU16 {
    NonZeroU16::new(size).unwrap_or(NonZeroU16::MIN)
}
