//! Classes and methods: <https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation>.

use super::Generator;
use super::analysis::Literal;
use super::reference::key_slot;
use crate::{Reg, Runtime, op};
use hemi_syntax::ast::{Class, ClassMember, Expr, FieldKey, Function, FunctionKind, PropertyKey, Str};
use hemi_syntax::{BindingId, PrivateMember};

impl<'a> Generator<'a> {
    /// `acc` = the constructor. `key` is the computed key that names it.
    pub(super) fn class(&mut self, class: &'a Class<'a>, key: Option<Reg>) {
        self.in_scope(class.scope, |this| {
            let (constructor, heritage) = (this.reserve(1), this.reserve(1));
            match class.heritage {
                Some(parent) => this.value_into(parent, heritage),
                None => this.put_hole(heritage),
            }
            this.in_scope(class.body_scope, |this| this.class_body(class, constructor, key));
            this.ldar(constructor);
        });
    }

    /// The register after `constructor` holds the heritage.
    fn class_body(&mut self, class: &'a Class<'a>, constructor: Reg, key: Option<Reg>) {
        for &(binding, description) in class.private_names {
            self.load_literal(Literal::String(description));
            self.runtime_on_acc(Runtime::CreatePrivateName);
            self.store_binding(binding);
        }
        let prototype = constructor.plus(1);
        // The constructor's home object is made from the constructor, so its scope is filled afterward.
        self.in_scope(class.constructor.home, |this| {
            this.create_closure(class.constructor);
            key.inspect(|&key| this.name_function(key, Str(b"")));
            this.star(constructor);
            this.code.at(class.heritage.map_or(class.constructor.span, |parent| parent.span).start);
            this.runtime(Runtime::CreateClass, constructor);
            this.star(prototype);
            class.constructor.home.inspect(|_| this.store_home());
        });
        for member in class.members {
            self.with_temporaries(|this| match *member {
                ClassMember::Method { is_static, key, function } => {
                    this.define_method(if is_static { constructor } else { prototype }, key, function, false);
                }
                ClassMember::FieldKey(key, binding) => {
                    this.push_key(PropertyKey::Computed(key));
                    this.store_binding(binding);
                }
            });
        }
        if let Some((initializer, binding)) = class.instance_initializer {
            self.closure(initializer, Some(prototype));
            self.store_binding(binding);
        }
        if let Some(binding) = class.binding {
            self.ldar(constructor);
            self.store_binding(binding);
        }
        if let Some(initializer) = class.static_initializer {
            self.closure(initializer, Some(constructor));
            let window = self.window();
            self.star(window.callee());
            self.mov(constructor, window.this());
            self.emit_call(window, 0, None);
        }
    }

    /// Defines a method or an accessor. Those of an object literal are enumerable.
    pub(super) fn define_method(
        &mut self,
        owner: Reg,
        key: PropertyKey<'a>,
        method: &'a Function<'a>,
        is_enumerable: bool,
    ) {
        let (definer, prefix) = match method.kind {
            FunctionKind::Getter => (Runtime::DefineGetter, "get "),
            FunctionKind::Setter => (Runtime::DefineSetter, "set "),
            _ => (Runtime::DefineMethod, ""),
        };
        let is_data_property = is_enumerable && definer == Runtime::DefineMethod;
        match key {
            PropertyKey::Private(name) => {
                self.closure(method, Some(owner));
                let slot = match self.scopes.private(name.reference) {
                    PrivateMember::Method { method, .. } => Some(method),
                    PrivateMember::Accessor { getter, .. } if definer == Runtime::DefineGetter => getter,
                    PrivateMember::Accessor { setter, .. } => setter,
                    PrivateMember::Field { .. } => None,
                };
                self.store_slot(slot.expect("a private method has a slot"));
            }
            PropertyKey::Named(name) if is_data_property => {
                self.closure(method, Some(owner));
                self.define_property(owner, name);
            }
            _ => {
                let (object, key) = (self.push_copy(owner), self.push_key(key));
                self.closure(method, Some(owner));
                if method.name.is_none() {
                    self.name_function(key, Str(prefix.as_bytes()));
                }
                if is_data_property {
                    return self.emit(op::DefineKeyed { object, key });
                }
                self.push_acc();
                if definer != Runtime::DefineMethod {
                    self.push_literal(Literal::Boolean(is_enumerable));
                }
                self.runtime(definer, object);
            }
        }
    }

    pub(super) fn field(&mut self, key: FieldKey<'a>, value: Option<&'a Expr<'a>>, at: u32) {
        let key = match key {
            FieldKey::Named(name) => {
                self.value_or_undefined(value);
                self.code.at(at);
                return self.define_property(Reg::THIS, name);
            }
            FieldKey::Computed(binding) => self.push_binding(binding),
            FieldKey::Private(name) => self.push_slot(key_slot(self.scopes.private(name.reference))),
        };
        match value {
            Some(value) => self.value_named(value, key),
            None => self.emit(op::LdaUndefined {}),
        }
        self.code.at(at);
        self.emit(op::DefineKeyed { object: Reg::THIS, key });
    }

    pub(super) fn brand(&mut self, brand: BindingId) {
        let key = self.push_binding(brand);
        self.emit(op::DefineKeyed { object: Reg::THIS, key });
    }

    fn push_binding(&mut self, binding: BindingId) -> Reg {
        self.load_binding(binding);
        self.push_acc()
    }
}
