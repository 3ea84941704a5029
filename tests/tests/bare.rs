//! The bare snake: its executable, its play, and the terminals that it refuses.
#![cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use end_to_end::games::{Form, build};
use end_to_end::half_kilo_rules;
use end_to_end::round::Snake;
use end_to_end::session::{CTRL_C, Session};
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::pty::{Winsize, openpty};
use nix::sys::termios::{self, BaudRate, LocalFlags, SetArg};

const COMPLAINT: &str = "bad tty\n";

fn executable() -> PathBuf {
    build("bare", Form::Golfed)
}

fn bytes(form: Form) -> Vec<u8> {
    fs::read(build("bare", form)).unwrap()
}

// Both forms are the same bytes, so one run of the rules covers them.
half_kilo_rules!(
    rules,
    Snake {
        executable: executable(),
        start_length: 3,
        any_ctrl_letter_quits: false,
    }
);

#[test]
fn explained_and_golfed_build_to_the_same_bytes() {
    assert_eq!(bytes(Form::Explained), bytes(Form::Golfed));
}

#[test]
fn is_under_512_bytes() {
    let size = bytes(Form::Golfed).len();
    assert!(size < 512, "it is {size} bytes");
}

#[test]
fn headers_are_complete_and_consistent() {
    let file = bytes(Form::Golfed);
    let field = |offset: usize, size: usize| {
        let bytes = file[offset..offset + size].iter().rev();
        bytes.fold(0, |value, &byte| value << 8 | u64::from(byte))
    };
    assert_eq!(file[..16], *b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0");
    let kind_machine_version = [field(16, 2), field(18, 2), field(20, 4)];
    assert_eq!(kind_machine_version, [2, 62, 1]);
    let own_size_and_program_headers = [field(52, 2), field(32, 8), field(54, 2), field(56, 2)];
    assert_eq!(own_size_and_program_headers, [64, 64, 56, 1]);
    let section_headers = [field(40, 8), field(60, 2), field(62, 2)];
    assert_eq!(section_headers, [0; 3]);

    let [offset, address, file_size, memory_size, alignment] =
        [72, 80, 96, 104, 112].map(|offset| field(offset, 8));
    assert_eq!((field(64, 4), offset, file_size), (1, 0, file.len() as u64));
    assert!(alignment.is_power_of_two() && address.is_multiple_of(alignment));
    assert!((address..address + file_size).contains(&field(24, 8)));
    assert!(file_size <= memory_size);
    assert!(address + memory_size <= 1 << 32, "addresses are 32 bits");
}

#[test]
fn readelf_reads_it_without_a_warning() {
    let mut readelf = Command::new("readelf");
    let output = readelf.env("LC_ALL", "C").arg("-hl").arg(executable());
    let output = output.output().expect("readelf, from binutils");
    assert!(output.status.success());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let report = String::from_utf8_lossy(&output.stdout);
    for expected in ["ELF64", "EXEC", "X86-64", "LOAD"] {
        assert!(report.contains(expected), "{report}");
    }
    assert!(!report.contains("corrupt"), "{report}");
}

#[test]
fn refuses_input_that_is_no_terminal_and_leaves_it_alone() {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(b"notes").unwrap();
    file.rewind().unwrap();
    for input in [
        Stdio::null(),
        Stdio::piped(),
        file.try_clone().unwrap().into(),
    ] {
        let output = Command::new(executable()).stdin(input).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(String::from_utf8_lossy(&output.stderr), COMPLAINT);
        assert_eq!(output.stdout, b"");
    }
    let mut text = String::new();
    file.read_to_string(&mut text).unwrap();
    assert_eq!(text, "notes");
}

#[test]
fn a_refusal_does_not_touch_the_terminal_on_standard_error() {
    let terminal = openpty(None, None).unwrap();
    let before = termios::tcgetattr(&terminal.slave).unwrap();
    let status = Command::new(executable())
        .stdin(Stdio::null())
        .stderr(terminal.slave.try_clone().unwrap())
        .status();
    assert_eq!(status.unwrap().code(), Some(2));
    assert_eq!(termios::tcgetattr(&terminal.slave).unwrap(), before);
}

#[test]
fn refuses_a_window_of_no_cells_or_too_many() {
    // 17 by 61,681 is one cell too many.
    for (columns, rows) in [(0, 0), (80, 0), (0, 24), (17, 61681), (65535, 65535)] {
        let terminal = openpty(&window(columns, rows), None).unwrap();
        // Nothing reads the screen, so a game that wrongly starts must not wait to draw.
        fcntl(&terminal.slave, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).unwrap();
        let before = termios::tcgetattr(&terminal.slave).unwrap();
        let input = terminal.slave.try_clone().unwrap();
        let output = Command::new(executable()).stdin(input).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{columns} by {rows}");
        assert_eq!(String::from_utf8_lossy(&output.stderr), COMPLAINT);
        assert_eq!(termios::tcgetattr(&terminal.slave).unwrap(), before);
    }
}

#[test]
fn plays_in_the_smallest_and_the_largest_window() {
    for side in [1, 1024] {
        let mut session = Session::start(&executable(), side, side);
        let frame = session.output().strip_prefix(b"\x1b[H\x1b[?25l").unwrap();
        assert_eq!(frame.len(), usize::from(side) * usize::from(side));
        assert_eq!(frame.iter().filter(|&&cell| cell == b'O').count(), 1);
        session.press(CTRL_C);
        session.finish_within(1);
        session.assert_exited_cleanly(0);
    }
}

#[test]
fn keeps_the_speed_of_the_line() {
    // So wide that the game outlasts the test.
    let terminal = openpty(&window(60000, 1), None).unwrap();
    let mut before = termios::tcgetattr(&terminal.slave).unwrap();
    termios::cfsetspeed(&mut before, BaudRate::B9600).unwrap();
    termios::tcsetattr(&terminal.slave, SetArg::TCSANOW, &before).unwrap();

    let input = terminal.slave.try_clone().unwrap();
    let mut game = Command::new(executable()).stdin(input).spawn().unwrap();
    let mut screen = File::from(terminal.master);
    screen.read_exact(&mut [0]).unwrap();
    let during = termios::tcgetattr(&terminal.slave).unwrap();
    game.kill().unwrap();
    game.wait().unwrap();

    assert!(!during.local_flags.contains(LocalFlags::ICANON));
    assert_eq!(termios::cfgetospeed(&during), BaudRate::B9600);
    assert_eq!(during.control_flags, before.control_flags);
}

#[test]
fn an_arrow_key_may_arrive_in_pieces() {
    let mut session = Session::start(&executable(), 40, 12);
    for piece in ["\x1b", "[", "B"] {
        session.press(piece);
        assert!(session.step());
    }
    let head = session.screen().cell(1, 2).unwrap();
    assert!(["X", "O"].contains(&head.contents()), "{}", session.text());
}

fn window(columns: u16, rows: u16) -> Winsize {
    Winsize {
        ws_col: columns,
        ws_row: rows,
        ws_xpixel: 0,
        ws_ypixel: 0,
    }
}
