//! Snake for an x86-64 Linux terminal, as an executable of under half a kilobyte.
//!
//! An ordinary Rust program is large because of what surrounds its code. That goes in four steps:
//!
//! 1. `no_std` and `no_main` leave out the standard library and its start-up code. The game talks
//!    to the kernel itself, with five system calls.
//! 2. The `tiny` profile optimises for size and has no unwinding. The optimiser proves that
//!    nothing here can panic, so none of the code that formats a panic is linked.
//! 3. `build.rs` tells the linker to leave out the C library and to write plain bytes.
//! 4. `link.ld` starts those bytes with the 120 that Linux needs to see an ELF file.
//!
//! What remains is machine code, and this file is about making that short. On x86-64:
//!
//! - Memory that starts as zeros takes no room in the file, so every variable starts at zero.
//! - A field within 127 bytes of a pointer in a register has a one-byte address. A static has four.
//! - A 32-bit operation is a byte shorter than a 64-bit one, so even addresses are `u32`.
//! - Code that is written twice is stored twice, so every way out goes through the main loop.
//!
//! `docs/bare.md` gives what each technique saves.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]
#![no_std]
#![no_main]

use core::arch::{asm, global_asm, x86_64::_rdtsc};
use core::mem::{offset_of, zeroed};
use core::sync::atomic::{AtomicU32, Ordering, compiler_fence};

// System calls, and the requests that `ioctl` makes of a terminal.
const READ: u32 = 0;
const WRITE: u32 = 1;
const POLL: u32 = 7;
const IOCTL: u32 = 16;
const EXIT: u32 = 60;
const GET_SETTINGS: u32 = 0x5401;
const SET_SETTINGS: u32 = 0x5402;
const GET_WINDOW_SIZE: u32 = 0x5413;

const STANDARD_ERROR: u32 = 2;
const STEP_MILLISECONDS: u32 = 99;
const START_LENGTH: u32 = 3;
const MAX_CELLS: usize = 1 << 20;

/// Moves the cursor to the top left, and starts the sequence that `HIDE` or `SHOW` ends.
const HOME_THEN_CURSOR: [u8; 8] = *b"\x1b[H\x1b[?25";
const HIDE: u8 = b'l';
const SHOW: u8 = b'h';
const COMPLAINT: [u8; 8] = *b"bad tty\n";

// Right is 0, so it is the first heading. Flipping the `AXIS` bit makes a quarter turn.
const RIGHT: usize = 0;
const LEFT: usize = 1;
const UP: usize = 2;
const DOWN: usize = 3;
const AXIS: u32 = 2;

const CTRL_C: u8 = 3;
/// Three input bytes this far apart fill a `u32`, and a fourth pushes the oldest out.
const KEY_SPACING: u32 = 11;
/// `ESC [ A`, packed that way. Down, right and left end in `B`, `C` and `D`.
const UP_ARROW: u32 = (0x1b << KEY_SPACING | b'[' as u32) << KEY_SPACING | b'A' as u32;

/// The kernel's `termios`, as bytes so that it can lie at any offset.
#[repr(C)]
struct Settings {
    input_and_output: [u8; 8],
    /// The speed and framing of a serial line.
    line: [u8; 4],
    editing_and_special_keys: [u8; 24],
}

/// All that the game keeps in memory, small fields first.
#[repr(C)]
struct Game {
    /// The latest input bytes, the newest lowest.
    keys: u32,
    padding: [u8; 3],
    /// Zeros mean raw mode: no echo, no signals, and a `read` that never waits.
    raw: Settings,
    /// The steps taken in each direction. The head is at `(right - left, down - up)`, so a move is
    /// one increment with no table of offsets.
    steps: [u32; 4],
    original: Settings,
    // The kernel's `winsize`.
    rows: u16,
    columns: u16,
    pixels: [u16; 2],
    /// Cells are numbered in reading order. The head starts on the first food, in cell 0.
    food: u32,
    heading: u32,
    /// How many bytes follow `prefix` in the output. Zero until there is a frame.
    frame_length: u32,
    // These three are adjacent, so that one `write` sends them.
    prefix: [u8; 8],
    cursor: u8,
    screen: [u8; MAX_CELLS],
    /// Each cell is stamped as the head enters it, and belongs to the snake until the tail's count
    /// catches up with the stamp. So there is no queue, and nothing is ever erased.
    stamps: [AtomicU32; MAX_CELLS],
}

// Each turn ends in `poll` with the terminal raw, or in `exit` with it restored. The settings lie
// at offsets equal to those calls' numbers, so that one variable chooses both, with no branch.
const _: () = assert!(offset_of!(Game, raw) == POLL as usize);
const _: () = assert!(offset_of!(Game, original) == EXIT as usize);

// SAFETY: a `Game` holds only integers, for which zero is valid.
static mut GAME: Game = unsafe { zeroed() };

/// The two counters that live in registers.
struct Snake {
    meals: u32,
    /// Steps without a meal, which are the steps on which the tail moved.
    tail: u32,
}

impl Game {
    /// Moves the head into its new cell. False if that ends the game.
    fn enter_cell(&mut self, snake: &mut Snake, width: u32, cells: u32) -> bool {
        if cells > MAX_CELLS as u32 {
            return false;
        }
        // Past the left or top wall these wrap to huge numbers, so two tests cover four walls.
        // They also refuse a window of no cells, and prove the division and the index below safe.
        let column: u32 = self.steps[RIGHT].wrapping_sub(self.steps[LEFT]);
        if column >= width {
            return false;
        }
        let row: u32 = self.steps[DOWN].wrapping_sub(self.steps[UP]);
        let head: u32 = row.wrapping_mul(width).wrapping_add(column);
        // Compared as an index, so that the compiler need not widen it again.
        if head as usize >= cells as usize {
            return false;
        }

        if head == self.food {
            // SAFETY: every x86-64 processor has this clock, and reading it touches no memory.
            let clock: u32 = unsafe { _rdtsc() } as u32;
            // Some clocks tick in even strides, which would leave cells that food never reaches.
            self.food = clock.swap_bytes() % cells;
            snake.meals += 1;
        } else {
            snake.tail += 1;
        }

        // The meal in cell 0 supplies one of the first three cells.
        let stamp: u32 = snake.tail + snake.meals + (START_LENGTH - 1);
        // There are no threads. An atomic swap is `xchg`: a load and a store with one address.
        let old_stamp: u32 = self.stamps[head as usize].swap(stamp, Ordering::Relaxed);
        old_stamp <= snake.tail
    }

    /// Draws every cell, which also clears the window. The terminal wraps the rows, and does not
    /// scroll until something follows the last cell.
    fn draw(&mut self, snake: &Snake, cells: u32) {
        // Counting down, with the test last, needs no comparison. A `for` loop would test first.
        let mut cell: usize = cells as usize;
        loop {
            cell -= 1;
            self.screen[cell] = b' ';
            // A fence is no instruction. This one keeps two short stores from becoming a choice
            // between two constants, each with a register to load.
            compiler_fence(Ordering::SeqCst);
            if *self.stamps[cell].get_mut() > snake.tail {
                self.screen[cell] = b'X';
            }
            if cell == 0 {
                break;
            }
        }
        // SAFETY: `food` is 0 or a remainder by `cells`, taken when `cells <= MAX_CELLS`.
        *unsafe { self.screen.get_unchecked_mut(self.food as usize) } = b'O';
        self.frame_length = cells + 1;
        self.prefix = HOME_THEN_CURSOR;
        self.cursor = HIDE;
    }

    /// Acts on the byte that has just been read into `keys`.
    fn take_key(&mut self, last_step: u32) {
        // Volatile and fenced, so that the shift happens in memory and needs no copy.
        // SAFETY: the pointer is to a field of `self`.
        let keys: u32 = unsafe { (&raw const self.keys).read_volatile() };
        compiler_fence(Ordering::SeqCst);
        self.keys <<= KEY_SPACING;

        if keys as u8 == CTRL_C {
            // Quitting needs no path of its own: the head is thrown far beyond the wall.
            self.steps[LEFT] |= 1 << 31;
        }
        // Up, down, right and left give 0 to 3, which is their heading with the axis flipped. So
        // one test finds an arrow that lies across the last step. The neck never does.
        let arrow: u32 = keys.wrapping_sub(UP_ARROW);
        if arrow ^ last_step < 2 {
            self.heading = arrow ^ AXIS;
        }
    }
}

/// The two registers that pass through every system call.
struct Process {
    /// The first argument of every call. It is 0: standard input, which a terminal also takes
    /// output on; `poll`'s empty list; and the exit code. Only `STANDARD_ERROR` replaces it.
    file: u32,
    game: *mut Game,
}

impl Process {
    /// The kernel leaves `file` and `game` alone, but the compiler is told that they may change.
    /// Otherwise it works out each address and constant before the loop, in a register that it
    /// must first save and later copy. `reg_abcd` puts `game` in `rbx`, which needs no prefix byte.
    ///
    /// # Safety
    ///
    /// The call may write only to `*self.game`, and no reference to that may be in use.
    #[inline(always)]
    unsafe fn call(&mut self, number: u32, second: u32, third: u32) -> i32 {
        let result: i32;
        // SAFETY: `syscall` changes only `rax`, `rcx` and `r11`, and does not use this stack. The
        // kernel reads just 32 bits of the number and of a file; the other arguments are widened.
        unsafe {
            asm!(
                "syscall # {}",
                inout(reg_abcd) self.game,
                inlateout("eax") number => result,
                inout("edi") self.file,
                in("rsi") second as usize,
                in("rdx") third as usize,
                out("rcx") _,
                out("r11") _,
                options(nostack),
            );
        }
        result
    }

    /// A number below 128, as a sum with the zero in `file`: three bytes, and never moved out of
    /// the loop.
    fn small(&self, number: u32) -> u32 {
        self.file + number
    }

    /// `link.ld` puts everything below 4 GiB, so no bits are lost.
    fn address(&self, offset: usize) -> u32 {
        self.game as u32 + offset as u32
    }

    fn game(&mut self) -> &mut Game {
        // SAFETY: `play` is given the only pointer to `GAME`. The reference borrows `self`, so it
        // is over before the next system call.
        unsafe { &mut *self.game }
    }
}

/// Linux starts a program with zeros in its registers, and the parameters pick them up for free:
/// `file` is `rdi`, and the counters are `r8` and `r9`, which no system call here needs.
///
/// # Safety
///
/// `game` must be the only pointer to a zeroed `Game` below 4 GiB, and the numbers must be 0.
unsafe extern "C" fn play(file: u32, game: *mut Game, _: u32, _: u32, meals: u32, tail: u32) -> ! {
    let mut process: Process = Process { file, game };
    let mut snake: Snake = Snake { meals, tail };

    // If standard input is no terminal, both requests fail and leave a window of no cells.
    let original: u32 = process.address(offset_of!(Game, original));
    // SAFETY: the kernel writes one `termios`, the size of `original`.
    unsafe { process.call(process.small(IOCTL), GET_SETTINGS, original) };
    let game: &mut Game = process.game();
    // A speed of zero would hang up a serial line.
    game.raw.line = game.original.line;
    // The output, unless a frame replaces it.
    game.prefix = COMPLAINT;
    let window: u32 = process.address(offset_of!(Game, rows));
    // SAFETY: the kernel writes one `winsize`, from `rows` to `pixels`.
    unsafe { process.call(process.small(IOCTL), GET_WINDOW_SIZE, window) };

    loop {
        // Assume the end, and take that back if the snake survives.
        let game: &mut Game = process.game();
        let width: u32 = game.columns as u32;
        let cells: u32 = game.rows as u32 * width;
        game.cursor = SHOW;
        let mut poll_or_exit: u32 = process.small(EXIT);
        if process.game().enter_cell(&mut snake, width, cells) {
            process.game().draw(&snake, cells);
            poll_or_exit = process.small(POLL);
        }

        let settings: u32 = process.address(poll_or_exit as usize);
        // SAFETY: the kernel only reads.
        unsafe { process.call(process.small(IOCTL), SET_SETTINGS, settings) };

        let write: u32 = process.small(WRITE);
        let frame_length: u32 = process.game().frame_length;
        if frame_length == 0 {
            // Not even cell 0 was playable. The complaint goes out, and 2 is the exit code too.
            process.file += STANDARD_ERROR;
        }
        let output: u32 = process.address(offset_of!(Game, prefix));
        // SAFETY: the kernel only reads.
        unsafe { process.call(write, output, frame_length + 8) };

        // SAFETY: a `poll` of no files only sleeps, and `exit` does not return.
        unsafe { process.call(poll_or_exit, 0, process.small(STEP_MILLISECONDS)) };

        let last_step: u32 = process.game().heading;
        let keys: usize = offset_of!(Game, keys);
        // SAFETY: the kernel writes one byte, the lowest of `keys`.
        while unsafe { process.call(READ, process.address(keys), process.small(1)) } > 0 {
            process.game().take_key(last_step);
        }

        let game: &mut Game = process.game();
        // SAFETY: `heading` starts at 0, and `take_key` changes only its two lowest bits.
        *unsafe { game.steps.get_unchecked_mut(game.heading as usize) } += 1;
    }
}

// The entry point is eight bytes, which `link.ld` stores in an unused field of the program header.
// It passes `GAME` as an argument, because the compiler would spell out a static's address at each
// use. The push aligns the stack as a call would. The jump is given as bytes, since the assembler
// knows only the five-byte form for a target in another section.
global_asm!(
    ".section .entry, \"ax\"",
    ".globl _start",
    "_start: mov esi, offset {}",
    "push rax",
    ".byte 0xeb, {} - . - 1",
    sym GAME,
    sym play,
);

/// Required without `std`. `link.ld` drops it, so a change that could panic fails to link.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
