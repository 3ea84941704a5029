//! What a program can do, going by the functions that rustc compiles or links for it.
//!
//! Unoptimised LLVM IR lists each of them under its full path, however the source spells it:
//!
//! ```text
//! ; std::fs::remove_file
//! define internal ptr @_ZN3std2fs11remove_file17h6f0bE(..) { .. }
//! ```

use rustc_hash::FxHashSet;

/// What a function of std can do, by its module and a later part of its path. `File::open` and
/// `stdout().write(..)` need none of these.
#[rustfmt::skip]
const EFFECTS: [(&str, &str, &[&str]); 6] = [
    ("write files", "std::fs::", &[
        "append", "copy", "create", "create_buffered", "create_dir", "create_dir_all", "create_new",
        "hard_link", "remove_dir", "remove_dir_all", "remove_file", "rename", "set_len",
        "set_modified", "set_permissions", "set_times", "soft_link", "truncate", "write",
    ]),
    ("write files", "std::os::", &[
        "access_mode", "chown", "chroot", "custom_flags", "fchown", "lchown", "symlink",
        "symlink_dir", "symlink_file",
    ]),
    ("start processes", "std::process::", &["output", "spawn", "status"]),
    ("start processes", "std::os::", &["exec"]),
    ("open sockets", "std::net::", &["TcpListener", "TcpStream", "UdpSocket", "to_socket_addrs"]),
    ("open sockets", "std::os::", &["UnixDatagram", "UnixListener", "UnixStream"]),
];

/// C functions that compute, or use only the streams that are open already.
#[rustfmt::skip]
const HARMLESS_FOREIGN: [&str; 24] = [
    "_Unwind_Resume", "__CxxFrameHandler3", "_exit", "atoi", "bcmp", "exit", "fflush", "free",
    "getchar", "getchar_unlocked", "malloc", "memcmp", "memcpy", "memmove", "memset", "printf",
    "putchar", "putchar_unlocked", "puts", "read", "rust_eh_personality", "scanf", "strlen", "write",
];

/// With one of these, a program may pass a case once and fail it the next time.
const SOURCES_OF_CHANCE: [&str; 4] = [
    "RandomState",
    "std::time::",
    "std::thread::Builder",
    "std::thread::builder",
];

/// The crates that come with rustc.
const STANDARD_CRATES: [&str; 6] = ["std", "core", "alloc", "hashbrown", "std_detect", "__rustc"];

struct Function<'ir> {
    /// As the linker knows it.
    symbol: &'ir str,
    /// Its Rust path. A C function has none.
    path: Option<&'ir str>,
    /// `None` if it is compiled elsewhere.
    body: Option<Vec<&'ir str>>,
}

pub(super) struct Abilities {
    /// The end of a sentence that starts with "the program".
    pub effect: Option<String>,
    pub depends_on_chance: bool,
}

pub(super) fn of(ir: &str) -> Abilities {
    let functions: Vec<Function<'_>> = functions(ir);
    let paths = || functions.iter().filter_map(|function| function.path);
    let effect = paths()
        .find_map(standard_effect)
        .or_else(|| unseen_code(&functions))
        .or_else(|| ir.contains("\nmodule asm ").then(assembly));
    Abilities {
        effect,
        depends_on_chance: paths()
            .any(|path| SOURCES_OF_CHANCE.iter().any(|source| path.contains(source))),
    }
}

fn functions(ir: &str) -> Vec<Function<'_>> {
    let mut functions: Vec<Function<'_>> = Vec::new();
    let mut path: Option<&str> = None;
    let mut lines = ir.lines();
    while let Some(line) = lines.next() {
        let is_defined: bool = line.starts_with("define ");
        if is_defined || line.starts_with("declare ") {
            functions.push(Function {
                symbol: symbols(line).next().unwrap_or_default(),
                path: path.take(),
                body: is_defined.then(|| lines.by_ref().take_while(|line| *line != "}").collect()),
            });
        } else if !line.starts_with("; Function Attrs") {
            path = line.strip_prefix("; ");
        }
    }
    functions
}

/// The names after each `@` of a line.
fn symbols(line: &str) -> impl Iterator<Item = &str> {
    line.split('@').skip(1).filter_map(|rest| {
        let mut words = rest
            .trim_start_matches('"')
            .split(['"', '(', ')', ',', ' ']);
        words.next()
    })
}

fn standard_effect(path: &str) -> Option<String> {
    // `<std::fs::File as std::io::Write>::write` is std::io's, and needs a file opened to write.
    let owner: &str = path.split_once(" as ").map_or(path, |(_, rest)| rest);
    let owner: &str = owner.trim_start_matches('<');
    // The types that it is instantiated with say nothing about what it does.
    let own_part: &str = owner.split("::<").next()?;
    let has = |name: &&str| own_part.split([':', '<', '>']).any(|part| part == *name);
    let (effect, ..) = EFFECTS
        .iter()
        .find(|(_, module, names)| owner.starts_with(module) && names.iter().any(has))?;
    Some(format!("can {effect}, through `{path}`"))
}

/// Whether every crate that the path names comes with rustc.
fn is_standard(path: &str) -> bool {
    let is_in_path = |character: char| character.is_alphanumeric() || "_:".contains(character);
    path.split(|character| !is_in_path(character))
        .filter_map(|part| Some(part.split_once("::")?.0))
        .all(|root| root.is_empty() || STANDARD_CRATES.contains(&root))
}

/// Code that is not in the IR could do anything.
fn unseen_code(functions: &[Function<'_>]) -> Option<String> {
    let mut foreign: FxHashSet<&str> = FxHashSet::default();
    for function in functions.iter().filter(|function| function.body.is_none()) {
        match function.path {
            Some(path) if is_standard(path) => {}
            Some(path) => {
                return Some(format!(
                    "calls `{path}`, whose crate is not bundled and so cannot be inspected"
                ));
            }
            None if function.symbol.starts_with("llvm.") => {}
            None if HARMLESS_FOREIGN.contains(&function.symbol) => {}
            None => foreign.extend([function.symbol]),
        }
    }
    // std's own calls of C, such as `close` or `tan`, are judged by the function that makes them.
    let mut own_lines = functions
        .iter()
        .filter(|function| !function.path.is_some_and(is_standard))
        .flat_map(|function| function.body.iter().flatten());
    own_lines.find_map(|line| match symbols(line).find(|it| foreign.contains(it)) {
        Some(name) => Some(format!(
            "calls the foreign function `{name}`, which could do anything"
        )),
        None => line.contains(" asm ").then(assembly),
    })
}

fn assembly() -> String {
    "holds assembly, which could do anything".to_owned()
}
