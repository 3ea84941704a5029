//! `typed`: what -O2 costs on a program of 3,000 lines, in units of `cargo check`.

use crate::downloads::Published;
use crate::markdown::{Table, grouped};
use crate::minifier::Level;
use crate::{Request, measure, one_file, process, workspace};
use anyhow::Result;

const JSON: Published = Published::new("json", "0.12.4");
const MAIN: &str = r#"
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut value = parse(&text).unwrap();
    value["members"] = value.len().into();
    println!("{}", value.pretty(2));
}
"#;
const RUNS: usize = 3;

pub fn run(request: &Request) -> Result<bool> {
    let package = workspace::path("typed");
    let program = one_file::library(&JSON.fetch()?)? + MAIN;
    workspace::write_manifest(&package, "typed", "2018", "")?;
    workspace::write(&package.join("src/main.rs"), &program)?;

    let check = measure::best_of(RUNS, || {
        process::output(process::cargo(&package).arg("clean"))?;
        let mut command = process::cargo(&package);
        command.arg("check");
        Ok(command)
    })?;
    // The measured runs hide warnings, and a run that fell back would look fast.
    request.minifier.minify(&package, Level::O2, &[])?;
    let typed = measure::best_of(RUNS, || {
        let mut command = request.minifier.command(Level::O2);
        command.arg(&package);
        Ok(command)
    })?;

    let lines = program.lines().map(str::trim);
    let code_lines = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    let mut table = Table::new(
        &format!(
            "-O2 on a program of {} lines of code",
            grouped(code_lines.count())
        ),
        ["Command", "Wall time", "In checks", "CPU time", "In checks"],
    );
    for (name, cost) in [("cargo check", check), ("halfkilo -O2", typed)] {
        table.row([
            name.to_owned(),
            format!("{:.2} s", cost.wall_seconds),
            format!("{:.1}×", cost.wall_seconds / check.wall_seconds),
            format!("{:.2} s", cost.cpu_seconds),
            format!("{:.1}×", cost.cpu_seconds / check.cpu_seconds),
        ]);
    }
    table.print();
    Ok(true)
}
