//! Generated programs that repeat one thing, to find the costs that grow faster than the input.

use crate::workspace;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// In a template, `«text»` is written once for each number below the count. `§` stands for that
/// number, `¶` for the next one, and `№` for the count.
pub struct Shape {
    pub name: &'static str,
    pub count: usize,
    items: &'static str,
    /// The body of `main`, in which `seed` is a number that no compiler can know.
    body: &'static str,
}

const fn shape(name: &'static str, count: usize, items: &'static str, body: &'static str) -> Shape {
    Shape {
        name,
        count,
        items,
        body,
    }
}

const MUNCH: &str = r#"#![recursion_limit = "10000"]
    macro_rules! munch {
        () => {};
        ($name:ident = $value:expr; $($rest:tt)*) => {
            let $name = $value; println!("{}", $name); munch!($($rest)*);
        };
    }"#;
const CALL_CHAIN: &str = "«fn function_§(value: u64) -> u64 { function_¶(value + 1) }»
    fn function_№(value: u64) -> u64 { value }";

#[rustfmt::skip]
pub const ALL: &[Shape] = &[
    shape("fns", 500,
        "«fn function_§(value: u64) -> u64 {
            let doubled = value * 2; if doubled > § { return doubled + 1; } return value;
        }»",
        r#"«println!("{}", function_§(seed) + function_§(2));»"#),
    shape("fns_once", 500, "«fn function_§(value: u64) -> u64 { value * § + 1 }»",
        r#"«let result_§ = function_§(seed); println!("{}", result_§);»"#),
    shape("fn_chain", 500, CALL_CHAIN, r#"println!("{}", function_0(seed));"#),
    shape("dead_chain", 500, CALL_CHAIN, ""),
    shape("huge_fn", 1000, "",
        r#"let mut total = seed;
        «let step_§ = total ^ §; total = total + step_§ % 7 + step_§ % 3;»
        println!("{}", total);"#),
    shape("live_locals", 500, "",
        r#"«let local_§ = seed + §;» «println!("{} {}", local_§, local_§);»"#),
    shape("let_chain", 500, "",
        r#"let local_0 = seed; «let local_¶ = local_§ + 1;» println!("{}", local_№);"#),
    shape("shadow", 500, "", r#"«let seed = seed.wrapping_mul(seed) + §;» println!("{}", seed);"#),
    shape("let_lits", 500, "",
        r#"«let mut local_§ = §;» «local_§ += seed; println!("{local_§}");»"#),
    shape("closures", 500, "",
        r#"«let closure_§ = |value: u64| { value + seed + § };
        println!("{}", closure_§(1) + closure_§(2));»"#),
    shape("big_match", 1000, "",
        r#"let text = match seed { «§ => { "name §" },» _ => "x" }; println!("{}", text);"#),
    shape("array", 25000, "static TABLE: [u32; №] = [«0x§,»];",
        r#"println!("{}", TABLE[seed as usize]);"#),
    shape("tuple_table", 1000,
        r#"static TABLE: &[(char, u32, &str)] = &[«('\u{1§}', §, "name §"),»];"#,
        r#"println!("{:?}", TABLE[seed as usize]);"#),
    shape("string", 50000, r#"static TEXT: &str = "«ab \"c\" \n d»";"#, r#"println!("{}", TEXT);"#),
    shape("enum", 500,
        "#[derive(Clone, Copy, PartialEq)] enum Opcode { «Variant§,» }
        impl Opcode {
            fn from(code: u64) -> Opcode {
                match code { «§ => Opcode::Variant§,» _ => Opcode::Variant0 }
            }
            fn code(self) -> u64 { match self { «Opcode::Variant§ => ¶,» } }
        }",
        r#"println!("{}", Opcode::from(seed).code());"#),
    shape("impls", 300,
        "trait Shape { fn area(&self) -> u64; }
        «struct Type§ { width: u64 }
        impl Type§ { fn new(width: u64) -> Type§ { Type§ { width: width } } }
        impl Shape for Type§ { fn area(&self) -> u64 { self.width * § } }»",
        r#"«println!("{}", Type§::new(seed).area());»"#),
    shape("methods", 500,
        "struct Big { «field_§: u64,» } impl Big { «fn get_§(&self) -> u64 { self.field_§ }» }",
        r#"let big = Big { «field_§: seed,» }; «println!("{}", big.get_§());»"#),
    shape("modules", 300,
        "«mod module_§ {
            use std::collections::HashMap;
            pub fn run(value: u64) -> u64 {
                let mut map = HashMap::new(); map.insert(value, §); map[&value]
            }
        }»",
        r#"«println!("{}", module_§::run(seed));»"#),
    shape("globs", 200,
        "«mod module_§ { pub fn run_§(value: u64) -> u64 { value + § } } use module_§::*;»",
        r#"«println!("{}", run_§(seed) + run_§(1));»"#),
    shape("glob_cycle", 100,
        "«mod module_§ {
            use super::*;
            pub fn run_§(value: u64) -> u64 {
                if value > 5 { run_¶(value - 1) } else { Some(value).unwrap() }
            }
        }
        pub use module_§::*;»
        use run_0 as run_№;",
        r#"«println!("{}", run_§(seed));»"#),
    shape("uses", 500,
        "mod api { «pub fn run_§(value: u64) -> u64 { value + § }» } «use api::run_§;»",
        r#"«println!("{}", run_§(seed) + run_§(1));»"#),
    shape("macro_calls", 500,
        "macro_rules! make {
            ($name:ident, $value:expr) => {
                fn $name(input: u64) -> u64 { let local = input + $value; local * local }
            };
        }
        «make!(function_§, §);»",
        r#"«println!("{}", function_§(seed));»"#),
    shape("macro_defs", 300, "«macro_rules! macro_§ { ($value:expr) => { $value + § }; }»",
        r#"«println!("{}", macro_§!(seed));»"#),
    shape("muncher", 200, MUNCH, "munch!(«name_§ = seed + §;»);"),
    shape("munchers", 100, MUNCH,
        "«fn function_§(seed: u64) {
            munch!(a = seed; b = seed + 1; c = seed + 2; d = seed + 3; e = seed + 4;
                f = seed + 5; g = seed + 6; h = seed + 7; i = seed + 8; j = seed + 9;);
        }
        function_§(seed);»"),
    shape("if_else", 200, "",
        r#"let out = «if seed == § { ¶ } else » { 0 }; println!("{}", out);"#),
    shape("method_chain", 300, "", r#"let out = seed«.wrapping_add(§)»; println!("{}", out);"#),
    shape("sum_chain", 300, "", r#"let out = seed« + (seed * §)»; println!("{}", out);"#),
    shape("cfg_twins", 300,
        "«#[cfg(unix)] fn twin_§(value: u64) -> u64 { value + § }
        #[cfg(not(unix))] fn twin_§(value: u64) -> u64 { value }»",
        r#"«println!("{}", twin_§(seed));»"#),
    shape("consts", 500, "«const CONSTANT_§: u64 = §;»", r#"«println!("{}", seed + CONSTANT_§);»"#),
    shape("const_chain", 500,
        "const CONSTANT_0: u64 = 1; «const CONSTANT_¶: u64 = CONSTANT_§ + 1;»",
        r#"println!("{}", seed + CONSTANT_№);"#),
    shape("aliases", 500, "«type Alias§ = Vec<[u8; §]>;»",
        r#"«let list_§: Alias§ = Vec::new(); println!("{}", list_§.len());»"#),
    shape("std_paths", 500, "",
        r#"«let mut map: std::collections::HashMap<u64, String> = std::collections::HashMap::new();
        map.insert(§, String::from("x")); std::mem::drop(map);»"#),
    shape("format_args", 300, "", r#"«let local_§ = seed + §;» println!("«{} »", «local_§,»);"#),
    shape("nest", 100, "",
        r#"«if seed > § { let local_§ = seed + §; println!("{}", local_§);» «}»"#),
    shape("traits", 300,
        "«trait Trait§ { fn method_§(&self) -> u64; }
        impl Trait§ for u64 { fn method_§(&self) -> u64 { self + § } }»",
        r#"«println!("{}", seed.method_§());»"#),
    shape("ext_macro", 300,
        r#"«fn function_§(value: u64) -> u64 {
            let local = value + §; log::info!("{}", local); local
        }»"#,
        "«function_§(seed); function_§(seed);»"),
    shape("bindgen", 500,
        r#"«#[repr(C)] #[derive(Debug, Copy, Clone)]
        pub struct c_struct_§ { pub first: ::std::os::raw::c_int, pub next: *mut c_struct_§ }
        pub const C_CONST_§: u32 = §;
        extern "C" { pub fn c_call_§(arg: *mut c_struct_§) -> ::std::os::raw::c_int; }»"#,
        "«unsafe { c_call_§(std::ptr::null_mut()); }»"),
    shape(FILES, 300, "«mod module_§;»", r#"«println!("{}", module_§::run(seed));»"#),
    shape(PATH_DEPENDENCIES, 30, "", r#"«println!("{}", module_§::run(seed));»"#),
];

const FILES: &str = "files";
const PATH_DEPENDENCIES: &str = "path_deps";

impl Shape {
    /// Writes the program with `count` repeats, and gives the path to minify.
    pub fn write(&self, count: usize) -> Result<PathBuf> {
        let folder = workspace::path(format!("speed/{}-{count}", self.name));
        let main = format!(
            "{}\nfn main() {{\nlet seed = std::env::args().count() as u64;\n{}\n}}\n",
            expand(self.items, count),
            expand(self.body, count)
        );
        let file = folder.join("src/main.rs");
        workspace::write(&file, &main)?;
        match self.name {
            FILES => write_modules(&folder, count).map(|()| file),
            PATH_DEPENDENCIES => write_dependencies(&folder, count).map(|()| folder),
            _ => Ok(file),
        }
    }
}

fn expand(template: &str, count: usize) -> String {
    let mut text = String::new();
    for (index, part) in template.split(['«', '»']).enumerate() {
        let repeats = if index % 2 == 1 { count } else { 1 };
        for number in 0..repeats {
            text += &part
                .replace('§', &number.to_string())
                .replace('¶', &(number + 1).to_string());
        }
    }
    text.replace('№', &count.to_string())
}

fn write_modules(folder: &Path, count: usize) -> Result<()> {
    (0..count).try_for_each(|number| {
        workspace::write(
            &folder.join(format!("src/module_{number}.rs")),
            &format!("pub fn run(value: u64) -> u64 {{ value + {number} }}\n"),
        )
    })
}

/// Each crate depends on the three before it, and the package on all.
fn write_dependencies(folder: &Path, count: usize) -> Result<()> {
    let listed = |numbers: std::ops::Range<usize>, parent: &str| -> String {
        let line = |number: usize| format!("module_{number}.path = \"{parent}/module_{number}\"\n");
        numbers.map(line).collect()
    };
    for number in 0..count {
        let package = folder.join(format!("module_{number}"));
        let manifest = format!(
            "[package]\nname = \"module_{number}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\
             [dependencies]\n{}",
            listed(number.saturating_sub(3)..number, "..")
        );
        workspace::write(&package.join("Cargo.toml"), &manifest)?;
        let before = number
            .checked_sub(1)
            .map_or(String::new(), |before| format!("module_{before}::run"));
        workspace::write(
            &package.join("src/lib.rs"),
            &format!("pub fn run(value: u64) -> u64 {{ {before}(value) + {number} }}\n"),
        )?;
    }
    workspace::write_manifest(folder, "top", "2021", &listed(0..count, "."))
}
