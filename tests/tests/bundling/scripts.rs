//! Files that hold their own manifest.

use crate::fixture::Fixture;
use halfkilo::Level;

const FRONTMATTER: &str = "---\n[dependencies]\nword = \"1\"\n---\n";
const DOC_COMMENT: &str = "//! ```cargo\n//! [dependencies]\n//! word = \"1\"\n//! ```\n";
const SHORT_FORM: &str = "// cargo-deps: word=\"1\"\n";

#[test]
fn the_manifest_stays_unless_its_crates_are_bundled() {
    let fixture =
        Fixture::new("=== vendor/word 2021\n--- vendor/word/src/lib.rs\npub const N: u8 = 7;");
    for manifest in [FRONTMATTER, DOC_COMMENT, SHORT_FORM] {
        let source = format!("{manifest}fn main() {{ print!(\"{{}}\", word::N); }}");
        fixture.write("script.rs", source.as_bytes());
        let minified = fixture.bundle("script.rs", |options| options.level = Level::Typed);
        let expected = format!("{manifest}fn main(){{print!(\"{{}}\",word::N)}}");
        assert_eq!(minified.unwrap().text, expected);
        let bundled = fixture.bundle("script.rs", |options| options.bundle_all = true);
        assert_eq!(fixture.run(&bundled.unwrap().text, &[]), "7");
    }
}
