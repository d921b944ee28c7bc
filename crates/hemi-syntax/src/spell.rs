//! Spells an expression for an error message, as V8 does: `a.b(...).c`, whatever its layout and arguments were.

use crate::ast::{Expr, ExprKind, UnaryOp};
use crate::context::Context;
use crate::parser::Parser;
use crate::{Arena, Source, Span};
use hemi_base::Guard;
use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

const MAX_SOURCE_LEN: u32 = 1 << 16;
const MAX_DEPTH: u32 = 24;
const MAX_STRING_LEN: usize = 100;

/// `None` if the expression is too long, or makes no sense apart from the code around it.
pub fn spell(source: &Source, span: Span, guard: &Guard) -> Option<String> {
    let bytes = &source.bytes()[span.start as usize..span.end as usize];
    (span.end - span.start <= MAX_SOURCE_LEN).then_some(())?;
    let lenient = Context::NEW_TARGET | Context::SUPER_PROPERTY | Context::SUPER_CALL | Context::RETURN;
    [lenient, lenient | Context::AWAIT | Context::YIELD | Context::MODULE].into_iter().find_map(|context| {
        let arena = Arena::new();
        let expr = Parser::new(&arena, bytes, Cow::Owned(Default::default()), context, guard).lone_expression()?;
        Some(Spelled(expr, MAX_DEPTH).to_string())
    })
}

/// With how much deeper it may go.
struct Spelled<'a>(&'a Expr<'a>, u32);

impl Display for Spelled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let &Spelled(expr, depth) = self;
        let inner = |expr| Spelled(expr, depth - 1);
        let dot_after = |expr: &Expr| if let ExprKind::Optional(_) = expr.kind { "" } else { "." };
        match expr.kind {
            _ if depth == 0 => f.write_str("..."),
            ExprKind::Identifier(identifier) => identifier.name.fmt(f),
            ExprKind::This(_) => f.write_str("this"),
            ExprKind::NewTarget(_) => f.write_str("new.target"),
            ExprKind::ImportMeta => f.write_str("import.meta"),
            ExprKind::Null => f.write_str("null"),
            ExprKind::Boolean(value) => value.fmt(f),
            ExprKind::Number(number) => f.write_str(hemi_base::number::NumberBuffer::default().format(number)),
            ExprKind::String(text) if text.0.len() <= MAX_STRING_LEN => write!(f, "\"{text}\""),
            ExprKind::Member { object, name } => write!(f, "{}{}{name}", inner(object), dot_after(object)),
            ExprKind::PrivateMember { object, name } => {
                write!(f, "{}{}{}", inner(object), dot_after(object), name.name)
            }
            ExprKind::Index { object, key } => write!(f, "{}[{}]", inner(object), inner(key)),
            ExprKind::SuperMember { key: Expr { kind: ExprKind::String(name), .. }, .. } => write!(f, "super.{name}"),
            ExprKind::Call { callee, .. } | ExprKind::Eval { callee, .. } => write!(f, "{}(...)", inner(callee)),
            ExprKind::Chain(chain) => inner(chain).fmt(f),
            ExprKind::Optional(operand) => write!(f, "{}?.", inner(operand)),
            // Bundlers write `(0, module.name)()` for a call of an import, and `(void 0)()` if it is missing.
            ExprKind::Unary { op: UnaryOp::Void, operand } => write!(f, "(void {})", inner(operand)),
            ExprKind::Sequence(&[first, second]) => write!(f, "({} , {})", inner(first), inner(second)),
            _ => f.write_str("(intermediate value)"),
        }
    }
}
