//! rustc's MIR text, cut into bodies that can be compared from one compile to the next.

use rustc_hash::{FxHashMap, FxHashSet};

/// The bodies of each function or constant, with its closures, by the last segment of its name.
#[derive(Default)]
pub(crate) struct Bodies {
    by_name: FxHashMap<String, Vec<String>>,
}

impl Bodies {
    pub fn parse(mir: &str) -> Self {
        let mut bodies: Vec<(String, String)> = Vec::new();
        for line in mir
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with("//"))
            .map(masked)
        {
            // The data that a body points to is printed after it.
            if !line.starts_with([' ', '}']) && !line.starts_with("alloc") || bodies.is_empty() {
                bodies.push((owner(&line).to_owned(), String::new()));
            }
            bodies
                .last_mut()
                .into_iter()
                .for_each(|(_, text)| text.extend([&line, "\n"]));
        }
        let mut by_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for (name, text) in bodies {
            by_name.entry(name).or_default().push(text);
        }
        Self { by_name }
    }

    /// The names whose bodies are not those of `baseline`, in order. Derived ones may be missing.
    pub fn changed<'b>(&'b self, baseline: &'b Self) -> impl Iterator<Item = &'b str> {
        let is_changed = |(name, bodies): &(&String, &Vec<String>)| {
            baseline
                .by_name
                .get(*name)
                .is_none_or(|before| !is_subsequence(bodies, before))
        };
        self.by_name
            .iter()
            .filter(is_changed)
            .map(|(name, _)| name.as_str())
    }

    /// Whether all bodies are those of `baseline`, but for how much of each path rustc printed. It
    /// leaves out the start of a path only where the rest is unique, and imports bear on that.
    pub fn match_but_for_imports(&self, baseline: &Self) -> bool {
        let is_tail = |short: &str, long: &str| {
            long.strip_suffix(short)
                .is_some_and(|start| start.is_empty() || start.ends_with("::"))
        };
        let is_same_body = |(body, before): (&String, &String)| {
            let (words, words_before) = (paths(body), paths(before));
            words.len() == words_before.len()
                && words
                    .iter()
                    .zip(words_before)
                    .all(|(word, before)| is_tail(word, before) || is_tail(before, word))
        };
        self.by_name.iter().all(|(name, bodies)| {
            baseline.by_name.get(name).is_some_and(|before| {
                before.len() == bodies.len() && bodies.iter().zip(before).all(is_same_body)
            })
        })
    }

    /// The variables under `name` that have a type which none of their name has in `baseline`.
    pub fn retyped(&self, baseline: &Self, name: &str) -> Vec<String> {
        let before = baseline.variables(name);
        self.variables(name)
            .difference(&before)
            .map(|(variable, _)| (*variable).to_owned())
            .collect()
    }

    fn variables(&self, name: &str) -> FxHashSet<(&str, &str)> {
        let mut variables = FxHashSet::default();
        for body in self.by_name.get(name).into_iter().flatten() {
            let declared = |line| str::trim_start(line).strip_prefix("let ")?.split_once(": ");
            let types: FxHashMap<&str, &str> = body.lines().filter_map(declared).collect();
            let named = body.lines().filter_map(|line| {
                line.trim_start()
                    .strip_prefix("debug ")?
                    .trim_end_matches(';')
                    .split_once(" => ")
            });
            variables.extend(named.map(|(variable, local)| {
                (
                    variable,
                    types
                        .get(local)
                        .copied()
                        .unwrap_or(local.rsplit('_').next().unwrap_or(local)),
                )
            }));
        }
        variables
    }
}

/// A body cut after each character that is no part of a path.
fn paths(body: &str) -> Vec<&str> {
    body.split_inclusive(|character: char| {
        !character.is_alphanumeric() && !"_:".contains(character)
    })
    .collect()
}

fn is_subsequence(part: &[String], whole: &[String]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|body| rest.any(|known| known == body))
}

/// A line without what changes when other text moves: positions, the numbers of allocations, and
/// whether a local is `mut`. Strings that hold such text are masked alike on both sides.
fn masked(line: &str) -> String {
    let mut text = line.replace("mut _", "_");
    for (marker, is_noise) in [
        (
            "main.rs:",
            (|next: char| next.is_ascii_digit() || ": ".contains(next)) as fn(char) -> bool,
        ),
        ("alloc", |next| next.is_ascii_digit() || next == '─'),
    ] {
        if text.contains(marker) {
            let mut parts = text.split(marker);
            let first = parts.next().unwrap_or_default().to_owned();
            text = parts.fold(first, |all, part| {
                all + marker + part.trim_start_matches(is_noise)
            });
        }
    }
    // The picture of a pointer is padded to the width of its allocation's number.
    if text.contains('╾') {
        text.replace('─', "")
    } else {
        text
    }
}

/// From `fn m::<impl at main.rs:>::new::{closure#0}(_1: ..)`, the word `new`.
fn owner(header: &str) -> &str {
    let path = header
        .split('(')
        .next()
        .unwrap_or(header)
        .split(": ")
        .next()
        .unwrap_or(header);
    let named = path
        .rsplit("::")
        .find(|segment| !segment.starts_with('{') && !segment.starts_with("promoted["));
    named
        .unwrap_or(path)
        .rsplit([' ', '#'])
        .next()
        .unwrap_or(path)
}
