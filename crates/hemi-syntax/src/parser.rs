//! A recursive-descent parser that is also the preparser.
//!
//! Invariant: no check and no scope depends on the tree. While `is_building` is false, lists stay empty and each node is
//! a shared placeholder that tells only what may be assigned to or deleted; the grammar is otherwise the same.
//!
//! That is possible because arrow parameters and assignment patterns are not converted from expressions. They are read
//! as expressions until a `=>` or `=` shows what they are, and then read again. The result of the second reading is
//! remembered, so nesting costs a square and not a power, and a budget cuts that short.

mod classes;
mod declarations;
mod errors;
mod expressions;
mod functions;
mod literals;
mod loops;
mod modules;
mod objects;
mod patterns;
mod primary;
mod program;
mod statements;

use crate::ast::{Expr, ExprKind, Identifier, Stmt, StmtKind, Str};
use crate::atoms::{Atom, Key};
use crate::context::Context;
use crate::lexer::{Kind, Lexer, Token, literal};
use crate::saved::Saved;
use crate::scope::{LazySite, Mark, Tracker, Usage};
use crate::{Arena, ParseError, RefId, Span};
use bumpalo::collections::Vec as List;
use foldhash::HashSet;
use hemi_base::{Guard, Halt};
use std::borrow::Cow;

/// The error itself is in [`Parser::error`], so that a result fits in a register.
pub(crate) struct Failure;

type Result<T> = std::result::Result<T, Failure>;
type ExprResult<'a> = Result<&'a Expr<'a>>;
type StmtResult<'a> = Result<&'a Stmt<'a>>;

const NOWHERE: u32 = u32::MAX;
/// How many times over the source may be read again, beyond a fixed allowance.
const REREAD_FACTOR: u64 = 32;
const REREAD_ALLOWANCE: u64 = 1 << 20;

pub(crate) struct Parser<'a, 'g> {
    lexer: Lexer<'a>,
    context: Context,
    is_building: bool,
    arena: &'a Arena,
    guard: &'g Guard,
    /// The tree is measured against the guard's working memory each time that this wraps.
    steps: u8,
    scopes: Tracker,
    /// Owned by the first parse of a source, which fills it.
    saved: Cow<'a, Saved>,
    /// In the parse of a lazy function: the next function to skip, and where it starts.
    next_saved: u32,
    next_saved_start: u32,
    lazy: Vec<LazySite>,
    error: Option<ParseError>,

    /// An error that stands unless the text is read again as a pattern or as parameters.
    unless_pattern: Option<(Token, Option<&'static str>)>,
    /// The offsets of brackets that are known to start a pattern or parameters.
    patterns: HashSet<u32>,
    /// The offsets of literals that are only the start of an expression, as in `[[a].b] = c`.
    operands: HashSet<u32>,
    /// The furthest offset that the parser has gone back from.
    reread_end: u32,
    reread_budget: u64,

    /// What an `Identifier` placeholder stands for, until the next one is read.
    last_identifier: Identifier<'a>,
    /// The last parentheses to be closed, of a group or of arguments.
    last_parentheses: Span,
    /// The last string that strict code would reject.
    last_legacy_string: Option<(Span, literal::LegacyEscape)>,
    /// Of the last function to end.
    last_function_was_strict: bool,
    last_parameters: Span,
    /// A function that starts here is probably called at once.
    eager_at: u32,
    /// Counts the default values and computed keys in patterns.
    pattern_expressions: u32,
    /// Of the current function.
    labels: Vec<statements::Label>,
    /// A module awaits outside its functions.
    has_top_level_await: bool,
    /// For decoding escapes.
    scratch: Vec<u8>,
}

/// A place to go back to.
#[derive(Clone, Copy)]
struct Checkpoint {
    token: Token,
    scopes: Mark,
    functions: u32,
    free_variables: u32,
    lazy: u32,
    next_saved: u32,
    had_error: bool,
}

const fn placeholder(kind: ExprKind<'static>) -> Expr<'static> {
    Expr { kind, span: Span { start: 0, end: 0 } }
}

const NO_NAME: Identifier = Identifier { name: Str(b""), reference: RefId(0) };
const OTHER: &Expr = &placeholder(ExprKind::Null);
const PRIVATE_MEMBER: &Expr = &placeholder(ExprKind::PrivateMember { object: OTHER, name: NO_NAME });
const ANY_STATEMENT: &Stmt = &Stmt { kind: StmtKind::Empty, span: Span { start: 0, end: 0 } };

impl<'a, 'g> Parser<'a, 'g> {
    pub fn new(arena: &'a Arena, bytes: &'a [u8], saved: Cow<'a, Saved>, context: Context, guard: &'g Guard) -> Self {
        Parser {
            lexer: Lexer::new(bytes, !context.contains(Context::MODULE)),
            context,
            is_building: true,
            arena,
            guard,
            steps: 0,
            scopes: Tracker::new(saved.atoms.len()),
            saved,
            next_saved: NOWHERE,
            next_saved_start: NOWHERE,
            lazy: Vec::new(),
            error: None,
            unless_pattern: None,
            patterns: HashSet::default(),
            operands: HashSet::default(),
            reread_end: 0,
            reread_budget: REREAD_FACTOR * bytes.len() as u64 + REREAD_ALLOWANCE,
            last_identifier: NO_NAME,
            last_parentheses: Span::default(),
            last_legacy_string: None,
            last_function_was_strict: false,
            last_parameters: Span::default(),
            eager_at: NOWHERE,
            pattern_expressions: 0,
            labels: Vec::new(),
            has_top_level_await: false,
            scratch: Vec::new(),
        }
    }

    // Tokens.

    #[inline(always)]
    fn token(&self) -> Token {
        self.lexer.token
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        self.lexer.token.kind
    }

    #[inline(always)]
    fn at(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// Where the current token starts.
    #[inline(always)]
    fn start(&self) -> u32 {
        self.lexer.token.start
    }

    /// Where the previous token ends.
    #[inline(always)]
    fn end(&self) -> u32 {
        self.lexer.previous_end
    }

    #[inline(always)]
    fn span_from(&self, start: u32) -> Span {
        Span { start, end: self.end() }
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.lexer.advance();
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind) -> Result<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// After an item of a list: takes the comma, which only `closer` makes optional.
    #[inline(always)]
    fn comma_unless(&mut self, closer: Kind) -> Result<()> {
        self.check_size()?;
        if self.at(closer) { Ok(()) } else { self.expect(Kind::Comma) }
    }

    /// <https://tc39.es/ecma262/#sec-automatic-semicolon-insertion>
    #[inline(always)]
    fn at_statement_end(&self) -> bool {
        self.lexer.token.follows_newline || matches!(self.kind(), Kind::Semicolon | Kind::RightBrace | Kind::End)
    }

    #[inline(always)]
    fn semicolon(&mut self) -> Result<()> {
        if self.eat(Kind::Semicolon) || self.at_statement_end() { Ok(()) } else { Err(self.unexpected()) }
    }

    #[inline(always)]
    fn text(&self, token: Token) -> &'a [u8] {
        &self.lexer.bytes[token.start as usize..token.end as usize]
    }

    /// The name that a word or private name spells.
    #[inline(always)]
    fn name(&self, token: Token) -> Str<'a> {
        if token.is_irregular { self.decoded_name(token) } else { Str(self.text(token)) }
    }

    #[cold]
    fn decoded_name(&self, token: Token) -> Str<'a> {
        Str(self.arena.alloc_slice_copy(&literal::decode_word(self.text(token))))
    }

    /// The atom of a word or private name.
    #[inline(always)]
    fn atom(&mut self, token: Token) -> Atom {
        match token.kind {
            Kind::Arguments => Atom::ARGUMENTS,
            Kind::Eval => Atom::EVAL,
            _ if token.is_irregular => self.intern(self.decoded_name(token)),
            _ => self.intern_source(token.start as usize, token.end as usize),
        }
    }

    #[inline(never)]
    fn intern_source(&mut self, start: usize, end: usize) -> Atom {
        let name = Str(&self.lexer.bytes[start..end]);
        self.saved.atoms.find(Key::with_chunk(name, self.lexer.chunk(start))).unwrap_or_else(|| self.add_atom(name))
    }

    #[cold]
    fn intern(&mut self, name: Str) -> Atom {
        self.saved.atoms.find(Key::new(name)).unwrap_or_else(|| self.add_atom(name))
    }

    #[cold]
    fn add_atom(&mut self, name: Str) -> Atom {
        let atom = self.saved.to_mut().atoms.add(Key::new(name));
        self.scopes.reserve_atoms(atom.index() + 1);
        atom
    }

    #[inline(always)]
    fn reference(&mut self, atom: Atom, position: u32) -> RefId {
        match self.is_building {
            true => self.scopes.reference(atom, position, Usage::ESCAPES),
            false => self.scopes.shared_reference(atom, position),
        }
    }

    #[inline(always)]
    fn is_strict(&self) -> bool {
        self.context.contains(Context::STRICT)
    }

    #[inline(always)]
    fn check_guard(&mut self) -> Result<()> {
        self.check_size()?;
        self.guard.check().map_err(|halt| self.fail_with(halt.into()))
    }

    /// For loops that add to the tree without recursing.
    #[inline(always)]
    fn check_size(&mut self) -> Result<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps == 0 { self.measure_tree() } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn measure_tree(&mut self) -> Result<()> {
        /// What is kept outside the arena for each function.
        const FUNCTION_BYTES: usize = 256;
        let bytes = self.arena.allocated_bytes() + self.saved.functions.len() * FUNCTION_BYTES;
        // Scopes and bytecode take about as much again.
        let fits = if bytes <= self.guard.working_memory() / 2 { Ok(()) } else { Err(Halt::OutOfMemory) };
        self.guard.check().and(fits).map_err(|halt| self.fail_with(halt.into()))
    }

    #[inline(always)]
    fn in_context<T>(&mut self, context: Context, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let result = parse(self);
        self.context = outer;
        result
    }

    // Nodes.

    /// A node from `start` to the previous token. The kind is constant where this is inlined, so the match folds away.
    #[inline(always)]
    fn expr(&self, start: u32, kind: ExprKind<'a>) -> &'a Expr<'a> {
        if self.is_building {
            return self.arena.alloc(Expr { kind, span: self.span_from(start) });
        }
        match kind {
            ExprKind::Identifier(_) => &const { placeholder(ExprKind::Identifier(NO_NAME)) },
            ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::SuperMember { .. } => {
                &const { placeholder(ExprKind::Index { object: OTHER, key: OTHER }) }
            }
            ExprKind::PrivateMember { .. } => PRIVATE_MEMBER,
            ExprKind::Chain(Expr { kind: ExprKind::PrivateMember { .. }, .. }) => {
                &const { placeholder(ExprKind::Chain(PRIVATE_MEMBER)) }
            }
            ExprKind::Call { .. } | ExprKind::Eval { .. } => {
                &const { placeholder(ExprKind::Call { callee: OTHER, arguments: &[] }) }
            }
            ExprKind::Array(_) | ExprKind::Object(_) => &const { placeholder(ExprKind::Array(&[])) },
            _ => OTHER,
        }
    }

    /// Like [`Parser::expr`]. `kind` runs only if a tree is being built.
    #[inline(always)]
    fn stmt(&self, start: u32, kind: impl FnOnce(&'a Arena) -> StmtKind<'a>) -> &'a Stmt<'a> {
        match self.is_building {
            true => self.arena.alloc(Stmt { kind: kind(self.arena), span: self.span_from(start) }),
            false => ANY_STATEMENT,
        }
    }

    #[inline(always)]
    fn list<T>(&self) -> List<'a, T> {
        List::new_in(self.arena)
    }

    #[inline(always)]
    fn push<T>(&self, list: &mut List<'a, T>, item: T) {
        if self.is_building {
            list.push(item);
        }
    }

    /// The identifier that `expr` is, which must be the last expression that was read.
    #[inline(always)]
    fn as_identifier(&self, expr: &Expr) -> Option<Identifier<'a>> {
        matches!(expr.kind, ExprKind::Identifier(_)).then_some(self.last_identifier)
    }

    // Reading twice.

    #[inline]
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            token: self.token(),
            scopes: self.scopes.mark(),
            functions: self.saved.functions.len() as u32,
            free_variables: self.saved.free_variables.len() as u32,
            lazy: self.lazy.len() as u32,
            next_saved: self.next_saved,
            had_error: self.unless_pattern.is_some(),
        }
    }

    /// Goes back to what turned out to be a pattern or parameters, and remembers that under `offset`.
    fn rewind(&mut self, to: Checkpoint, offset: u32) -> Result<()> {
        let Some(budget) = self.reread_budget.checked_sub((self.start() - to.token.start).into()) else {
            return Err(self.fail_with(Halt::StackOverflow.into()));
        };
        self.reread_budget = budget;
        self.reread_end = self.reread_end.max(self.start());
        self.patterns.insert(offset);
        self.lexer.token = to.token;
        self.scopes.rewind(to.scopes);
        self.lazy.truncate(to.lazy as usize);
        if self.is_first_parse() {
            let saved = self.saved.to_mut();
            saved.functions.truncate(to.functions as usize);
            saved.free_variables.truncate(to.free_variables as usize);
        } else {
            self.set_next_saved(to.next_saved);
        }
        self.unless_pattern.take_if(|_| !to.had_error);
        Ok(())
    }

    #[inline]
    fn is_known_pattern(&self, offset: u32) -> bool {
        offset < self.reread_end && self.patterns.contains(&offset)
    }

    /// Otherwise this is the parse of a lazy function, whose text has been checked.
    fn is_first_parse(&self) -> bool {
        self.next_saved == NOWHERE
    }

    fn set_next_saved(&mut self, index: u32) {
        self.next_saved = index;
        self.next_saved_start = self.saved.functions.get(index as usize).map_or(NOWHERE, |function| function.start);
    }
}
