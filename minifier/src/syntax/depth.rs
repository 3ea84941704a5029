//! Bounds the depth of a syntax tree from its tokens, before anything recurses over it.

use crate::text::token::{Kind, Token};

/// Each bracket, operator and keyword on the way down counts one level.
pub(crate) const LIMIT: usize = 16_000;

/// What is known of one group while its tokens go by.
#[derive(Default)]
struct Group {
    /// The depth of its deepest finished statement or list entry.
    deepest: usize,
    /// The operators and keywords of the current one, and its deepest inner group.
    links: usize,
    inner: usize,
    /// Generics and closure parameters hold commas that end nothing.
    open_angles: usize,
    in_parameters: bool,
}

impl Group {
    fn depth(&self) -> usize {
        self.deepest.max(self.links + self.inner)
    }

    fn finish_entry(&mut self) {
        *self = Self {
            deepest: self.depth(),
            ..Self::default()
        };
    }
}

/// The depth of `tokens`, or the index at which it passes the limit.
pub(crate) fn measure(tokens: &[Token]) -> Result<usize, usize> {
    let mut outer: Vec<Group> = Vec::new();
    let mut group = Group::default();
    for (index, token) in tokens.iter().enumerate() {
        let previous = &tokens[index.saturating_sub(1)];
        let follows_operand =
            previous.is_name() || matches!(previous.kind, Kind::Literal | Kind::Close);
        let starts_statement =
            (token.kind == Kind::Ident || token.is("#")) && !token.is_any(&["else", "as", "in"]);
        if previous.is("}") && starts_statement && !group.in_parameters {
            group.finish_entry();
        }
        match token.kind {
            Kind::Open => outer.push(std::mem::take(&mut group)),
            Kind::Close => {
                let depth = group.depth() + 1;
                group = outer.pop().unwrap_or_default();
                group.inner = group.inner.max(depth);
                // Calls and indexes chain with no operator between them; attributes do not.
                group.links += usize::from(
                    tokens
                        .get(index + 1)
                        .is_some_and(|next| next.kind == Kind::Open),
                );
            }
            Kind::Ident => {
                group.links +=
                    usize::from(!token.is_name() && !token.is_any(&["self", "true", "false", "_"]))
            }
            Kind::Punct => match token.text.as_bytes()[0] {
                b';' => group.finish_entry(),
                b',' if group.open_angles == 0 && !group.in_parameters => group.finish_entry(),
                b'>' if previous.joined && previous.is("=") => group.finish_entry(),
                b',' | b':' | b'#' => {}
                operator => {
                    group.links += 1;
                    match operator {
                        b'<' if token.joined
                            && tokens.get(index + 1).is_some_and(|next| next.is("=")) => {}
                        b'<' if previous.kind != Kind::Literal
                            && !(previous.joined && group.open_angles == 0) =>
                        {
                            group.open_angles += 1
                        }
                        b'>' if !previous.is("-") => {
                            group.open_angles = group.open_angles.saturating_sub(1)
                        }
                        b'|' => {
                            group.in_parameters =
                                !group.in_parameters && !follows_operand && !previous.joined
                        }
                        _ => {}
                    }
                }
            },
            _ => {}
        }
        if group.depth() + outer.len() > LIMIT {
            return Err(index);
        }
    }
    Ok(group.depth())
}
