//! The runnable examples of the books that come with the toolchain.

use crate::behaviour::Behaviour;
use crate::minifier::Level;
use crate::{process, workspace};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy)]
pub struct Book {
    pub title: &'static str,
    folder: &'static str,
}

pub const RUST_BY_EXAMPLE: Book = Book {
    title: "Rust by Example",
    folder: "rust-by-example",
};
pub const BOOKS: [Book; 2] = [
    RUST_BY_EXAMPLE,
    Book {
        title: "The Book",
        folder: "book",
    },
];

pub struct Example {
    /// The book, the page and the place on the page, as in `book/ch03-02-data-types-4`.
    pub name: String,
    pub edition: String,
    pub source: String,
}

impl Example {
    pub fn file(&self) -> PathBuf {
        workspace::path("examples").join(self.file_name())
    }

    pub fn minified_file(&self, level: Level) -> PathBuf {
        level.folder().join(self.file_name())
    }

    fn file_name(&self) -> String {
        format!("{}.e{}.rs", self.name, self.edition)
    }
}

impl Book {
    /// Writes out and gives back the examples that compile, of those whose name holds `only`.
    pub fn examples(self, only: &str) -> Result<Vec<Example>> {
        let sysroot = process::output(Command::new("rustc").args(["--print", "sysroot"]))?;
        let root = Path::new(sysroot.trim())
            .join("share/doc/rust/html")
            .join(self.folder);
        let contents = workspace::read(&root.join("toc.html"))
            .context("the books are missing; run `rustup component add rust-docs`")?;
        let mut found = Vec::new();
        for page in between(&contents, "<a href=\"", ".html\"") {
            let html = workspace::read(&root.join(format!("{page}.html")))?;
            let name = format!("{}/{}", self.folder, page.replace('/', "-"));
            found.extend(page_examples(&name, &html));
        }
        found.retain(|example| example.name.contains(only));
        let behaviours = process::in_parallel(&found, |example| {
            Behaviour::of_original(&example.source, &example.edition)
        });
        let mut examples = Vec::new();
        for (example, behaviour) in found.into_iter().zip(behaviours) {
            if behaviour?.compiles() {
                workspace::write(&example.file(), &example.source)?;
                examples.push(example);
            }
        }
        Ok(examples)
    }
}

/// The blocks that have a Run button, with their hidden lines.
fn page_examples<'a>(page: &'a str, html: &'a str) -> impl Iterator<Item = Example> + 'a {
    let blocks = between(html, "<pre class=\"playground\"><code class=\"", "</code>");
    blocks
        .zip(1..)
        .filter_map(move |(block, number): (&str, u32)| {
            let (classes, code) = block.split_once("\">")?;
            let mut classes = classes.split(' ');
            if classes
                .clone()
                .any(|class| matches!(class, "no_run" | "ignore"))
            {
                return None;
            }
            Some(Example {
                name: format!("{page}-{number}"),
                edition: classes
                    .find_map(|class| class.strip_prefix("edition"))?
                    .to_owned(),
                source: plain_text(code) + "\n",
            })
        })
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    (text.split(start).skip(1)).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

fn plain_text(html: &str) -> String {
    const MARKUP: [(&str, &str); 7] = [
        ("<span class=\"boring\">", ""),
        ("</span>", ""),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#x27;", "'"),
        ("&amp;", "&"),
    ];
    (MARKUP.iter()).fold(html.to_owned(), |text, (markup, plain)| {
        text.replace(markup, plain)
    })
}
