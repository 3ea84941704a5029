//! The value of a `cfg` predicate when only some options are known.

use crate::text::literal::string_value;
use crate::text::token::{Extent, Kind, Tree};

/// Says whether an option, such as `test` or `feature = "std"`, is set, if that is known.
pub(crate) type Known<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<bool>;

/// Whether `predicate` holds. `None` if that depends on an option that is not known, or if the
/// predicate is not understood.
pub(crate) fn evaluate(tree: &Tree, predicate: Extent, known: Known<'_>) -> Option<bool> {
    let [whole] = &tree.split_at_commas(predicate)[..] else {
        return None;
    };
    // Operands come after their operator here, so going backwards meets them first.
    let mut nodes: Vec<(Extent, Extent)> = vec![(whole.clone(), 0..0)];
    let mut next = 0;
    while let Some((extent, _)) = nodes.get(next) {
        if is_operator(tree, extent) {
            let operands = tree.split_at_commas(tree.inside(extent.start + 1));
            nodes[next].1 = nodes.len()..nodes.len() + operands.len();
            nodes.extend(operands.into_iter().map(|operand| (operand, 0..0)));
        }
        next += 1;
    }
    let mut values: Vec<Option<bool>> = vec![None; nodes.len()];
    for (index, (extent, operands)) in nodes.iter().enumerate().rev() {
        values[index] = if is_operator(tree, extent) {
            combine(tree.text(extent.start), &values[operands.clone()])
        } else {
            option(tree, extent, known)
        };
    }
    values[0]
}

fn is_operator(tree: &Tree, extent: &Extent) -> bool {
    matches!(tree.text(extent.start), "all" | "any" | "not")
        && tree.text(extent.start + 1) == "("
        && tree.skip(extent.start + 1) == extent.end
}

fn combine(operator: &str, operands: &[Option<bool>]) -> Option<bool> {
    let decisive = match (operator, operands) {
        ("not", [operand]) => return operand.map(|value| !value),
        ("not", _) => return None,
        _ => operator == "any",
    };
    if operands.contains(&Some(decisive)) {
        return Some(decisive);
    }
    (!operands.contains(&None)).then_some(!decisive)
}

fn option(tree: &Tree, extent: &Extent, known: Known<'_>) -> Option<bool> {
    match &tree.tokens[extent.clone()] {
        [word] if word.is_any(&["true", "false"]) => Some(word.is("true")),
        [name] if name.kind == Kind::Ident => known(&name.name(), None),
        [name, equals, value] if name.kind == Kind::Ident && equals.is("=") => {
            known(&name.name(), Some(&string_value(value)?))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::lexer::snippet;

    fn value(predicate: &str) -> Option<bool> {
        let tokens = snippet(predicate, 0);
        let known = |name: &str, value: Option<&str>| match name {
            "test" => Some(false),
            "feature" => Some(value == Some("std")),
            _ => None,
        };
        evaluate(&Tree::new(&tokens), 0..tokens.len(), &known)
    }

    #[test]
    fn known_options_decide() {
        assert_eq!(value("test"), Some(false));
        assert_eq!(value("not(test),"), Some(true));
        assert_eq!(value(r#"feature = r"std""#), Some(true));
        assert_eq!(value("all(unix, test)"), Some(false));
        assert_eq!(value("any(unix, not(false))"), Some(true));
        assert_eq!(value("all()"), Some(true));
        assert_eq!(value("any()"), Some(false));
    }

    #[test]
    fn the_rest_is_unknown() {
        for predicate in ["", "unix", "any(unix, test)", "not(a, b)", "$m", "test, a"] {
            assert_eq!(value(predicate), None, "{predicate}");
        }
    }

    #[test]
    fn any_nesting_is_safe() {
        let deep = format!("{}test{}", "not(".repeat(100_001), ")".repeat(100_001));
        assert_eq!(value(&deep), Some(true));
    }
}
