//! The syntax tree of one function, and of the inner functions that were parsed with it.
//!
//! Invariant: a tree has passed every early error check, and [`Scopes`](crate::Scopes) has resolved every [`RefId`] in
//! it. Nodes live in an arena and own nothing. Parentheses leave no trace. Chains such as `a + b + c` and `a.b.c` nest
//! to the left without bound, so a walk must check the stack guard.

use crate::{BindingId, LazyId, RefId, ScopeId, Span};
use hemi_base::TextBuf;
use std::fmt;

/// A name or string value as well-formed WTF-8, with escapes decoded. Equal texts have equal bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Str<'a>(pub &'a [u8]);

impl Str<'_> {
    pub fn to_text(self) -> TextBuf {
        TextBuf::from_wtf8(self.0)
    }
}

impl PartialEq<&str> for Str<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.0 == other.as_bytes()
    }
}

impl fmt::Display for Str<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(self.0).fmt(f)
    }
}

impl fmt::Debug for Str<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(self.0).fmt(f)
    }
}

/// A use or declaration of a variable, or of a private name (which includes its `#`).
#[derive(Clone, Copy, Debug)]
pub struct Identifier<'a> {
    pub name: Str<'a>,
    pub reference: RefId,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

impl Expr<'_> {
    /// Whether this is a function or class that has no name yet. The parser does every NamedEvaluation whose name it
    /// knows, so this matters only after a computed key.
    pub fn is_anonymous_function(&self) -> bool {
        match self.kind {
            ExprKind::Function(function) => function.name.is_none(),
            ExprKind::Class(class) => class.constructor.name.is_none(),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    /// Decimal digits, or digits after `0x`, `0o` or `0b`; no separators and no `n`.
    BigInt(&'a str),
    String(Str<'a>),
    RegExp {
        pattern: Str<'a>,
        flags: Str<'a>,
    },
    /// There is one more string than there are expressions.
    Template {
        strings: &'a [Str<'a>],
        expressions: &'a [&'a Expr<'a>],
    },
    TaggedTemplate(&'a TaggedTemplate<'a>),
    /// Also `undefined` and `arguments`.
    Identifier(Identifier<'a>),
    This(RefId),
    NewTarget(RefId),
    ImportMeta,
    /// Elements may be `Hole` or `Spread`.
    Array(&'a [&'a Expr<'a>]),
    Hole,
    /// Only in an array literal or an argument list.
    Spread(&'a Expr<'a>),
    Object(&'a [Property<'a>]),
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    /// `object.name`. The name starts at `span.end` less its length, unless it has escapes.
    Member {
        object: &'a Expr<'a>,
        name: Str<'a>,
    },
    /// `object[key]`
    Index {
        object: &'a Expr<'a>,
        key: &'a Expr<'a>,
    },
    /// `object.#name`: see [`Scopes::private`](crate::Scopes::private).
    PrivateMember {
        object: &'a Expr<'a>,
        name: Identifier<'a>,
    },
    /// `super[key]`, or `super.name` with a `String` key.
    SuperMember {
        this: RefId,
        home: RefId,
        key: &'a Expr<'a>,
    },
    Call {
        callee: &'a Expr<'a>,
        arguments: &'a [&'a Expr<'a>],
    },
    /// A call of the identifier `eval`: see [`Scopes::eval_environment`](crate::Scopes::eval_environment).
    Eval {
        callee: &'a Expr<'a>,
        arguments: &'a [&'a Expr<'a>],
        site: EvalSite,
    },
    New {
        callee: &'a Expr<'a>,
        arguments: &'a [&'a Expr<'a>],
    },
    /// `function` is the constructor that runs. Afterwards `this` is bound (it must still be a hole), and the function
    /// scope's [`instance_initializer`](crate::Scope::instance_initializer) runs.
    SuperCall {
        this: RefId,
        new_target: RefId,
        function: RefId,
        arguments: &'a [&'a Expr<'a>],
    },
    /// `import(specifier, options)`
    Import {
        specifier: &'a Expr<'a>,
        options: Option<&'a Expr<'a>>,
    },
    /// A whole chain with `?.` in it: `a?.b.c()` is `Chain(Call(Member(Member(Optional(a), b), c)))`.
    Chain(&'a Expr<'a>),
    /// The object or callee before a `?.`. If it is nullish, the innermost `Chain` is `undefined`.
    Optional(&'a Expr<'a>),
    Unary {
        op: UnaryOp,
        operand: &'a Expr<'a>,
    },
    /// `target` is as in [`Pattern::Target`].
    Update {
        is_increment: bool,
        is_prefix: bool,
        target: &'a Expr<'a>,
    },
    /// `at` is the operator's offset.
    Binary {
        op: BinaryOp,
        at: u32,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    Logical {
        op: LogicalOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    /// `#name in object`
    PrivateIn {
        name: Identifier<'a>,
        object: &'a Expr<'a>,
    },
    Conditional {
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    Assign {
        target: Pattern<'a>,
        value: &'a Expr<'a>,
    },
    /// `target op= value`, where `target` is as in [`Pattern::Target`].
    CompoundAssign {
        op: BinaryOp,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    LogicalAssign {
        op: LogicalOp,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    /// Two or more, between commas.
    Sequence(&'a [&'a Expr<'a>]),
    Yield(Option<&'a Expr<'a>>),
    YieldStar(&'a Expr<'a>),
    Await(&'a Expr<'a>),
}

/// Where a direct `eval` is called, and what its code may do there.
#[derive(Clone, Copy, Debug)]
pub struct EvalSite {
    pub(crate) scope: ScopeId,
    pub(crate) position: u32,
    pub(crate) context: crate::context::Context,
}

#[derive(Clone, Copy, Debug)]
pub struct TaggedTemplate<'a> {
    pub tag: &'a Expr<'a>,
    /// Cooked (unless an escape is invalid) and raw.
    pub strings: &'a [(Option<Str<'a>>, Str<'a>)],
    pub expressions: &'a [&'a Expr<'a>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Minus,
    Plus,
    Not,
    BitNot,
    TypeOf,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Exp,
    Shl,
    /// `>>`
    Sar,
    /// `>>>`
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    NotEq,
    StrictEq,
    StrictNotEq,
    Less,
    LessEq,
    Greater,
    GreaterEq,
    In,
    InstanceOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Copy, Debug)]
pub enum PropertyKey<'a> {
    /// An identifier, a string, or a number in its canonical spelling. It may be an array index.
    Named(Str<'a>),
    Computed(&'a Expr<'a>),
    /// Only in a class.
    Private(Identifier<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Property<'a> {
    /// `key: value`, or a shorthand.
    Value(PropertyKey<'a>, &'a Expr<'a>),
    /// A method, getter or setter, as the function's kind says.
    Method(PropertyKey<'a>, &'a Function<'a>),
    Spread(&'a Expr<'a>),
    /// `__proto__: value`
    Prototype(&'a Expr<'a>),
}

/// What a declaration, parameter or assignment stores to.
///
/// Parameters (also of `catch`) and lexical declarations initialize their identifiers. `var` declarations assign to
/// theirs like any assignment.
#[derive(Clone, Copy, Debug)]
pub enum Pattern<'a> {
    /// An `Identifier`. In an assignment also a `Member`, `Index`, `PrivateMember` or `SuperMember`, or in sloppy code
    /// a `Call` or `Eval`, which is evaluated and then throws a `ReferenceError`.
    Target(&'a Expr<'a>),
    Array(&'a ArrayPattern<'a>),
    Object(&'a ObjectPattern<'a>),
}

/// A pattern with its default value or initializer.
#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    pub target: Pattern<'a>,
    pub value: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayPattern<'a> {
    pub elements: &'a [Option<Element<'a>>],
    pub rest: Option<Pattern<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct ObjectPattern<'a> {
    pub properties: &'a [(PropertyKey<'a>, Element<'a>)],
    pub rest: Option<Pattern<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Empty,
    Debugger,
    /// Also a directive.
    Expression(&'a Expr<'a>),
    Declaration(Declaration<'a>),
    /// Always directly in a [`Body`], [`Block`] or [`Case`]. On entry to that scope the closure is created and
    /// initializes `name`. When the statement is reached, the value of `name` is stored to `var` (Annex B), unless
    /// that is [`Place::Absent`](crate::Place::Absent).
    Function {
        name: Identifier<'a>,
        function: &'a Function<'a>,
        var: Option<RefId>,
    },
    /// Initializes `name`, like `let`.
    Class {
        name: Identifier<'a>,
        class: &'a Class<'a>,
    },
    /// Also a class's static block.
    Block(Block<'a>),
    If {
        test: &'a Expr<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    },
    While {
        test: &'a Expr<'a>,
        body: &'a Stmt<'a>,
    },
    DoWhile {
        body: &'a Stmt<'a>,
        test: &'a Expr<'a>,
    },
    For(&'a For<'a>),
    ForEach(&'a ForEach<'a>),
    /// `discriminant` is evaluated outside `scope`.
    Switch {
        discriminant: &'a Expr<'a>,
        scope: ScopeId,
        cases: &'a [Case<'a>],
    },
    Labeled {
        label: Str<'a>,
        body: &'a Stmt<'a>,
    },
    Break(Option<Str<'a>>),
    Continue(Option<Str<'a>>),
    /// Also the body of an arrow function that has no braces.
    Return(Option<&'a Expr<'a>>),
    Throw(&'a Expr<'a>),
    Try(&'a Try<'a>),
    /// `object` is evaluated outside `scope`, and goes to its [`Scope::object`](crate::Scope::object).
    With {
        object: &'a Expr<'a>,
        scope: ScopeId,
        body: &'a Stmt<'a>,
    },
    /// In a class initializer: defines a field of `this`.
    Field {
        key: FieldKey<'a>,
        value: Option<&'a Expr<'a>>,
    },
    /// First in a class initializer: adds the private name in this binding to `this`, as its brand.
    Brand(BindingId),
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub scope: ScopeId,
    pub statements: &'a [&'a Stmt<'a>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub kind: DeclarationKind,
    pub declarators: &'a [Element<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    /// Around the whole loop, if `init` is lexical. With `let`, each iteration has a copy.
    pub scope: Option<ScopeId>,
    /// A `Declaration` or an `Expression`.
    pub init: Option<&'a Stmt<'a>>,
    pub test: Option<&'a Expr<'a>>,
    pub update: Option<&'a Expr<'a>>,
    pub body: &'a Stmt<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForEachKind {
    In,
    Of,
    AwaitOf,
}

#[derive(Clone, Copy, Debug)]
pub struct ForEach<'a> {
    pub kind: ForEachKind,
    /// If the declaration is lexical: entered once around `subject`, and afresh around each iteration.
    pub scope: Option<ScopeId>,
    pub declaration: Option<DeclarationKind>,
    pub target: Pattern<'a>,
    /// `for (var x = initializer in ...)`: assigned before `subject` is evaluated (Annex B).
    pub initializer: Option<&'a Expr<'a>>,
    pub subject: &'a Expr<'a>,
    pub body: &'a Stmt<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// `None` for `default`.
    pub test: Option<&'a Expr<'a>>,
    pub statements: &'a [&'a Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Try<'a> {
    pub block: Block<'a>,
    pub catch: Option<Catch<'a>>,
    pub finally: Option<Block<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Catch<'a> {
    /// Holds the parameter, and encloses the block's scope.
    pub scope: ScopeId,
    pub parameter: Option<Pattern<'a>>,
    pub block: Block<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Script,
    Eval,
    Module,
    /// Written with `function`.
    Normal,
    Arrow,
    Method,
    Getter,
    Setter,
    BaseConstructor,
    DerivedConstructor,
    /// A class's instance fields, or its static fields and blocks, as one method.
    ClassInitializer,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_strict: bool,
    /// The `name` property, written or inferred, with any `get ` or `set `. `None` if anonymous or after a computed key.
    pub name: Option<Str<'a>>,
    /// The `length` property.
    pub length: u16,
    /// What `toString` returns; for a constructor, the class.
    pub span: Span,
    /// A method, constructor or class initializer that uses `super.x` closes over this scope, whose only slot holds
    /// the home object. Enter it, create the closure, store the object to slot 0, and leave it.
    pub home: Option<ScopeId>,
    pub code: FunctionCode<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum FunctionCode<'a> {
    /// Only preparsed: see [`Scopes::lazy_function`](crate::Scopes::lazy_function).
    Lazy(LazyId),
    /// To be compiled with the function around it, whose `Scopes` it shares.
    Parsed(&'a Body<'a>),
}

/// The parameters and statements of a function. Each optional binding is in `scope`, exists only if it is needed, and
/// must be initialized on entry.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    pub scope: ScopeId,
    /// If the parameters contain expressions: the scope of `statements`, entered after the parameters are initialized.
    pub inner_scope: Option<ScopeId>,
    /// Simple parameters may repeat a name in sloppy code; the last one wins.
    pub parameters: &'a [Element<'a>],
    pub rest: Option<Pattern<'a>>,
    pub has_simple_parameters: bool,
    pub statements: &'a [&'a Stmt<'a>],
    /// Constructors and class initializers always have it. In a derived constructor it starts as a hole.
    pub this: Option<BindingId>,
    pub new_target: Option<BindingId>,
    /// The running closure, for `super()`.
    pub function: Option<BindingId>,
    /// The running closure, under a function expression's own name.
    pub own_name: Option<BindingId>,
    pub arguments: Option<BindingId>,
    /// A script could tell `arguments` from an unmapped object. Every parameter then has a slot.
    pub maps_arguments: bool,
    /// The class has no written constructor. A derived one passes its arguments to `super()`, without iterating.
    pub is_default_constructor: bool,
}

/// Evaluation: enter `scope`; evaluate `heritage`; enter `body_scope`; create `private_names`; create the constructor;
/// define `members`; store the closure of `instance_initializer`; initialize `binding`; call `static_initializer`.
#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    pub scope: ScopeId,
    /// The class's name as its own code sees it.
    pub binding: Option<BindingId>,
    pub heritage: Option<&'a Expr<'a>>,
    pub body_scope: ScopeId,
    /// The bindings that each need a new private name, with its description: private fields, and brands.
    pub private_names: &'a [(BindingId, Str<'a>)],
    /// It has the name and span of the class.
    pub constructor: &'a Function<'a>,
    pub members: &'a [ClassMember<'a>],
    /// The function, and the binding where constructors find it.
    pub instance_initializer: Option<(&'a Function<'a>, BindingId)>,
    pub static_initializer: Option<&'a Function<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum ClassMember<'a> {
    /// A method, getter or setter. A private one is stored to the slot that [`Scopes::private`](crate::Scopes::private)
    /// gives.
    Method { is_static: bool, key: PropertyKey<'a>, function: &'a Function<'a> },
    /// The computed key of a field: converted to a property key, it initializes the binding.
    FieldKey(&'a Expr<'a>, BindingId),
}

#[derive(Clone, Copy, Debug)]
pub enum FieldKey<'a> {
    Named(Str<'a>),
    Computed(BindingId),
    Private(Identifier<'a>),
}

/// The `import` and `export` declarations of a module. Every binding of its scope has a slot.
#[derive(Clone, Copy, Debug)]
pub struct Module<'a> {
    /// One for each declaration that names a module. The `request` of an entry is an index in this.
    pub requests: &'a [ModuleRequest<'a>],
    pub imports: &'a [Import<'a>],
    pub exports: &'a [Export<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct ModuleRequest<'a> {
    pub specifier: Str<'a>,
    pub position: u32,
    pub attributes: &'a [(Str<'a>, Str<'a>)],
}

#[derive(Clone, Copy, Debug)]
pub enum ImportName<'a> {
    Name(Str<'a>),
    Namespace,
}

#[derive(Clone, Copy, Debug)]
pub struct Import<'a> {
    pub request: usize,
    pub name: ImportName<'a>,
    pub binding: BindingId,
}

#[derive(Clone, Copy, Debug)]
pub enum Export<'a> {
    /// The binding may be that of an import.
    Local {
        name: Str<'a>,
        binding: BindingId,
    },
    Indirect {
        name: Str<'a>,
        request: usize,
        import: ImportName<'a>,
    },
    Star {
        request: usize,
    },
}
