//! Finds the comments that `--keep-license` keeps.

use std::ops::Range;

const MARKERS: [&str; 5] = ["copyright", "license", "licence", "spdx-", "©"];

/// Adds each new licence comment of `text` to `licenses`, as a plain comment that ends itself.
pub(crate) fn collect(text: &str, comments: &[Range<usize>], licenses: &mut Vec<String>) {
    // Line comments on consecutive lines are one notice.
    let continues = |above: &Range<usize>, below: &Range<usize>| {
        let gap = &text[above.end..below.start];
        text[above.clone()].starts_with("//")
            && text[below.clone()].starts_with("//")
            && gap.trim_matches([' ', '\t']) == "\n"
            && is_doc(&text[above.clone()]) == is_doc(&text[below.clone()])
    };
    for block in comments.chunk_by(continues) {
        let lines: Vec<&str> = block.iter().map(|range| &text[range.clone()]).collect();
        // Documentation is long, so only its paragraphs about the licence stay.
        for paragraph in lines.split(|line| matches!(line.trim_end(), "///" | "//!")) {
            let notice: String = paragraph
                .iter()
                .map(|line| as_plain_comment(line))
                .collect();
            let lowercase = notice.to_lowercase();
            if MARKERS.iter().any(|marker| lowercase.contains(marker))
                && !licenses.contains(&notice)
            {
                licenses.push(notice);
            }
        }
    }
}

fn is_doc(comment: &str) -> bool {
    ["///", "//!", "/**", "/*!"]
        .iter()
        .any(|start| comment.starts_with(start))
}

/// A doc comment would attach to whatever follows it in the output.
fn as_plain_comment(comment: &str) -> String {
    match comment.strip_prefix("//") {
        Some(body) => format!("//{}\n", body.trim_start_matches(['/', '!']).trim_end()),
        None if is_doc(comment) => format!("/* {}", &comment[3..]),
        None => comment.to_owned(),
    }
}
