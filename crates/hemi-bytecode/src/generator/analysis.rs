//! What can be told about an expression by looking at it. Each answer takes bounded time, and errs on the safe side.

use super::Generator;
use hemi_base::Text;
use hemi_base::number::{exact_int32, parse_array_index, to_int32};
use hemi_syntax::ast::{BinaryOp, Expr, ExprKind, Identifier, Pattern, Property, PropertyKey, Str, UnaryOp};
use hemi_syntax::{BindingId, BindingKind, Place};

const MAX_FOLDED_DEPTH: u32 = 8;
const MAX_SEARCHED_NODES: u32 = 48;

/// A value that is known before the code runs.
#[derive(Clone, Copy)]
pub(super) enum Literal<'a> {
    Undefined,
    Null,
    Boolean(bool),
    Smi(i32),
    /// Any number that is not an `i32`.
    Double(f64),
    String(Str<'a>),
}

impl<'a> Literal<'a> {
    fn number(number: f64) -> Literal<'a> {
        exact_int32(number).map_or(Literal::Double(number), Literal::Smi)
    }

    /// The key that is quickest to look up.
    pub(super) fn key(name: Str<'a>) -> Literal<'a> {
        array_index(name).map_or(Literal::String(name), |index| Literal::number(index.into()))
    }

    pub(super) fn as_number(self) -> Option<f64> {
        match self {
            Literal::Smi(int) => Some(int.into()),
            Literal::Double(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn is_truthy(self) -> bool {
        match self {
            Literal::Undefined | Literal::Null => false,
            Literal::Boolean(value) => value,
            Literal::Smi(int) => int != 0,
            Literal::Double(number) => number != 0.0 && !number.is_nan(),
            Literal::String(text) => !text.0.is_empty(),
        }
    }
}

fn array_index(name: Str) -> Option<u32> {
    parse_array_index(Text::Latin1(name.0))
}

/// Whether instructions can take the key as a `name`.
pub(super) fn is_name(key: Str) -> bool {
    array_index(key).is_none()
}

pub(super) fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Eq | NotEq | StrictEq | StrictNotEq | Less | LessEq | Greater | GreaterEq)
}

/// Whether it is a boolean that takes a jump to compute.
pub(super) fn is_test(expr: &Expr) -> bool {
    let compares = |expr: &Expr| matches!(expr.kind, ExprKind::Binary { op, .. } if is_comparison(op));
    match expr.kind {
        ExprKind::Unary { op: UnaryOp::Not, operand } => {
            compares(operand)
                || matches!(operand.kind, ExprKind::Logical { .. } | ExprKind::Unary { op: UnaryOp::Not, .. })
        }
        _ => compares(expr),
    }
}

/// Whether converting its value runs no code.
pub(super) fn is_primitive(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(expr.kind, Number(_) | String(_) | Unary { .. } | Update { .. } | Binary { .. } | CompoundAssign { .. })
}

impl<'a> Generator<'a> {
    #[inline]
    pub(super) fn literal(&self, expr: &Expr<'a>) -> Option<Literal<'a>> {
        self.fold(expr, MAX_FOLDED_DEPTH)
    }

    pub(super) fn smi(&self, expr: &Expr<'a>) -> Option<i32> {
        if let Some(Literal::Smi(int)) = self.literal(expr) { Some(int) } else { None }
    }

    #[inline]
    fn fold(&self, expr: &Expr<'a>, depth: u32) -> Option<Literal<'a>> {
        match expr.kind {
            ExprKind::Null => Some(Literal::Null),
            ExprKind::Boolean(value) => Some(Literal::Boolean(value)),
            ExprKind::Number(number) => Some(Literal::number(number)),
            ExprKind::String(text) | ExprKind::Template { strings: &[text], .. } => Some(Literal::String(text)),
            ExprKind::Identifier(identifier) => self.fixed_global(identifier),
            ExprKind::Unary { .. } | ExprKind::Binary { .. } => self.fold_operator(expr, depth.checked_sub(1)?),
            _ => None,
        }
    }

    /// These three can be neither changed nor hidden by another global.
    #[inline]
    fn fixed_global(&self, identifier: Identifier) -> Option<Literal<'a>> {
        let value = match identifier.name.0 {
            b"undefined" => Literal::Undefined,
            b"NaN" => Literal::Double(f64::NAN),
            b"Infinity" => Literal::Double(f64::INFINITY),
            _ => return None,
        };
        let variable = self.scopes.reference(identifier.reference);
        (variable.place == Place::Global && !variable.is_dynamic).then_some(value)
    }

    fn fold_operator(&self, expr: &Expr<'a>, depth: u32) -> Option<Literal<'a>> {
        let number = |expr| self.fold(expr, depth)?.as_number();
        Some(match expr.kind {
            ExprKind::Unary { op: UnaryOp::Void, operand } => self.fold(operand, depth).map(|_| Literal::Undefined)?,
            ExprKind::Unary { op: UnaryOp::Not, operand } => Literal::Boolean(!self.fold(operand, depth)?.is_truthy()),
            ExprKind::Unary { op: UnaryOp::Minus, operand } => Literal::number(-number(operand)?),
            ExprKind::Unary { op: UnaryOp::BitNot, operand } => Literal::Smi(!to_int32(number(operand)?)),
            ExprKind::Binary { op, left, right, .. } => {
                let (b, a) = (number(right)?, number(left)?);
                match op {
                    BinaryOp::Add => Literal::number(a + b),
                    BinaryOp::Sub => Literal::number(a - b),
                    BinaryOp::Mul => Literal::number(a * b),
                    BinaryOp::Div => Literal::number(a / b),
                    BinaryOp::BitAnd => Literal::Smi(to_int32(a) & to_int32(b)),
                    BinaryOp::BitOr => Literal::Smi(to_int32(a) | to_int32(b)),
                    BinaryOp::Shl => Literal::Smi(to_int32(a).wrapping_shl(to_int32(b) as u32)),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// Whether evaluating `later` leaves a local as it is. No call can change one, since no closure sees it.
    pub(super) fn survives(&self, local: BindingId, later: &[&Expr]) -> bool {
        let binding = self.scopes.binding(local);
        let mut budget = MAX_SEARCHED_NODES;
        // `super()` binds `this` only once, and by then it has not been read.
        !binding.is_assigned
            || binding.kind == BindingKind::Synthetic
            || later.iter().all(|expr| self.leaves_alone(local, expr, &mut budget))
    }

    fn leaves_alone(&self, local: BindingId, expr: &Expr, budget: &mut u32) -> bool {
        use ExprKind::*;
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        let mut all = |exprs: &[&Expr]| exprs.iter().all(|expr| self.leaves_alone(local, expr, budget));
        let is_other = |target: &Expr| match target.kind {
            Identifier(it) => self.scopes.reference(it.reference).place != Place::Local(local),
            _ => true,
        };
        match expr.kind {
            Null | Boolean(_) | Number(_) | BigInt(_) | String(_) | RegExp { .. } | Hole => true,
            Identifier(_) | This(_) | NewTarget(_) | Function(_) => true,
            Member { object: operand, .. } | PrivateMember { object: operand, .. } | Unary { operand, .. } => {
                all(&[operand])
            }
            Spread(operand) | Chain(operand) | Optional(operand) | Await(operand) => all(&[operand]),
            Index { object: left, key: right } | Binary { left, right, .. } | Logical { left, right, .. } => {
                all(&[left, right])
            }
            Conditional { test, then, otherwise } => all(&[test, then, otherwise]),
            Call { callee, arguments } | New { callee, arguments } => all(&[callee]) && all(arguments),
            Array(items) | Sequence(items) | Template { expressions: items, .. } => all(items),
            Object(properties) => properties.iter().all(|property| match *property {
                Property::Value(PropertyKey::Named(_), value) | Property::Spread(value) => all(&[value]),
                _ => false,
            }),
            Update { target, .. } => is_other(target) && all(&[target]),
            Assign { target: Pattern::Target(target), value }
            | CompoundAssign { target, value, .. }
            | LogicalAssign { target, value, .. } => is_other(target) && all(&[target, value]),
            _ => false,
        }
    }
}
