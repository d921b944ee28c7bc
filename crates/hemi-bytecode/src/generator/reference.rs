//! Properties, and whatever else can be assigned to.

use super::Generator;
use super::analysis::{Literal, is_name, is_primitive};
use super::variable::this_identifier;
use crate::{Reg, Runtime, op};
use hemi_syntax::PrivateMember;
use hemi_syntax::ast::{Expr, ExprKind, Identifier, Str};

/// A target whose subexpressions have been evaluated into registers.
#[derive(Clone, Copy)]
pub(super) struct Reference<'a> {
    base: Base<'a>,
    /// The position of an error in reading it.
    at: u32,
    was_read: bool,
}

#[derive(Clone, Copy)]
enum Base<'a> {
    Variable(Identifier<'a>),
    /// With the result of [`Generator::find_dynamic`].
    Dynamic(Identifier<'a>, Reg),
    Named(Reg, Str<'a>),
    Keyed(Reg, Reg),
    Private(Reg, Identifier<'a>),
    /// The operands of [`Runtime::SetSuper`].
    Super(Reg),
    /// A call, after which the code has thrown.
    Invalid,
}

/// The position that errors give for a property access, or for a call of `expr`.
pub(super) fn position_of(expr: &Expr) -> u32 {
    match expr.kind {
        ExprKind::Member { name, .. } | ExprKind::PrivateMember { name: Identifier { name, .. }, .. } => {
            expr.span.end.saturating_sub(name.0.len() as u32)
        }
        ExprKind::Index { object, .. } => object.span.end,
        _ => expr.span.start,
    }
}

impl<'a> Generator<'a> {
    /// The object and the name of `a.name` or `a["name"]`.
    #[inline]
    pub(super) fn as_named(expr: &Expr<'a>) -> Option<(&'a Expr<'a>, Str<'a>)> {
        match expr.kind {
            ExprKind::Member { object, name } => Some((object, name)),
            ExprKind::Index { object, key: &Expr { kind: ExprKind::String(name), .. } } if is_name(name) => {
                Some((object, name))
            }
            _ => None,
        }
    }

    pub(super) fn get_named(&mut self, object: Reg, name: Str<'a>) {
        let (name, site) = (self.pool.string(name), self.pool.site());
        self.emit(op::GetNamed { object, name, site });
    }

    pub(super) fn get_named_of_acc(&mut self, name: Str<'a>) {
        let (name, site) = (self.pool.string(name), self.pool.site());
        self.emit(op::GetNamedOfAcc { name, site });
    }

    pub(super) fn set_named(&mut self, object: Reg, name: Str<'a>) {
        let (name, site) = (self.pool.string(name), self.pool.site());
        self.emit(op::SetNamed { object, name, site });
    }

    /// Creates a data property whose value is the accumulator. `key` may be an array index.
    pub(super) fn define_property(&mut self, object: Reg, key: Str<'a>) {
        if is_name(key) {
            let (name, site) = (self.pool.string(key), self.pool.site());
            return self.emit(op::DefineNamed { object, name, site });
        }
        self.with_temporaries(|this| {
            let key = this.push_literal(Literal::key(key));
            this.emit(op::DefineKeyed { object, key });
        });
    }

    /// Reads any kind of property access.
    pub(super) fn member(&mut self, expr: &'a Expr<'a>) {
        if let Some((object, name)) = Self::as_named(expr) {
            let register = self.as_register(object);
            if register.is_none() {
                self.value(object);
            }
            self.code.at(position_of(expr));
            match register {
                Some(object) => self.get_named(object, name),
                None => self.get_named_of_acc(name),
            }
        } else if let ExprKind::Index { object, key } = expr.kind {
            let object = self.operand(object, &[key]);
            self.get_keyed(object, key, position_of(expr));
        } else {
            let mut reference = self.reference(expr, &[]);
            self.load(&mut reference);
        }
    }

    pub(super) fn get_keyed(&mut self, object: Reg, key: &'a Expr<'a>, at: u32) {
        self.value(key);
        self.code.at(at);
        self.emit(op::GetKeyed { object });
    }

    /// Evaluates the parts of `target`, into registers that stay as they are while `later` is evaluated.
    pub(super) fn reference(&mut self, target: &'a Expr<'a>, later: &[&'a Expr<'a>]) -> Reference<'a> {
        let base = match (target.kind, Self::as_named(target)) {
            (_, Some((object, name))) => Base::Named(self.operand(object, later), name),
            (ExprKind::Identifier(identifier), _) if self.scopes.reference(identifier.reference).is_dynamic => {
                Base::Dynamic(identifier, self.find_dynamic(identifier, None))
            }
            (ExprKind::Identifier(identifier), _) => Base::Variable(identifier),
            (ExprKind::Index { object, key }, _) => {
                Base::Keyed(self.object_operand(object, key, later), self.operand(key, later))
            }
            (ExprKind::PrivateMember { object, name }, _) => Base::Private(self.operand(object, later), name),
            (ExprKind::SuperMember { .. }, _) => Base::Super(self.super_operands(target)),
            _ => {
                self.effect(target);
                self.throw_error(Runtime::ThrowReferenceError, "Invalid left-hand side in assignment");
                Base::Invalid
            }
        };
        Reference { base, at: position_of(target), was_read: false }
    }

    fn object_operand(&mut self, object: &'a Expr<'a>, key: &'a Expr<'a>, later: &[&'a Expr<'a>]) -> Reg {
        match *later {
            [] => self.operand(object, &[key]),
            [value] => self.operand(object, &[key, value]),
            _ => self.push(object),
        }
    }

    /// For a target that is read and then written: loads it, and converts its key only once.
    pub(super) fn load_for_update(&mut self, target: &'a Expr<'a>, later: &[&'a Expr<'a>]) -> Reference<'a> {
        let mut reference = match target.kind {
            ExprKind::Index { object, key } if !is_primitive(key) => {
                let object = self.object_operand(object, key, later);
                self.value(key);
                let key = self.reserve(1);
                self.convert_object_key(object, key);
                Reference { base: Base::Keyed(object, key), at: position_of(target), was_read: false }
            }
            _ => self.reference(target, later),
        };
        if let Base::Super(first) = reference.base {
            self.ldar(first.plus(1));
            self.convert_object_key(first, first.plus(1));
        }
        self.load(&mut reference);
        reference
    }

    /// `key = acc`, as a property key if it is an object. A nullish `object` throws before that.
    fn convert_object_key(&mut self, object: Reg, key: Reg) {
        self.unless(
            |target| op::JumpIfObject { when: false, target },
            |this| {
                this.star(key);
                this.runtime(Runtime::ToObject, object);
                this.runtime(Runtime::ToPropertyKey, key);
            },
        );
        self.star(key);
    }

    /// Gives the first of four new registers: the home object's prototype, the key, `this`, and room for a value.
    pub(super) fn super_operands(&mut self, expr: &'a Expr<'a>) -> Reg {
        let ExprKind::SuperMember { this, home, key } = expr.kind else { unreachable!("the caller matched it") };
        let first = self.reserve(4);
        self.load_static(this_identifier(this), expr.span.start, false);
        self.star(first.plus(2));
        self.value_into(key, first.plus(1));
        self.load_unchecked(self.scopes.reference(home).place);
        self.emit(op::GetSuperConstructor {});
        self.star(first);
        first
    }

    pub(super) fn load(&mut self, reference: &mut Reference<'a>) {
        reference.was_read = true;
        let at = reference.at;
        match reference.base {
            Base::Variable(identifier) => return self.load_static(identifier, at, false),
            Base::Dynamic(identifier, object) => return self.load_dynamic(identifier, object, at, false),
            _ => self.code.at(at),
        }
        match reference.base {
            Base::Named(object, name) => self.get_named(object, name),
            Base::Keyed(object, key) => {
                self.ldar(key);
                self.emit(op::GetKeyed { object });
            }
            Base::Private(object, name) => self.get_private(object, name),
            Base::Super(first) => self.runtime(Runtime::GetSuper, first),
            _ => {}
        }
    }

    /// Assigns the accumulator, and keeps it. `at` is the position of an error.
    pub(super) fn store(&mut self, reference: Reference<'a>, at: u32) {
        match reference.base {
            Base::Variable(identifier) => return self.store_static(identifier, at, reference.was_read),
            Base::Dynamic(identifier, object) => return self.store_dynamic(identifier, object, at),
            _ => self.code.at(at),
        }
        match reference.base {
            Base::Named(object, name) => self.set_named(object, name),
            Base::Keyed(object, key) => self.emit(op::SetKeyed { object, key }),
            Base::Private(object, name) => self.with_temporaries(|this| this.set_private(object, name)),
            Base::Super(first) => {
                self.star(first.plus(3));
                self.runtime(Runtime::SetSuper, first);
            }
            _ => {}
        }
    }

    pub(super) fn get_private(&mut self, object: Reg, name: Identifier<'a>) {
        let member = self.scopes.private(name.reference);
        // Reading a brand throws if the object lacks it.
        self.load_slot(key_slot(member));
        self.emit(op::GetKeyed { object });
        match member {
            PrivateMember::Field { .. } => {}
            PrivateMember::Method { method, .. } => self.load_slot(method),
            PrivateMember::Accessor { getter: Some(getter), .. } => self.call_slot(getter, object, None),
            PrivateMember::Accessor { getter: None, .. } => {
                self.throw_error(Runtime::ThrowTypeError, &format!("'{}' was defined without a getter", name.name));
            }
        }
    }

    fn set_private(&mut self, object: Reg, name: Identifier<'a>) {
        let member = self.scopes.private(name.reference);
        if let PrivateMember::Field { name } = member {
            let key = self.push_slot(name);
            return self.emit(op::SetKeyed { object, key });
        }
        let value = self.push_acc();
        self.load_slot(key_slot(member));
        self.emit(op::GetKeyed { object });
        let message = match member {
            PrivateMember::Accessor { setter: Some(setter), .. } => {
                self.call_slot(setter, object, Some(value));
                return self.ldar(value);
            }
            PrivateMember::Accessor { .. } => format!("'{}' was defined without a setter", name.name),
            _ => format!("Private method '{}' is not writable", name.name),
        };
        self.throw_error(Runtime::ThrowTypeError, &message);
    }

    pub(super) fn delete(&mut self, operand: &'a Expr<'a>) {
        let object = match operand.kind {
            ExprKind::Identifier(identifier) => return self.delete_variable(identifier),
            ExprKind::Chain(inner) => {
                let skipped = self.code.target();
                self.in_chain(skipped, |this| this.delete(inner));
                return self.otherwise(skipped, |this| this.emit(op::LdaTrue {}));
            }
            ExprKind::Member { object, name } => (self.push(object), self.push_string(name)).0,
            ExprKind::Index { object, key } => (self.push(object), self.push(key)).0,
            ExprKind::SuperMember { .. } => {
                self.super_operands(operand);
                return self.throw_error(Runtime::ThrowReferenceError, "Unsupported reference to 'super'");
            }
            _ => {
                self.effect(operand);
                return self.emit(op::LdaTrue {});
            }
        };
        self.code.at(position_of(operand));
        self.runtime(Runtime::Delete, object);
    }
}

/// The private name that an object has if it has `member`.
pub(super) fn key_slot(member: PrivateMember) -> hemi_syntax::Slot {
    match member {
        PrivateMember::Field { name } => name,
        PrivateMember::Method { brand, .. } | PrivateMember::Accessor { brand, .. } => brand,
    }
}
