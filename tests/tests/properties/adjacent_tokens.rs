//! Any tokens that stand next to each other are still the same tokens to rustc.

use end_to_end::program::{Program, assert_all};
use halfkilo::{Edition, Level, Options};

const MARKS: &str = "+ - * / % ^ ! & | = < > @ . , ; : # $ ? ~";
const OPERATORS: &str =
    "&& || << >> += -= *= /= %= ^= &= |= <<= >>= == != <= >= .. ... ..= :: -> => <-";
const WORDS: &str = "_ a b c e r x br cr e1 f32 é if r#if 'a 'b 'static () [] {}";
const NUMBERS: &str = "0 1 1. 1.0 1e1 1_ 1u8 1f32 0x1 0xe 0b1 0o1";
const QUOTED: &str = r##"'a' b'a' "" "s" "s"x b"s" r"s" r#"s"# br#"s"#"##;

/// While it is minified the macro cannot see spaces, so the minifier drops all that it dares to.
const BLIND: &str = r#"macro_rules! rows { ($($any:tt)*) => { "" }; }"#;
/// While it runs the macro shows where rustc ends each token.
const SEEING: &str = r#"macro_rules! rows {
    ($([$($token:tt)*])*) => { concat!($($(stringify!($token), "  ",)* "\n",)*) };
}"#;

/// Every sequence of one token from each list.
fn sequences(lists: &[&str]) -> Vec<String> {
    lists.iter().fold(vec![String::new()], |starts, list| {
        let extend = |start| list.split(' ').map(move |token| format!("{start} {token}"));
        starts.iter().flat_map(extend).collect()
    })
}

fn assert_survive(sequences: &[String]) {
    let rows: String = sequences
        .iter()
        .map(|tokens| format!("[{tokens} ]\n"))
        .collect();
    let code = format!("const ROWS: &str = rows!({rows}); fn main() {{ print!(\"{{}}\", ROWS) }}");
    let mut options = Options::default();
    options.level = Level::Whitespace;
    let minified = halfkilo::minify(format!("{BLIND} {code}"), &options)
        .unwrap()
        .text;
    let minified_code = &minified[minified.find("const ROWS").unwrap()..];
    let spaces_left = minified_code.matches(' ').count();
    assert!(
        spaces_left < sequences.len(),
        "most spaces stayed, so nothing was put to the test"
    );

    let expected: String = sequences
        .iter()
        .map(|tokens| tokens[1..].replace(' ', "  ") + "  \n")
        .collect();
    let editions =
        [Edition::E2015, Edition::E2024].map(|edition| (format!("{edition:?}"), edition));
    assert_all(editions, |edition| {
        let printed = Program::new(format!("{SEEING}{minified_code}"))
            .edition(edition)
            .run()?;
        let rows = expected.lines().zip(printed.lines());
        let changed: Vec<_> = rows
            .filter(|(before, after)| before != after)
            .take(20)
            .collect();
        (printed == expected)
            .then_some(())
            .ok_or_else(|| format!("{changed:#?}"))
    });
}

#[test]
fn any_two_tokens() {
    let tokens = [MARKS, OPERATORS, WORDS, NUMBERS, QUOTED].join(" ");
    assert_survive(&sequences(&[&tokens, &tokens]));
}

/// Here the third token decides whether the first two may touch.
#[test]
fn three_tokens_that_can_interact() {
    let gluing = "- / * & | = < > . .. :";
    let after_dot = [WORDS, NUMBERS, QUOTED, ". .. ="].join(" ");
    assert_survive(
        &[
            sequences(&[gluing, gluing, gluing]),
            sequences(&[NUMBERS, ". .. ..=", &after_dot]),
            sequences(&["1e1 0xe e", "+ -", NUMBERS]),
            sequences(&["r br a 'r 'a \"s\" #", "#", "# a \"s\" 'a'"]),
        ]
        .concat(),
    );
}
