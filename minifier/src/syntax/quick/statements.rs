//! Blocks and statements.

use super::Parser;
use syn::token::Brace;
use syn::*;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Option<Block> {
        let (span, stmts) = self.group("{", Self::statements)?;
        Some(Block {
            brace_token: Brace { span },
            stmts,
        })
    }

    pub fn statements(&mut self) -> Option<Vec<Stmt>> {
        self.many(Self::statement)
    }

    fn statement(&mut self) -> Option<Stmt> {
        if let Some(semi) = eat!(self, ;) {
            return Some(Stmt::Expr(Expr::Verbatim(self.ruler.nothing()), Some(semi)));
        }
        let start = self.at;
        let attrs = self.attributes()?;
        let is_item = match self.text {
            "let" => return self.local(attrs).map(Stmt::Local),
            "pub" | "extern" | "use" | "fn" | "mod" | "type" | "struct" | "enum" | "trait"
            | "impl" | "static" => true,
            "const" | "unsafe" => self.second() != "{",
            "async" => self.second() == "fn",
            "macro_rules" => self.second() == "!" && self.is_name_at(self.after(self.at + 1).0),
            _ => false,
        };
        if is_item {
            self.go(start);
            return self.item().map(Stmt::Item);
        }
        match self.sees_braced_call() {
            true => self.call_statement(attrs),
            false => self.expression_statement(attrs),
        }
    }

    fn local(&mut self, attrs: Vec<Attribute>) -> Option<Local> {
        let (let_token, pat) = (eat!(self, let)?, self.typed_pattern()?);
        let mut init = None;
        if let Some(eq_token) = eat!(self, =) {
            let expr = self.expr()?;
            // `let x = S {} else { .. }` is an error.
            let may_diverge = self.tree.text_before(self.at) != "}";
            let else_token = may_diverge.then(|| eat!(self, else)).flatten();
            let diverge =
                self.following(else_token, |parser| parser.block_expr(None).map(Box::new))?;
            init = Some(LocalInit {
                eq_token,
                expr,
                diverge,
            });
        }
        Some(Local {
            attrs,
            let_token,
            modifiers: LocalModifiers::default(),
            pat,
            init,
            semi_token: eat!(self, ;)?,
        })
    }

    /// Whether `path! { .. }` comes next, and ends the statement.
    fn sees_braced_call(&self) -> bool {
        let (mut at, mut text) = (self.at, self.text);
        while text == ":" || self.is_segment_at(at) {
            (at, text) = self.after(at);
        }
        if at == self.at || text != "!" {
            return false;
        }
        let (open, delimiter) = self.after(at);
        delimiter == "{"
            && match self.after(open) {
                (next, ".") => self.tree.tokens[next].joined,
                (_, next) => next != "?",
            }
    }

    fn call_statement(&mut self, attrs: Vec<Attribute>) -> Option<Stmt> {
        let path = self.plain_path()?;
        Some(Stmt::Macro(StmtMacro {
            attrs,
            mac: self.macro_call(path)?,
            semi_token: eat!(self, ;),
        }))
    }

    fn expression_statement(&mut self, attrs: Vec<Attribute>) -> Option<Stmt> {
        let (mut expr, is_closed) = self.leading_expr()?;
        if !attrs.is_empty() {
            *leading_attributes(&mut expr)? = attrs;
        }
        Some(match (*expr, eat!(self, ;)) {
            (Expr::Macro(ExprMacro { attrs, mac }), semi_token @ Some(_)) => {
                Stmt::Macro(StmtMacro {
                    attrs,
                    mac,
                    semi_token,
                })
            }
            (_, None) if !is_closed && !self.is_at_end() => return None,
            (expr, semi) => Stmt::Expr(expr, semi),
        })
    }

    /// The expression of a statement or an arm, and whether it is block-like and so ends that.
    pub(super) fn leading_expr(&mut self) -> Option<(Box<Expr>, bool)> {
        let mut expr = match self.text {
            "$expr" => self.atom(true)?,
            _ if self.sees_block_like() => Box::new(self.block_like()?),
            _ => return Some((self.expr()?, false)),
        };
        if is_block_like(&expr) && !self.sees_suffix() {
            return Some((expr, true));
        }
        expr = self.with_suffixes(expr)?;
        Some((self.continued(expr, true, |_| true)?, false))
    }
}

fn is_block_like(expr: &Expr) -> bool {
    match expr {
        Expr::Group(group) => is_block_like(&group.expr),
        Expr::Block(_) | Expr::If(_) | Expr::Match(_) | Expr::Unsafe(_) => true,
        Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => true,
        _ => false,
    }
}

/// Where syn puts the attributes of a statement: on its leftmost operand.
fn leading_attributes(expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
    match expr {
        Expr::Assign(ExprAssign { left, .. }) | Expr::Binary(ExprBinary { left, .. }) => {
            leading_attributes(left)
        }
        Expr::Block(ExprBlock { attrs, .. })
        | Expr::Call(ExprCall { attrs, .. })
        | Expr::ForLoop(ExprForLoop { attrs, .. })
        | Expr::If(ExprIf { attrs, .. })
        | Expr::Macro(ExprMacro { attrs, .. })
        | Expr::Match(ExprMatch { attrs, .. })
        | Expr::MethodCall(ExprMethodCall { attrs, .. })
        | Expr::Path(ExprPath { attrs, .. })
        | Expr::Return(ExprReturn { attrs, .. })
        | Expr::Unsafe(ExprUnsafe { attrs, .. }) => Some(attrs),
        _ => None,
    }
}
