//! The kinds of token, and the recognition of keywords.

use crate::Span;
use crate::ast::{BinaryOp, LogicalOp};

macro_rules! kinds {
    (words { $($word:ident = $text:literal,)* } others { $($(#[$doc:meta])* $other:ident,)* }) => {
        /// The order matters to the `is_` tests.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Kind { Identifier, $($word,)* $($(#[$doc])* $other,)* }

        const WORDS: &[(&str, Kind)] = &[$(($text, Kind::$word),)*];
    };
}

kinds! {
    words {
        // Always names.
        Async = "async", Get = "get", Set = "set", Of = "of", Using = "using",
        // Names that strict code cannot bind.
        Arguments = "arguments", Eval = "eval",
        // Names in some contexts.
        Await = "await", Yield = "yield", Let = "let", Static = "static", Implements = "implements",
        Interface = "interface", Package = "package", Private = "private", Protected = "protected", Public = "public",
        // Reserved.
        Break = "break", Case = "case", Catch = "catch", Class = "class", Const = "const", Continue = "continue",
        Debugger = "debugger", Default = "default", Do = "do", Else = "else", Enum = "enum", Export = "export",
        Extends = "extends", False = "false", Finally = "finally", For = "for", Function = "function", If = "if",
        Import = "import", New = "new", Null = "null", Return = "return", Super = "super", Switch = "switch",
        This = "this", Throw = "throw", True = "true", Try = "try", Var = "var", While = "while", With = "with",
        In = "in", InstanceOf = "instanceof", Delete = "delete", TypeOf = "typeof", Void = "void",
    }
    others {
        /// A reserved word with an escape in it, which can only name a property.
        EscapedKeyword,
        Bang, Tilde, Increment, Decrement, Plus, Minus,
        Star, Slash, Percent, StarStar, Shl, Sar, Shr, Amp, Pipe, Caret, AndAnd, OrOr, Coalesce,
        Eq, NotEq, StrictEq, StrictNotEq, Less, LessEq, Greater, GreaterEq,
        Arrow, Assign, PlusAssign, MinusAssign, StarAssign, SlashAssign, PercentAssign, StarStarAssign, ShlAssign,
        SarAssign, ShrAssign, AmpAssign, PipeAssign, CaretAssign, AndAssign, OrAssign, CoalesceAssign,
        Dot, LeftBracket, LeftParen, QuestionDot, Backtick,
        RightParen, RightBracket, LeftBrace, RightBrace, Semicolon, Comma, Colon, Question, Ellipsis,
        Number, BigInt, String, PrivateName, End,
        /// Text that is no token. The lexer has the reason.
        Invalid,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Binary(BinaryOp),
    Logical(LogicalOp),
}

impl Kind {
    /// An identifier in at least some contexts.
    #[inline(always)]
    pub fn is_identifier(self) -> bool {
        self <= Kind::Public
    }

    #[inline(always)]
    pub fn is_unrestricted_identifier(self) -> bool {
        self <= Kind::Using
    }

    pub fn is_reserved_in_strict_code(self) -> bool {
        (Kind::Yield..=Kind::Public).contains(&self)
    }

    /// <https://tc39.es/ecma262/#prod-IdentifierName>
    #[inline(always)]
    pub fn is_word(self) -> bool {
        self <= Kind::EscapedKeyword
    }

    #[inline(always)]
    pub fn is_prefix_operator(self) -> bool {
        (Kind::Delete..=Kind::Minus).contains(&self)
    }

    #[inline(always)]
    pub fn is_arrow_or_assignment(self) -> bool {
        (Kind::Arrow..=Kind::CoalesceAssign).contains(&self)
    }

    /// Continues a member or call expression.
    #[inline(always)]
    pub fn is_suffix(self) -> bool {
        (Kind::Dot..=Kind::Backtick).contains(&self)
    }

    /// How tightly a binary operator binds; 0 for any other token.
    #[inline(always)]
    pub const fn precedence(self) -> u8 {
        match self {
            Kind::Coalesce => 1,
            Kind::OrOr => 2,
            Kind::AndAnd => 3,
            Kind::Pipe => 4,
            Kind::Caret => 5,
            Kind::Amp => 6,
            Kind::Eq | Kind::NotEq | Kind::StrictEq | Kind::StrictNotEq => 7,
            Kind::Less | Kind::LessEq | Kind::Greater | Kind::GreaterEq | Kind::In | Kind::InstanceOf => 8,
            Kind::Shl | Kind::Sar | Kind::Shr => 9,
            Kind::Plus | Kind::Minus => 10,
            Kind::Star | Kind::Slash | Kind::Percent => 11,
            Kind::StarStar => 12,
            _ => 0,
        }
    }

    /// What a binary operator or a compound assignment computes.
    #[inline]
    pub fn operator(self) -> Option<Operator> {
        Some(Operator::Binary(match self {
            Kind::AndAnd | Kind::AndAssign => return Some(Operator::Logical(LogicalOp::And)),
            Kind::OrOr | Kind::OrAssign => return Some(Operator::Logical(LogicalOp::Or)),
            Kind::Coalesce | Kind::CoalesceAssign => return Some(Operator::Logical(LogicalOp::Coalesce)),
            Kind::Plus | Kind::PlusAssign => BinaryOp::Add,
            Kind::Minus | Kind::MinusAssign => BinaryOp::Sub,
            Kind::Star | Kind::StarAssign => BinaryOp::Mul,
            Kind::Slash | Kind::SlashAssign => BinaryOp::Div,
            Kind::Percent | Kind::PercentAssign => BinaryOp::Mod,
            Kind::StarStar | Kind::StarStarAssign => BinaryOp::Exp,
            Kind::Shl | Kind::ShlAssign => BinaryOp::Shl,
            Kind::Sar | Kind::SarAssign => BinaryOp::Sar,
            Kind::Shr | Kind::ShrAssign => BinaryOp::Shr,
            Kind::Amp | Kind::AmpAssign => BinaryOp::BitAnd,
            Kind::Pipe | Kind::PipeAssign => BinaryOp::BitOr,
            Kind::Caret | Kind::CaretAssign => BinaryOp::BitXor,
            Kind::Eq => BinaryOp::Eq,
            Kind::NotEq => BinaryOp::NotEq,
            Kind::StrictEq => BinaryOp::StrictEq,
            Kind::StrictNotEq => BinaryOp::StrictNotEq,
            Kind::Less => BinaryOp::Less,
            Kind::LessEq => BinaryOp::LessEq,
            Kind::Greater => BinaryOp::Greater,
            Kind::GreaterEq => BinaryOp::GreaterEq,
            Kind::In => BinaryOp::In,
            Kind::InstanceOf => BinaryOp::InstanceOf,
            _ => return None,
        }))
    }

    /// The kind of a word whose escapes have been decoded.
    pub fn of_word(word: &[u8]) -> Kind {
        Kind::of_word_with_head(word, head(word))
    }

    /// `head` is the first eight bytes of `word`, padded with zeros.
    #[inline(always)]
    pub fn of_word_with_head(word: &[u8], head: u64) -> Kind {
        let entry = &KEYWORDS.entries[bucket(head, KEYWORDS.multiplier)];
        let is_match = (entry.head == head) & (usize::from(entry.len) == word.len());
        if is_match & (word.len() > 8) {
            std::hint::cold_path();
            return if WORDS[entry.kind as usize - 1].0.as_bytes() == word { entry.kind } else { Kind::Identifier };
        }
        std::hint::select_unpredictable(is_match, entry.kind, Kind::Identifier)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub follows_newline: bool,
    /// A word or string has an escape; a number has a leading zero.
    pub is_irregular: bool,
    pub start: u32,
    pub end: u32,
}

impl Token {
    #[inline(always)]
    pub fn span(&self) -> Span {
        Span { start: self.start, end: self.end }
    }

    /// Whether this is a contextual keyword, which it is not if it has an escape.
    #[inline(always)]
    pub fn is_keyword(&self, kind: Kind) -> bool {
        self.kind == kind && !self.is_irregular
    }
}

#[derive(Clone, Copy)]
struct Keyword {
    head: u64,
    len: u8,
    kind: Kind,
}

/// A perfect hash table on the first eight bytes.
struct Keywords {
    multiplier: u64,
    entries: [Keyword; 256],
}

static KEYWORDS: Keywords = {
    let mut multiplier: u64 = 1;
    'search: loop {
        multiplier = multiplier.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(2);
        let mut entries = [Keyword { head: 0, len: 0, kind: Kind::Identifier }; 256];
        let mut index = 0;
        while index < WORDS.len() {
            let (text, kind) = WORDS[index];
            let head = head(text.as_bytes());
            let entry = &mut entries[bucket(head, multiplier)];
            if entry.len != 0 {
                continue 'search;
            }
            *entry = Keyword { head, len: text.len() as u8, kind };
            index += 1;
        }
        break Keywords { multiplier, entries };
    }
};

#[inline(always)]
const fn bucket(head: u64, multiplier: u64) -> usize {
    (head.wrapping_mul(multiplier) >> 56) as usize
}

const fn head(word: &[u8]) -> u64 {
    let (mut head, mut index) = (0, 0);
    while index < 8 && index < word.len() {
        head |= (word[index] as u64) << (8 * index);
        index += 1;
    }
    head
}
