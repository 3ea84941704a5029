//! The examples in `docs/passes.md` are true.

use end_to_end::games;
use end_to_end::program::{Program, assert_all};
use std::fs;

#[test]
fn each_pass_does_what_its_example_shows() {
    let page = fs::read_to_string(games::root().join("docs/passes.md")).unwrap();
    let passes = halfkilo::passes().map(|(name, level)| (name.to_owned(), (name, level)));
    assert_all(passes, |(name, level)| {
        let (_, section) = page
            .split_once(&format!("### {name}\n"))
            .ok_or("it has no section")?;
        let example = section
            .split("```")
            .nth(1)
            .unwrap()
            .strip_prefix("rust\n")
            .unwrap();
        let (before, after) = example.trim_end().split_once("\n// becomes\n").unwrap();

        let program = Program::new(before);
        let mut options = program.options(level);
        let others = halfkilo::passes()
            .map(|(other, _)| other)
            .filter(|other| ![name, "names"].contains(other));
        options.skip = others.map(String::from).collect();
        let minified = program.minify(&options)?;
        if minified.source != after {
            return Err(format!("it gives\n{}", minified.source));
        }
        options.skip.push(name.to_owned());
        if program.minify(&options)?.source.len() <= after.len() {
            return Err("skipping it costs nothing".to_owned());
        }
        minified.prints(&program.run()?)
    });
}
