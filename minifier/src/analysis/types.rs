//! The little that annotations and literals show about types.

use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::analysis::values;
use crate::resolve::{Referent, Role, SymbolId};
use crate::scan::standard_library;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};

use syn::{Expr, Item, Pat, Stmt, Type};

/// How far aliases, fields and initialisers are followed.
const REACH: usize = 8;

/// The pattern node of a variable that is declared as one plain name, and that pattern.
pub(crate) fn binding<'a>(
    program: &Program<'a>,
    variable: SymbolId,
) -> Option<(NodeId, &'a syn::PatIdent)> {
    let node = program.node_at(program.resolution.symbols[variable].token);
    match program.syntax(node) {
        Syntax::Pat(Pat::Ident(pat)) if pat.by_ref.is_none() && pat.subpat.is_none() => {
            Some((node, pat))
        }
        _ => None,
    }
}

pub(crate) fn is_immutable(program: &Program<'_>, variable: SymbolId) -> bool {
    binding(program, variable).is_some_and(|(_, pat)| pat.mutability.is_none())
}

/// The type node that a variable is annotated with.
pub(crate) fn annotation(program: &Program<'_>, variable: SymbolId) -> Option<NodeId> {
    let (node, _) = binding(program, variable)?;
    let next = program.index.subtree(node).end;
    let is_typed = program.text(program.extent(node).end) == ":"
        && matches!(program.index.nodes.get(next)?.syntax, Syntax::Type(_));
    is_typed.then_some(next)
}

/// The expression that a `let` gives to a variable that is its whole pattern.
pub(crate) fn initializer(program: &Program<'_>, variable: SymbolId) -> Option<NodeId> {
    let mut holder = program.parent(binding(program, variable)?.0);
    if matches!(program.syntax(holder), Syntax::Pat(Pat::Type(_))) {
        holder = program.parent(holder);
    }
    matches!(program.syntax(holder), Syntax::Stmt(Stmt::Local(_)))
        .then(|| program.operands(holder).next())?
}

/// The variable that an expression consists of.
pub(crate) fn variable(program: &Program<'_>, node: NodeId) -> Option<SymbolId> {
    let extent = program.extent(node);
    let symbol = program
        .own(extent.start)
        .filter(|_| extent.len() == 1 && program.expr(node).is_some())?;
    (program.role(symbol) == Role::Variable).then_some(symbol)
}

/// The type node inside an alias, however many aliases lead there.
pub(crate) fn unaliased(program: &Program<'_>, node: NodeId) -> NodeId {
    let step = |&node: &NodeId| {
        let extent = program.extent(node);
        let alias = program
            .own(extent.start)
            .filter(|&symbol| extent.len() == 1 && program.role(symbol) == Role::Alias)?;
        let item = program.resolution.symbols[alias].node;
        let has_generics = program.text(program.resolution.symbols[alias].token + 1) == "<";
        program
            .index
            .children(item)
            .find(|&child| matches!(program.syntax(child), Syntax::Type(_)) && !has_generics)
    };
    std::iter::successors(Some(node), step)
        .take(REACH)
        .last()
        .unwrap_or(node)
}

/// The name of the primitive type that a type node is.
pub(crate) fn primitive<'a>(program: &Program<'a>, node: NodeId) -> Option<&'a str> {
    let extent = program.extent(unaliased(program, node));
    let path = program
        .foreign(extent.start)
        .filter(|path| extent.len() == 1 && path.len() == 1)?;
    standard_library::is_primitive(&path[0]).then(|| path[0].as_str())
}

pub(crate) fn is_shared_reference(program: &Program<'_>, node: NodeId) -> bool {
    matches!(
        program.syntax(node),
        Syntax::Type(Type::Reference(syn::TypeReference {
            mutability: None,
            ..
        }))
    )
}

pub(crate) fn is_str_reference(program: &Program<'_>, node: NodeId) -> bool {
    let node = unaliased(program, node);
    is_shared_reference(program, node) && primitive(program, node + 1) == Some("str")
}

/// Whether two type nodes are sure to be one type, with nothing left to inference.
pub(crate) fn are_same(program: &Program<'_>, first: NodeId, second: NodeId) -> bool {
    let (first, second) = (
        program.extent(unaliased(program, first)),
        program.extent(unaliased(program, second)),
    );
    let is_same_token = |(left, right): (usize, usize)| {
        let is_same_referent = match (
            &program.resolution.referents[left],
            &program.resolution.referents[right],
        ) {
            (Referent::Own(left), Referent::Own(right)) => left == right,
            (Referent::Foreign(left), Referent::Foreign(right)) => left == right,
            _ => !program.token(left).is_name(),
        };
        program.text(left) == program.text(right)
            && is_same_referent
            && !matches!(program.text(left), "_" | "impl" | "Self" | "!")
    };
    first.len() == second.len() && first.zip(second).all(is_same_token)
}

/// Whether a type is `Copy` and borrows nothing.
pub(crate) fn is_scalar(program: &Program<'_>, node: NodeId) -> bool {
    let node = unaliased(program, node);
    let is_tuple = matches!(program.syntax(node), Syntax::Type(Type::Tuple(_)));
    primitive(program, node).is_some()
        || (is_tuple
            && program
                .index
                .children(node)
                .all(|element| primitive(program, element).is_some()))
}

/// Whether a variable is sure to hold a scalar.
pub(crate) fn holds_scalar(program: &Program<'_>, variable: SymbolId) -> bool {
    match annotation(program, variable) {
        Some(ty) => is_scalar(program, ty),
        None => initializer(program, variable)
            .is_some_and(|value| values::scalar_literal(program, value).is_some()),
    }
}

/// Whether dropping a value of this type does nothing but free memory.
pub(crate) fn drops_quietly(program: &Program<'_>, node: NodeId) -> bool {
    type_drops_quietly(program, node, REACH)
}

fn type_drops_quietly(program: &Program<'_>, node: NodeId, reach: usize) -> bool {
    let node = unaliased(program, node);
    let is_type = |child: &NodeId| matches!(program.syntax(*child), Syntax::Type(_));
    let all_quiet = |holder: NodeId| {
        reach > 0
            && program
                .index
                .children(holder)
                .filter(is_type)
                .all(|part| type_drops_quietly(program, part, reach - 1))
    };
    match program.syntax(node) {
        Syntax::Type(Type::Reference(_) | Type::Ptr(_) | Type::FnPtr(_) | Type::Never(_)) => true,
        Syntax::Type(Type::Tuple(_) | Type::Array(_) | Type::Slice(_) | Type::Paren(_)) => {
            all_quiet(node)
        }
        Syntax::Type(Type::Path(path)) if path.qself.is_none() => {
            let Some(last) = path
                .path
                .segments
                .last()
                .map(|segment| id(segment.ident.span()))
            else {
                return false;
            };
            if let Some(own) = program.own(last) {
                return reach > 1 && own_type_drops_quietly(program, own, reach / 2);
            }
            let is_standard = program.foreign(last).is_some_and(|full| {
                (full.len() == 1 && !program.resolution.referents[last].is_other_crate())
                    || standard_library::is_rooted(full)
            });
            let name = program
                .foreign(last)
                .and_then(|full| full.last())
                .map_or("", |name| name.as_str());
            let is_heap = matches!(
                name,
                "String"
                    | "Vec"
                    | "Box"
                    | "VecDeque"
                    | "HashMap"
                    | "HashSet"
                    | "BTreeMap"
                    | "BTreeSet"
            ) && !program.survey.has_allocator;
            is_standard
                && (is_heap
                    || standard_library::is_primitive(name)
                    || matches!(name, "Option" | "Duration" | "Range"))
                && all_quiet(node)
        }
        _ => false,
    }
}

fn own_type_drops_quietly(program: &Program<'_>, symbol: SymbolId, reach: usize) -> bool {
    let mut item = program.resolution.symbols[symbol].node;
    if program.role(symbol) == Role::Variant {
        item = program
            .index
            .ancestors(item)
            .find(|&outer| matches!(program.syntax(outer), Syntax::Item(_)))
            .unwrap_or(item);
    }
    let fields = program
        .index
        .subtree(item)
        .filter(|&inner| matches!(program.syntax(inner), Syntax::Field(_)));
    let mut types = fields.filter_map(|field| program.index.last_child(field));
    matches!(
        program.syntax(item),
        Syntax::Item(Item::Struct(_) | Item::Enum(_))
    ) && !program.survey.implements_drop
        && program.pins.mentions.extents.is_empty()
        && types.all(|ty| type_drops_quietly(program, ty, reach))
}

pub(crate) fn variable_drops_quietly(program: &Program<'_>, variable: SymbolId) -> bool {
    variable_is_quiet(program, variable, REACH)
}

fn variable_is_quiet(program: &Program<'_>, variable: SymbolId, reach: usize) -> bool {
    match annotation(program, variable) {
        Some(ty) => drops_quietly(program, ty),
        None => {
            reach > 0
                && initializer(program, variable)
                    .is_some_and(|value| value_is_quiet(program, value, reach / 2))
        }
    }
}

/// Whether dropping the value of an expression does nothing but free memory.
pub(crate) fn value_drops_quietly(program: &Program<'_>, node: NodeId) -> bool {
    value_is_quiet(program, node, REACH)
}

/// Methods of std whose result is plain data or a borrow, whatever they are called on.
#[rustfmt::skip]
const QUIET_METHODS: [&str; 30] = [
    "as_bytes", "as_slice", "as_str", "char_indices", "chars", "contains", "contains_key", "count",
    "ends_with", "first", "is_empty", "is_err", "is_none", "is_ok", "is_some", "iter", "iter_mut",
    "len", "position", "split_whitespace", "sqrt", "starts_with", "to_lowercase", "to_string",
    "to_uppercase", "trim", "trim_end", "trim_start", "abs", "pow",
];

fn value_is_quiet(program: &Program<'_>, node: NodeId, reach: usize) -> bool {
    let all_quiet = |holder: NodeId, skipped: usize| {
        reach > 0
            && program
                .operands(holder)
                .skip(skipped)
                .all(|operand| value_is_quiet(program, operand, reach - 1))
    };
    let has_quiet_heap = !program.survey.has_allocator;
    let Some(expr) = program.expr(node) else {
        return false;
    };
    match expr {
        Expr::Lit(_) => true,
        // A borrowed value that is no place lives on in a temporary.
        Expr::Reference(_) => {
            program
                .operands(node)
                .all(|place| crate::analysis::kinds::is_variable_place(program, place))
                || all_quiet(node, 0)
        }
        Expr::Cast(_) => program
            .index
            .last_child(node)
            .is_some_and(|ty| drops_quietly(program, ty)),
        Expr::Binary(binary)
            if matches!(
                of_operator(&binary.op),
                Precedence::Compare | Precedence::And | Precedence::Or
            ) =>
        {
            true
        }
        Expr::Binary(_) | Expr::Unary(_) => values::is_arithmetic(program, node),
        Expr::Array(_) | Expr::Tuple(_) | Expr::Paren(_) | Expr::Range(_) | Expr::Repeat(_) => {
            all_quiet(node, 0)
        }
        Expr::Path(_) => match program.own(program.extent(node).end - 1) {
            Some(symbol) if program.role(symbol) == Role::Variable => {
                variable_is_quiet(program, symbol, reach)
            }
            Some(symbol) => own_type_drops_quietly(program, symbol, reach),
            None => false,
        },
        Expr::Struct(literal) => program
            .own(id(literal.brace_token.span.join()) - 1)
            .is_some_and(|symbol| own_type_drops_quietly(program, symbol, reach)),
        Expr::MethodCall(call) => {
            let name = program.text(id(call.method.span()));
            QUIET_METHODS.contains(&name) && has_quiet_heap && program.is_std_method(name)
        }
        Expr::Macro(_) => program
            .call(node)
            .is_some_and(|call| match call.standard() {
                Some(("format", ..)) => has_quiet_heap,
                Some(("vec", _, elements)) => {
                    has_quiet_heap && !elements.is_empty() && all_quiet(call.node, 0)
                }
                _ => false,
            }),
        Expr::Call(_) => {
            let callee = program.extent(node + 1).end - 1;
            match (
                program.own(callee),
                program.foreign(callee).map(|path| path.join("::")),
            ) {
                (Some(function), _) if program.role(function) == Role::Function => {
                    return_type(program, function).is_some_and(|ty| drops_quietly(program, ty))
                }
                (Some(constructor), _) => own_type_drops_quietly(program, constructor, reach),
                (_, Some(path)) => {
                    matches!(
                        path.as_str(),
                        "Some" | "String::from" | "String::new" | "Box::new"
                    ) && has_quiet_heap
                        && all_quiet(node, 1)
                }
                _ => false,
            }
        }
        _ => false,
    }
}

/// The type node after a function's `->`.
pub(crate) fn return_type(program: &Program<'_>, function: SymbolId) -> Option<NodeId> {
    let item = program.resolution.symbols[function].node;
    let Syntax::Item(Item::Fn(syn::ItemFn {
        sig:
            syn::Signature {
                asyncness: None,
                output: syn::ReturnType::Type(_, ty),
                ..
            },
        ..
    })) = program.syntax(item)
    else {
        return None;
    };
    program.index.children(item).find(
        |&child| matches!(program.syntax(child), Syntax::Type(found) if std::ptr::eq(found, &**ty)),
    )
}
