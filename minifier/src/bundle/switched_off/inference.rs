//! Code that never runs can still decide a type. Without its second line, this would overflow:
//!
//! ```text
//! let mut sum = 0;
//! if false { check_u64(sum) }
//! sum += 1 << 40;
//! ```

use crate::bundle::layout::Layout;
use crate::text::token::{Extent, Kind};

/// The macros that ask nothing of a value but that it can be shown.
const PRINTING: &str = "column concat dbg eprint eprintln file format format_args line print \
    println stringify";

fn is_printing(name: &str) -> bool {
    PRINTING.split(' ').any(|it| it == name)
}

/// Whether the part of a macro's body in `open` does nothing with its input but print it.
pub(super) fn only_prints(layout: &Layout, open: usize) -> bool {
    layout.inside(open).all(|at| match layout.tokens[at].kind {
        Kind::Ident if layout.text_before(at) == "$" => layout.text(at + 1) != "(",
        Kind::Ident => is_printing(layout.text(at)) || layout.text(at) == "std",
        _ => !matches!(
            layout.text(at),
            "[" | "." | "=" | "<" | ">" | "-" | "/" | "%" | "|" | "^"
        ),
    })
}

/// A `break 1u64` decides the type of its loop.
pub(super) fn can_jump(layout: &Layout, open: usize) -> bool {
    let is_repetition = |at: usize| {
        layout.text_before(at) == ")" && layout.text_before(layout.partner(at - 1)) == "$"
    };
    layout.inside(open).any(|at| match layout.text(at) {
        "?" => !is_repetition(at),
        text => matches!(text, "break" | "return" | "await"),
    })
}

/// Whether the function around the group `open` has the same types without it. `is_printed` says
/// that the group is a list of things to print.
pub(super) fn is_unaffected(layout: &Layout, open: usize, is_printed: bool) -> bool {
    let Some(function) = function_start(layout, open) else {
        return false;
    };
    let is_only_printed = |at: usize| {
        let start = at - usize::from(layout.text_before(at) == "&");
        let list = layout.parent(at).unwrap_or(open);
        ((list == open && is_printed) || layout.called_macro(list).is_some_and(is_printing))
            && (start == list + 1 || layout.text_before(start) == ",")
            && (at + 1 == layout.partner(list) || layout.text(at + 1) == ",")
    };
    let is_variable = |at: usize| {
        let is_member = layout.text_before(at) == "." && layout.text(at - 2) != ".";
        layout.tokens[at].is_name() && !is_member && !layout.follows_separator(at)
    };
    let has_fixed_type = |used: usize| {
        let namesakes = (function..open).filter(|&at| layout.text(at) == layout.text(used));
        let mut bindings = namesakes.filter(|&at| may_bind(layout, at, function));
        bindings.all(|at| is_typed(layout, at))
    };
    // A `move` closure owns, and so drops, even a variable that it names only in dead code.
    let may_capture = (function..open).any(|at| layout.text(at) == "move");
    let mut variables = layout.inside(open).filter(|&at| is_variable(at));
    !may_capture
        && !can_jump(layout, open)
        && variables.all(|at| is_only_printed(at) || has_fixed_type(at))
}

/// The `fn` of the innermost function around `index`.
fn function_start(layout: &Layout, index: usize) -> Option<usize> {
    let previous = |&at: &usize| {
        let is_first = matches!(layout.text_before(at), "" | ";" | "{" | "}" | "(" | "[");
        (!is_first).then(|| layout.partner(at - 1))
    };
    let is_keyword = |&at: &usize| layout.text(at) == "fn" && layout.text(at + 1) != "(";
    (layout.ancestors(index))
        .find_map(|body| std::iter::successors(Some(body), previous).find(is_keyword))
}

/// Whether the name at `at` may stand in a pattern. In doubt, it may.
fn may_bind(layout: &Layout, at: usize, function: usize) -> bool {
    let ends_pattern = |end: usize| match layout.text(end) {
        "=" => end > at + 1 && layout.text(end + 1) != "=" || layout.text(end + 1) == ">",
        "|" | "in" | "@" => true,
        "if" => layout.text_before(end) != "}",
        _ => layout.is_colon(end),
    };
    let is_declared = match layout.text_before(at) {
        "mut" => layout.text(at - 2) != "&",
        before => matches!(before, "let" | "ref" | "|"),
    };
    let is_closure_parameter = layout.text(at + 1) == ","
        && (layout.children(at..layout.contents(layout.parent(at)).end))
            .take_while(|&it| layout.text(it) != ";")
            .any(|it| layout.text(it) == "|");
    let mut groups = layout.ancestors(at).take_while(|&open| open > function);
    let is_field = layout.text_before(at) == "." && layout.text(at - 2) != ".";
    !is_field
        && (is_declared
            || is_closure_parameter
            || ends_pattern(at + 1)
            || groups.any(|open| ends_pattern(layout.skip(open))))
}

/// Whether the binding at `name` shows its whole type: by an annotation, or by its value.
fn is_typed(layout: &Layout, name: usize) -> bool {
    let rest = name + 2..layout.contents(layout.parent(name)).end;
    let is_let = layout.text_before(name - usize::from(layout.text_before(name) == "mut")) == "let";
    if layout.is_colon(name + 1) {
        let ends = |&at: &usize| matches!(layout.text(at), "=" | "," | ";" | "|");
        let end = layout
            .type_children(rest.clone())
            .find(ends)
            .unwrap_or(rest.end);
        // A field's name in a struct literal passes too, and binds nothing.
        return (rest.start..end).all(|at| layout.text(at) != "_");
    }
    let end = layout
        .children(rest.clone())
        .find(|&at| layout.text(at) == ";");
    is_let
        && layout.text(name + 1) == "="
        && end.is_some_and(|end| shows_type(layout, rest.start..end))
}

/// As `0u64`, `vec![1u8, 2]`, `x as i64`, `v.len()` and a call of a function without generics do.
fn shows_type(layout: &Layout, value: Extent) -> bool {
    let list = layout
        .macro_call_at(value.start)
        .filter(|_| layout.text(value.start) == "vec");
    let list = list.or((layout.text(value.start) == "[").then_some(value.start));
    if let Some(open) = list.filter(|&open| layout.skip(open) == value.end) {
        let mut elements = layout.children(layout.inside(open));
        let end = elements.find(|&at| matches!(layout.text(at), "," | ";"));
        return shows_type(layout, open + 1..end.unwrap_or(value.end - 1));
    }
    let is_plain_function = |name: &str| {
        let all = 0..layout.tokens.len();
        let mut namesakes = all.filter(|&at| layout.reads(at, &["fn", name])).peekable();
        namesakes.peek().is_some() && namesakes.all(|at| layout.text(at + 2) == "(")
    };
    match &layout.tokens[value.clone()] {
        [only] if only.is_number() => {
            only.text.contains(['u', 'i']) || only.text.contains('.') && only.text.contains('f')
        }
        [only] => only.kind == Kind::Literal || only.is_any(&["true", "false"]),
        [.., cast, target] if cast.is("as") => target.is_name() && value.len() == 3,
        [_, dot, method, _, _] if dot.is(".") => method.is_any(&["len", "to_string"]),
        [name, open, ..] if open.is("(") => {
            layout.skip(value.start + 1) == value.end && is_plain_function(&name.text)
        }
        _ => false,
    }
}
