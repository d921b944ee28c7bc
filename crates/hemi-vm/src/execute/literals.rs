//! Creates the objects that literals stand for.

use super::Activation;
use crate::function::Template;
use crate::ic::Handler;
use crate::shape::Edge;
use crate::{Array, Attributes, Elements, Integrity, JsResult, JsString, Name, Object, Shape, Value, Vm, atom};
use hemi_bytecode::{ConstIdx, Constant, Reg, SiteIdx};

#[inline]
pub(super) fn closure(vm: &mut Vm, at: Activation, function: ConstIdx) -> JsResult<Value> {
    let template = at.feedback.cached(vm, function, |vm, constant| {
        let Constant::Function(function) = constant else { unreachable!("the operand is a function") };
        Ok(Template::new(vm, function.clone()).into())
    })?;
    Ok(template.assume::<Template>().instantiate(vm, at.scope()).into())
}

/// The site's tag is the literal's shape. Its size is that of `count` properties, or the default if there are none.
#[inline]
pub(super) fn object(vm: &mut Vm, at: Activation, keys: ConstIdx, first: Reg, count: u16, site: SiteIdx) -> Value {
    let site = at.feedback.site(site);
    if site.load(vm.cage()).tag == 0 {
        let shape = at.feedback.with_constant(vm, keys, literal_shape);
        site.store(vm.cage(), Handler { tag: shape.0, data: 0 });
    }
    let shape = Shape(site.load(vm.cage()).tag);
    let object = Object::with_shape(vm, shape);
    let values = (0..count.into()).map(|index| at.frame.nth(first, index).bits());
    vm.cage().write_all(object.0 + Object::HEADER, values);
    object.into()
}

#[cold]
fn literal_shape(vm: &mut Vm, keys: &Constant) -> Shape {
    let Constant::Keys(keys) = keys else { unreachable!("the operand is a list of keys") };
    let root = Object::literal_root(vm, Object::literal_capacity(keys.len() as u32));
    keys.iter().fold(root, |shape, key| {
        let name = Name(vm.intern(key.as_text()).0);
        shape.follow(vm, Edge::Add(name, Attributes::PLAIN))
    })
}

#[inline]
pub(super) fn array(vm: &mut Vm, at: Activation, first: Reg, count: u16) -> Value {
    let elements = Elements::from_fn(vm, count.into(), |_, index| at.frame.nth(first, index));
    Array::with_elements(vm, at.feedback.array_shape(vm), elements).into()
}

pub(super) fn array_of_constants(vm: &mut Vm, at: Activation, array: ConstIdx) -> JsResult<Value> {
    let model = at.feedback.cached(vm, array, |vm, constant| {
        let Constant::Array(items) = constant else { unreachable!("the operand is an array") };
        let model = Array::new(vm);
        model.reserve_elements(vm, items.len() as u32)?;
        items.iter().try_for_each(|item| vm.primitive_constant(item).and_then(|value| model.push(vm, value)))?;
        Ok(model.into())
    })?;
    let elements = model.assume::<Array>().elements(vm);
    Ok(Array::from_elements(vm, elements, 0, elements.len(vm)).into())
}

pub(super) fn regexp(vm: &mut Vm, at: Activation, regexp: ConstIdx) -> JsResult<Value> {
    let model = at.feedback.cached(vm, regexp, |vm, constant| {
        let Constant::RegExp { pattern, flags } = constant else { unreachable!("the operand is a regular expression") };
        let (pattern, flags) = (JsString::new(vm, pattern.as_text())?, JsString::new(vm, flags.as_text())?);
        (vm.options.library.create_regexp)(vm, pattern, flags).map(Value::from)
    })?;
    Ok((vm.options.library.copy_regexp)(vm, model.assume()).into())
}

/// <https://tc39.es/ecma262/#sec-gettemplateobject>
pub(super) fn template(vm: &mut Vm, at: Activation, template: ConstIdx) -> JsResult<Value> {
    at.feedback.cached(vm, template, |vm, constant| {
        let Constant::Template(parts) = constant else { unreachable!("the operand is a template") };
        let (cooked_strings, raw_strings) = (Array::new(vm), Array::new(vm));
        for (cooked, raw) in parts {
            let cooked = cooked.as_ref().map_or(Value::UNDEFINED, |text| vm.intern(text.as_text()).into());
            cooked_strings.push(vm, cooked)?;
            let raw = vm.intern(raw.as_text());
            raw_strings.push(vm, raw)?;
        }
        cooked_strings.init_property(vm, atom::RAW, raw_strings, Attributes::empty());
        raw_strings.restrict_storage(vm, Integrity::Frozen);
        cooked_strings.restrict_storage(vm, Integrity::Frozen);
        Ok(cooked_strings.into())
    })
}
