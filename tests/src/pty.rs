//! A pseudo-terminal, seen from the side of the keyboard and the screen.

use std::fs::{File, OpenOptions};
use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use nix::fcntl::OFlag;
use nix::libc;
use nix::pty::{PtyMaster, Winsize, grantpt, posix_openpt, ptsname_r, unlockpt};
use nix::sys::termios::{LocalFlags, Termios, tcgetattr};
use nix::unistd::setsid;

nix::ioctl_write_ptr_bad!(set_window_size, libc::TIOCSWINSZ, Winsize);
nix::ioctl_write_int_bad!(set_controlling_terminal, libc::TIOCSCTTY);
nix::ioctl_read_bad!(count_unread, libc::FIONREAD, libc::c_int);

pub struct Pty {
    master: PtyMaster,
    /// Held open, so that the terminal's settings outlive the program.
    slave: File,
}

impl Pty {
    pub fn open(columns: u16, rows: u16) -> Pty {
        let flags = OFlag::O_RDWR | OFlag::O_NOCTTY | OFlag::O_CLOEXEC | OFlag::O_NONBLOCK;
        let master = posix_openpt(flags).expect("a pseudo-terminal");
        grantpt(&master).expect("grantpt");
        unlockpt(&master).expect("unlockpt");
        let slave = OpenOptions::new()
            .read(true)
            .write(true)
            .custom_flags(libc::O_NOCTTY)
            .open(ptsname_r(&master).expect("ptsname"))
            .expect("the pseudo-terminal's slave");
        let pty = Pty { master, slave };
        pty.resize(columns, rows);
        pty
    }

    /// Makes this the command's controlling terminal and its three standard streams.
    pub fn attach(&self, command: &mut Command) {
        let stream = || self.slave.try_clone().expect("a free descriptor");
        command.stdin(stream()).stdout(stream()).stderr(stream());
        // SAFETY: the closure makes two system calls, and neither allocates nor locks.
        unsafe {
            command.pre_exec(|| {
                setsid()?;
                set_controlling_terminal(libc::STDIN_FILENO, 0)?;
                Ok(())
            });
        }
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        let size = Winsize {
            ws_col: columns,
            ws_row: rows,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        // SAFETY: the descriptor is open and `size` outlives the call.
        unsafe { set_window_size(self.master.as_raw_fd(), &size) }.expect("TIOCSWINSZ");
    }

    pub fn settings(&self) -> Termios {
        tcgetattr(&self.slave).expect("tcgetattr")
    }

    pub fn is_raw(&self) -> bool {
        let cooked = LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG;
        !self.settings().local_flags.intersects(cooked)
    }

    /// The kernel hands input over in the background. With `until_readable`, this waits for that,
    /// which makes sense only while the program is stopped and the terminal is raw.
    pub fn type_in(&mut self, bytes: &[u8], until_readable: bool) {
        let expected = self.unread() + bytes.len();
        self.master.write_all(bytes).expect("room for the keys");
        let start = Instant::now();
        while until_readable && self.unread() < expected {
            assert!(start.elapsed().as_secs() < 60, "the keys never arrived");
            sleep(Duration::from_micros(100));
        }
    }

    /// Appends all that the program has written so far.
    pub fn drain(&mut self, output: &mut Vec<u8>) {
        if let Err(error) = self.master.read_to_end(output) {
            assert_eq!(error.kind(), ErrorKind::WouldBlock, "{error}");
        }
    }

    fn unread(&self) -> usize {
        let mut count: libc::c_int = 0;
        // SAFETY: the descriptor is open and `count` outlives the call.
        unsafe { count_unread(self.slave.as_raw_fd(), &mut count) }.expect("FIONREAD");
        count as usize
    }
}
