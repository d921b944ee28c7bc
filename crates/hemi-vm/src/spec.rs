//! Builtins as static tables. Nothing is built until it is used.
//!
//! A builtin object is made with its final shape, and each of its slots holds a marker that names the table entry
//! and the realm. Reading the property replaces the marker, so no cache ever records one.

use crate::function::Template;
use crate::scope::Scope;
use crate::{
    Accessor, Args, Array, Attributes, Builtin, Class, Function, Intrinsic, JsResult, JsString, Kind, Known, Name,
    NativeFn, Object, Protector, Realm, Shape, ShapeFlags, StepFn, Value, ValueArray, Vm, Wrapper, atom, symbol,
};
use hashbrown::HashMap;
use hemi_base::Guard;
use hemi_bytecode::Source;
use std::sync::{Arc, OnceLock};

/// What the standard library gives the VM.
pub struct Library {
    pub object: fn(Known) -> &'static ObjectSpec,
    pub globals: &'static [Property],
    /// The object for a regular expression literal, from its pattern and flags.
    pub create_regexp: fn(&mut Vm, JsString, JsString) -> JsResult<Object>,
    /// A new object for the same literal, from one that `create_regexp` made and that scripts have not seen.
    pub copy_regexp: fn(&mut Vm, Object) -> Object,
    /// An iterator over the values of an array, from an index.
    pub create_array_iterator: fn(&mut Vm, Object, u32) -> Object,
    /// Recognizes the handlers that `Promise.all` and its kind make, for async stack traces.
    pub combinator_element: fn(&Vm, Value) -> Option<crate::CombinatorElement>,
}

/// Builtins that an embedder may leave out: Intl and Temporal.
pub struct Supplement {
    /// `None` for the objects that the [`Library`] describes.
    pub object: fn(Known) -> Option<&'static ObjectSpec>,
    pub globals: &'static [Property],
    /// Methods to add to one of the library's objects. Each replaces the method with its key, if there is one.
    pub overrides: fn(Known) -> &'static [Property],
    /// Whether `toLocaleString` takes a locale and options.
    pub has_locales: bool,
    /// The long name of the local time zone at a time value.
    pub zone_name: fn(&mut Vm, i64) -> Option<String>,
}

impl Supplement {
    pub const NONE: Supplement =
        Supplement { object: |_| None, globals: &[], overrides: |_| &[], has_locales: false, zone_name: |_, _| None };
}

enum Base {
    Ordinary,
    Array,
    Wrapper(Value),
    /// With the function's `prototype` property, if it has one.
    Function(Builtin, Option<Known>),
}

pub struct ObjectSpec {
    base: Base,
    parent: Option<Known>,
    properties: &'static [Property],
    is_frozen: bool,
}

impl ObjectSpec {
    /// An ordinary object that inherits from `Object.prototype`.
    pub const fn object(properties: &'static [Property]) -> ObjectSpec {
        ObjectSpec { base: Base::Ordinary, parent: Some(Known::ObjectPrototype), properties, is_frozen: false }
    }

    pub const fn array(properties: &'static [Property]) -> ObjectSpec {
        ObjectSpec { base: Base::Array, ..ObjectSpec::object(properties) }
    }

    /// A Boolean or Number object, or with the hole, the empty String object.
    pub const fn wrapper(primitive: Value, properties: &'static [Property]) -> ObjectSpec {
        ObjectSpec { base: Base::Wrapper(primitive), ..ObjectSpec::object(properties) }
    }

    /// It gets `length` and `name` before `properties`.
    pub const fn function(builtin: Builtin, properties: &'static [Property]) -> ObjectSpec {
        let parent = Some(Known::FunctionPrototype);
        ObjectSpec { base: Base::Function(builtin, None), parent, properties, is_frozen: false }
    }

    /// It gets `length`, `name` and `prototype` before `properties`.
    pub const fn constructor(builtin: Builtin, prototype: Known, properties: &'static [Property]) -> ObjectSpec {
        let (base, parent) = (Base::Function(builtin.constructor(), Some(prototype)), Some(Known::FunctionPrototype));
        ObjectSpec { base, parent, properties, is_frozen: false }
    }

    pub const fn inherits(mut self, parent: Option<Known>) -> ObjectSpec {
        self.parent = parent;
        self
    }

    pub const fn frozen(mut self) -> ObjectSpec {
        self.is_frozen = true;
        self
    }
}

enum Init {
    Method(Builtin),
    Accessor(Builtin, Option<Builtin>),
    Script(&'static ScriptLibrary, &'static str),
    Known(Known),
    Alias(Known, &'static str),
    Computed(fn(&mut Vm) -> Value),
    Number(f64),
    Text(&'static str),
    Symbol(Name),
}

/// An entry of a table. A key like `@@iterator` is a well-known symbol.
pub struct Property {
    key: &'static str,
    attributes: Attributes,
    init: Init,
}

const fn hidden(key: &'static str, init: Init) -> Property {
    Property { key, attributes: Attributes::HIDDEN, init }
}

pub const fn method(key: &'static str, length: u8, call: NativeFn) -> Property {
    function(key, Builtin::new(key, length, call))
}

/// A method whose key is not its name, or that needs more than [`method`] says.
pub const fn function(key: &'static str, builtin: Builtin) -> Property {
    hidden(key, Init::Method(builtin))
}

/// An iterator's `next`. `for`-`of` and its kind call `step` directly; scripts call `call`, which should be
/// [`step_as_next`].
pub const fn next_method(call: NativeFn, step: StepFn) -> Property {
    function("next", Builtin::new("next", 0, call).with_step(step))
}

/// The body of a `next` method, in terms of its step function.
pub fn step_as_next(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let step = args.callee().builtin(vm).and_then(|builtin| builtin.step).expect("declared with `next_method`");
    let value = step(vm, args.this())?;
    Ok(vm.iterator_result(value.unwrap_or(Value::UNDEFINED), value.is_none()).into())
}

pub const fn getter(key: &'static str, get: NativeFn) -> Property {
    let attributes = Attributes::ACCESSOR.union(Attributes::CONFIGURABLE);
    Property { key, attributes, init: Init::Accessor(Builtin { prefix: "get ", ..Builtin::new(key, 0, get) }, None) }
}

pub const fn accessor(key: &'static str, get: NativeFn, set: NativeFn) -> Property {
    let mut property = getter(key, get);
    if let Init::Accessor(_, setter) = &mut property.init {
        *setter = Some(Builtin { prefix: "set ", ..Builtin::new(key, 1, set) });
    }
    property
}

/// The function named `key` in `library`.
pub const fn script(key: &'static str, library: &'static ScriptLibrary) -> Property {
    script_as(key, library, key)
}

pub const fn script_as(key: &'static str, library: &'static ScriptLibrary, name: &'static str) -> Property {
    hidden(key, Init::Script(library, name))
}

pub const fn known(key: &'static str, object: Known) -> Property {
    hidden(key, Init::Known(object))
}

/// The same function as the builtin `original` of `owner`, whatever scripts have done to that property since.
pub const fn alias(key: &'static str, owner: Known, original: &'static str) -> Property {
    hidden(key, Init::Alias(owner, original))
}

/// `make` may return an [`Accessor`], if the attributes say so.
pub const fn computed(key: &'static str, make: fn(&mut Vm) -> Value) -> Property {
    hidden(key, Init::Computed(make))
}

pub const fn text(key: &'static str, text: &'static str) -> Property {
    hidden(key, Init::Text(text))
}

pub const fn to_string_tag(tag: &'static str) -> Property {
    text("@@toStringTag", tag).with(Attributes::CONFIGURABLE)
}

/// Neither writable, enumerable nor configurable.
pub const fn constant(key: &'static str, number: f64) -> Property {
    hidden(key, Init::Number(number)).with(Attributes::empty())
}

pub const fn symbol_constant(key: &'static str, symbol: Name) -> Property {
    hidden(key, Init::Symbol(symbol)).with(Attributes::empty())
}

impl Property {
    pub const fn with(mut self, attributes: Attributes) -> Property {
        self.attributes = attributes;
        self
    }

    /// Tags a method or a getter.
    pub const fn intrinsic(mut self, intrinsic: Intrinsic) -> Property {
        match &mut self.init {
            Init::Method(builtin) | Init::Accessor(builtin, _) => builtin.intrinsic = Some(intrinsic),
            _ => panic!("only native functions are intrinsics"),
        }
        self
    }

    /// Whether `owner` still has this native method or getter, of the current realm.
    fn is_intact(&self, vm: &mut Vm, owner: Object) -> bool {
        let name = self.name(vm);
        let Some(slot) = owner.find_named(vm, name) else { return false };
        let current = slot.read(vm);
        let (original, function) = match (&self.init, current.accessor()) {
            (Init::Method(method), None) => (method, current.value),
            (Init::Accessor(getter, _), Some(accessor)) => (getter, accessor.getter(vm)),
            _ => return false,
        };
        function.downcast::<Function>(vm).is_some_and(|function| {
            function.builtin(vm).is_some_and(|it| std::ptr::eq(it, original)) && function.realm(vm) == vm.realm()
        })
    }

    fn name(&self, vm: &mut Vm) -> Name {
        let Some(wanted) = self.key.strip_prefix("@@") else { return vm.name(self.key) };
        symbol::ALL.iter().find(|(_, text)| *text == wanted).expect("a well-known symbol").0
    }
}

/// Builtins written in JavaScript, compiled once per process.
///
/// Their free names are the file's other functions and the `imports`, never globals. `$call(f, this, ...)` calls `f`.
pub struct ScriptLibrary {
    name: &'static str,
    text: &'static str,
    imports: &'static [Property],
    functions: OnceLock<Vec<Arc<hemi_bytecode::Function>>>,
}

impl ScriptLibrary {
    pub const fn new(name: &'static str, text: &'static str, imports: &'static [Property]) -> ScriptLibrary {
        ScriptLibrary { name, text, imports, functions: OnceLock::new() }
    }

    fn functions(&self) -> &[Arc<hemi_bytecode::Function>] {
        // An unbound guard never fails: these files nest only as deep as the headroom allows.
        let compile = || hemi_bytecode::compile_library(Arc::new(Source::new(self.name, self.text)), &Guard::default());
        self.functions.get_or_init(|| compile().unwrap_or_else(|error| panic!("{}: {error:?}", self.name)))
    }
}

/// What the markers in unfilled slots refer to.
#[derive(Default)]
pub(crate) struct Unfilled {
    properties: Vec<&'static Property>,
    /// Where each table starts in `properties`, by its address and length.
    tables: HashMap<(usize, usize), u32>,
    libraries: Vec<&'static ScriptLibrary>,
}

impl Unfilled {
    fn markers(&mut self, realm: Realm, table: &'static [Property]) -> impl Iterator<Item = Value> + use<> {
        let first = *self.tables.entry((table.as_ptr() as usize, table.len())).or_insert_with(|| {
            self.properties.extend(table);
            (self.properties.len() - table.len()) as u32
        });
        (first..first + table.len() as u32).map(move |index| Value::tagged(Value::UNFILLED_TAG + index, realm.0))
    }
}

impl Object {
    pub(crate) fn add_builtins(self, vm: &mut Vm, table: &'static [Property]) {
        let realm = vm.realm();
        for (property, marker) in table.iter().zip(vm.unfilled.markers(realm, table)) {
            let name = property.name(vm);
            self.init_property(vm, name, marker, property.attributes);
        }
    }
}

impl Vm {
    fn spec_of(&self, id: Known) -> &'static ObjectSpec {
        (self.options.supplement.object)(id).unwrap_or_else(|| (self.options.library.object)(id))
    }

    pub(crate) fn build_known(&mut self, id: Known) -> Object {
        let spec = self.spec_of(id);
        let overrides = (self.options.supplement.overrides)(id);
        let parent = spec.parent.map(|parent| self.known(parent));
        let (kind, size) = match spec.base {
            Base::Ordinary => (Kind::Ordinary, Object::HEADER),
            Base::Array => (Kind::Array, Array::SIZE),
            Base::Wrapper(primitive) => {
                (if primitive.is_hole() { Kind::StringObject } else { Kind::Wrapper }, Wrapper::SIZE)
            }
            Base::Function(..) => (Kind::Native, Function::SIZE),
        };
        let guards_elements = matches!(id, Known::ObjectPrototype | Known::ArrayPrototype);
        let flags = if guards_elements { ShapeFlags::GUARDS_ELEMENTS } else { ShapeFlags::empty() };
        let capacity = (spec.properties.len() + overrides.len()) as u32 + 3;
        let shape = Shape::root(self, parent, kind, size, 0).for_builtin(self, capacity, flags);
        let slots = ValueArray::new(self, capacity);
        let push = |vm: &mut Vm, name, value, attributes| {
            slots.set(vm, shape.len(vm).into(), value);
            shape.push_property(vm, name, attributes);
        };
        if let Base::Function(builtin, prototype) = &spec.base {
            let name = self.string(builtin.name);
            push(self, atom::LENGTH, builtin.length.into(), Attributes::CONFIGURABLE);
            push(self, atom::NAME, name.into(), Attributes::CONFIGURABLE);
            if let Some(prototype) = prototype.map(|prototype| self.known(prototype)) {
                push(self, atom::PROTOTYPE, prototype.into(), Attributes::empty());
            }
        }
        let realm = self.realm();
        let own = spec.properties.iter().zip(self.unfilled.markers(realm, spec.properties));
        let kept = own.filter(|(property, _)| overrides.iter().all(|it| it.key != property.key));
        for (property, marker) in kept.chain(overrides.iter().zip(self.unfilled.markers(realm, overrides))) {
            let name = property.name(self);
            push(self, name, marker, property.attributes);
        }
        let object = match &spec.base {
            Base::Function(builtin, _) => *Function::for_builtin(self, shape, builtin),
            _ => Object::with_shape(self, shape),
        };
        object.set_overflow(self, slots);
        if let Base::Wrapper(primitive) = spec.base {
            Wrapper::assume(object).set_primitive(self, primitive.unless_hole().unwrap_or(JsString::EMPTY.into()));
        }
        if spec.is_frozen {
            object.restrict_storage(self, crate::Integrity::Frozen);
        }
        object
    }

    /// Whether the native methods and getters `keys` of a builtin prototype are all still what its table says.
    pub fn protect_builtins(&mut self, prototype: Known, keys: &[&str]) -> Protector {
        let object = self.known(prototype);
        object.become_prototype(self);
        let table = self.spec_of(prototype).properties;
        let properties = || table.iter().filter(|property| keys.contains(&property.key));
        let holds = properties().all(|property| property.is_intact(self, object));
        // The table keeps no name alive, but well-known ones are immortal.
        let names: Vec<Name> = properties().map(|property| property.name(self)).collect();
        debug_assert!(names.iter().all(|name| atom::ALL.iter().chain(symbol::ALL).any(|known| known.0 == *name)));
        Protector::new(self, &names, holds)
    }

    /// The value that a marker stands for.
    pub(crate) fn fill_builtin(&mut self, marker: Value) -> Value {
        let property = self.unfilled.properties[(marker.tag() - Value::UNFILLED_TAG) as usize];
        self.in_realm(marker.assume(), |vm| vm.make_builtin(property))
    }

    /// The builtin `key` of `owner`, whatever scripts have done to that property since.
    pub fn original(&mut self, owner: Known, key: &str) -> Value {
        let properties = self.spec_of(owner).properties;
        self.make_builtin(properties.iter().find(|it| it.key == key).expect("the owner has such a builtin"))
    }

    fn make_builtin(&mut self, property: &'static Property) -> Value {
        match &property.init {
            Init::Method(builtin) => self.shared_builtin(builtin),
            Init::Accessor(get, set) => {
                let get = Function::native(self, get, &[]).into();
                let set = set.as_ref().map_or(Value::UNDEFINED, |set| Function::native(self, set, &[]).into());
                Accessor::new(self, get, set).into()
            }
            Init::Script(library, name) => self.shared_script_builtin(library, name),
            Init::Known(id) => self.known(*id).into(),
            Init::Alias(owner, key) => self.original(*owner, key),
            Init::Computed(make) => make(self),
            Init::Number(number) => Value::number(*number),
            Init::Text(text) => self.string(text).into(),
            Init::Symbol(symbol) => symbol.to_value(self),
        }
    }

    /// The current realm's one function for `builtin`, so that an alias is the same object as its original.
    fn shared_builtin(&mut self, builtin: &'static Builtin) -> Value {
        let key = self.native_entry(builtin).into();
        self.shared(key, |vm| Function::native(vm, builtin, &[]).into())
    }

    fn shared_script_builtin(&mut self, library: &'static ScriptLibrary, name: &str) -> Value {
        let key = self.string(&format!("{} {name}", library.name)).into();
        self.shared(key, |vm| vm.script_builtin(library, name).expect("the library has the function"))
    }

    /// The current realm's one value for `key`. Integers below zero are the embedder's.
    pub fn shared(&mut self, key: Value, make: impl FnOnce(&mut Vm) -> Value) -> Value {
        let (realm, key) = (self.realm(), crate::HashedKey::new(self, key));
        if let Some(entry) = realm.builtins(self).find(self, key) {
            return realm.builtins(self).value(self, entry);
        }
        let function = make(self);
        let table = realm.builtins(self).insert_new(self, key, function);
        realm.set_builtins(self, table);
        function
    }

    fn script_builtin(&mut self, library: &'static ScriptLibrary, name: &str) -> Option<Value> {
        if !self.unfilled.libraries.iter().any(|&known| std::ptr::eq(known, library)) {
            self.unfilled.libraries.push(library);
        }
        let name = hemi_base::Text::Latin1(name.as_bytes());
        let function = library.functions().iter().find(|function| function.name.as_text() == name)?;
        Some(Template::new(self, function.clone()).instantiate(self, Scope::NONE).into())
    }

    /// The value of a free name in the builtins of `source`.
    pub(crate) fn import(&mut self, source: &Arc<Source>, name: &str) -> JsResult<Value> {
        let mut libraries = self.unfilled.libraries.iter().copied();
        let library = libraries.find(|library| Arc::ptr_eq(&library.functions()[0].source, source));
        let library = library.expect("a builtin's library is registered when it is instantiated");
        let import = library.imports.iter().find(|import| import.key == name);
        let value = import.map(|import| self.make_builtin(import)).or_else(|| self.script_builtin(library, name));
        value.ok_or_else(|| self.reference_error(format!("{name} is not imported by {}", library.name)))
    }
}
