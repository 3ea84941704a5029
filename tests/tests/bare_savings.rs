//! Measures the tables in `docs/bare.md`: each row edits a copy of the bare snake and builds it.
#![cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]

use std::fs;
use std::path::Path;
use std::process::Command;

use end_to_end::games::root;

/// A file of the package, some text in it, and what replaces that text.
type Edit = (&'static str, &'static str, &'static str);
type Row = (&'static str, &'static [Edit]);

const GAME: &str = "src/main.rs";
const BUILD: &str = "build.rs";
const LINK: &str = "link.ld";
const MANIFEST: &str = "Cargo.toml";

/// From the finished game back to an ordinary program. Each row's edits undo it, and they add up.
#[rustfmt::skip]
const SURROUNDINGS: &[Row] = &[
    ("`link.ld` writes the headers", &[
        (BUILD, ".chain([script.as_str()])", ""),
        (BUILD, "-Wl,--oformat=binary,--build-id=none,--no-eh-frame-hdr", "-no-pie"),
        (MANIFEST, "inherits", "strip = true\ninherits"),
        (GAME, r#"".byte 0xeb, {} - . - 1""#, r#""jmp {}""#),
    ]),
    ("`no_std`, `no_main` and no C library", &[
        (BUILD, "-nostdlib", "-no-pie"),
        (BUILD, "-static", "-no-pie"),
        (GAME, "#![no_std]\n#![no_main]", ""),
        (GAME, "global_asm!(", "fn main() { unsafe { play(0, &raw mut GAME, 0, 0, 0, 0) } } #[cfg(false)] global_asm!("),
        (GAME, "#[panic_handler]", ""),
    ]),
    ("No symbols", &[(MANIFEST, "strip = true", "")]),
    ("The `tiny` profile", &[
        (MANIFEST, "opt-level = \"z\"\npanic = \"abort\"\ncodegen-units = 1", ""),
        (BUILD, "== \"z\"", "== \"3\""),
    ]),
];

/// Each row's edits undo one technique in the finished game.
#[rustfmt::skip]
const TECHNIQUES: &[Row] = &[
    ("`opt-level = \"z\"`, against 3", &[
        (MANIFEST, "opt-level = \"z\"", ""),
        (BUILD, "== \"z\"", "== \"3\""),
    ]),
    ("The game's address is an argument, not a static's", &[
        (GAME, "Process { file, game };", "Process { file, game: &raw mut GAME };"),
        (GAME, "\"syscall # {}\",\n                inout(reg_abcd) self.game,", "\"syscall\","),
    ]),
    ("That address passes through each system call", &[
        (GAME, "\"syscall # {}\",\n                inout(reg_abcd) self.game,", "\"syscall\","),
    ]),
    ("It stays in `rbx`", &[(GAME, "inout(reg_abcd)", "inout(reg)")]),
    ("Small constants are sums with a zero", &[(GAME, "self.file + number", "number")]),
    ("Counters start as the kernel's zeros", &[
        (GAME, "Snake { meals, tail };", "Snake { meals: 0, tail: 0 };"),
    ]),
    ("The entry point lies in the program header", &[
        (LINK, "*(.entry) ", "QUAD(0) "),
        (LINK, "*(.text* ", "*(.entry) *(.text* "),
        (LINK, "entry_end - _start == 8", "1"),
    ]),
    ("Addresses are 32 bits", &[
        (GAME, "second: u32, third: u32", "second: usize, third: usize"),
        (GAME, "offset: usize) -> u32", "offset: usize) -> usize"),
        (GAME, "self.game as u32 + offset as u32", "self.game as usize + offset"),
        (GAME, ": u32 = process.address", " = process.address"),
        (GAME, "_SETTINGS, ", "_SETTINGS as _, "),
        (GAME, "_SIZE, ", "_SIZE as _, "),
        (GAME, "frame_length + 8", "(frame_length + 8) as _"),
        (GAME, "small(STEP_MILLISECONDS)", "small(STEP_MILLISECONDS) as _"),
        (GAME, "small(1)", "small(1) as _"),
    ]),
    ("One call is both `poll` and `exit`", &[
        (GAME, "process.call(poll_or_exit, 0,", "if process.game().cursor == SHOW { asm!(\"syscall\", in(\"eax\") EXIT, in(\"edi\") process.file, options(noreturn)) } process.call(process.small(POLL), 0,"),
    ]),
    ("An atomic swap loads and stores the stamp", &[
        (GAME, "self.stamps[head as usize].swap(stamp, Ordering::Relaxed)", "core::mem::replace(self.stamps[head as usize].get_mut(), stamp)"),
    ]),
    ("A fence keeps the two stores of a cell apart", &[
        (GAME, "compiler_fence(Ordering::SeqCst);\n            if", "if"),
    ]),
    ("The keys shift in memory", &[
        (GAME, "unsafe { (&raw const self.keys).read_volatile() };\n        compiler_fence(Ordering::SeqCst);", "self.keys;"),
    ]),
];

/// Each row's edits take one nicety out of the finished game.
#[rustfmt::skip]
const NICETIES: &[Row] = &[
    ("Saying `bad tty` and exiting with 2", &[
        (GAME, "game.prefix = COMPLAINT;", ""),
        (GAME, "process.file += STANDARD_ERROR;", ""),
    ]),
    ("Refusing a window of too many cells", &[
        (GAME, "cells > MAX_CELLS as u32 {\n            return false;", "cells > MAX_CELLS as u32 { unsafe { core::hint::unreachable_unchecked() }"),
    ]),
    ("Quitting on Ctrl-C", &[(GAME, "self.steps[LEFT] |= 1 << 31;", "")]),
    ("Keeping the speed of a serial line", &[(GAME, "game.raw.line = game.original.line;", "")]),
    ("Starting three cells long", &[(GAME, "START_LENGTH: u32 = 3", "START_LENGTH: u32 = 1")]),
    ("Mixing the clock's bytes", &[(GAME, "clock.swap_bytes()", "clock")]),
];

#[test]
#[ignore = "the figures hold for the compiler that the page names"]
fn the_docs_give_the_measured_sizes() {
    let folder = tempfile::tempdir().unwrap();
    let size = |edits: &[Edit]| size_after(folder.path(), edits);
    let finished = size(&[]);

    let mut lines = Vec::new();
    let mut undone = Vec::new();
    let mut with = finished;
    for (step, edits) in SURROUNDINGS {
        undone.extend_from_slice(edits);
        let without = size(&undone);
        lines.insert(0, format!("| {step} | {without} | {with} |"));
        with = without;
    }
    for (technique, edits) in TECHNIQUES {
        lines.push(format!("| {technique} | {} |", size(edits) - finished));
    }
    for (nicety, edits) in NICETIES {
        lines.push(format!("| {nicety} | {} |", finished - size(edits)));
    }

    println!("{}", lines.join("\n"));
    let page = fs::read_to_string(root().join("docs/bare.md")).unwrap();
    lines.retain(|line| !page.contains(line));
    assert!(lines.is_empty(), "docs/bare.md lacks {lines:#?}");
}

fn size_after(package: &Path, edits: &[Edit]) -> i64 {
    let read = |path: &str| fs::read_to_string(root().join(path)).unwrap();
    let workspace = read("Cargo.toml");
    let profile = &workspace[workspace.find("[profile.tiny]").unwrap()..];
    let profile = profile.split("\n\n").next().unwrap();
    let manifest = format!("[package]\nname = 'bare'\nedition = '2024'\n[workspace]\n{profile}");

    fs::create_dir_all(package.join("src")).unwrap();
    for (file, mut text) in [
        (GAME, read("golf/bare/explained.rs")),
        (BUILD, read("golf/bare/build.rs")),
        (LINK, read("golf/bare/link.ld")),
        (MANIFEST, manifest),
    ] {
        for (_, old, new) in edits.iter().filter(|edit| edit.0 == file) {
            assert!(text.contains(old), "{file} no longer has {old:?}");
            text = text.replace(old, new);
        }
        fs::write(package.join(file), text).unwrap();
    }

    let output = Command::new(env!("CARGO"))
        .args(["build", "--profile", "tiny", "--target-dir", "target"])
        .current_dir(package)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{edits:?}\n{errors}");
    let executable = fs::metadata(package.join("target/tiny/bare")).unwrap();
    executable.len() as i64
}
