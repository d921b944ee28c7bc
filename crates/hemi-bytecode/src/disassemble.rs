//! Prints bytecode.

use crate::{Code, Constant, Function, Insn};
use hemi_base::TextBuf;
use hemi_base::number::NumberBuffer;
use std::fmt::{self, Display, Formatter};

pub(crate) struct Listing<'a>(pub(crate) &'a Function, pub(crate) &'a Code);

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let &Listing(function, code) = self;
        writeln!(f, "{function}: {} parameters, {} registers", code.parameter_count, code.register_count)?;
        for (offset, insn) in code.instructions() {
            write!(f, "{offset:5}  ")?;
            // Jump distances and constant numbers mean little to a reader, so each gives way to what it refers to.
            let text = insn.to_string();
            let (mnemonic, operands) = text.split_once(' ').unwrap_or((&text, ""));
            let mut operands: Vec<String> = operands.split_terminator(", ").map(|it| operand(code, it)).collect();
            if let (Some(label), Some(last)) = (insn.label(), operands.last_mut()) {
                *last = format!("@{}", offset.wrapping_add_signed(label.0));
            }
            if let Insn::Switch(switch) = insn {
                let table = &code.jump_tables[switch.table as usize];
                let cases = table.targets.iter().zip(i64::from(table.low)..);
                operands = cases.map(|(target, case)| format!("{case}: @{target}")).collect();
            }
            writeln!(f, "{}", format!("{mnemonic} {}", operands.join(", ")).trim_end())?;
        }
        code.handlers.iter().try_for_each(|it| writeln!(f, "  try @{}..@{} catch @{}", it.start, it.end, it.target))
    }
}

fn operand(code: &Code, text: &str) -> String {
    let constant = text.strip_prefix('#').and_then(|index| code.constants.get(index.parse::<usize>().ok()?));
    constant.map_or_else(|| text.to_owned(), Constant::to_string)
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = if self.name.is_empty() { "(anonymous)".to_owned() } else { self.name.as_text().to_string() };
        write!(f, "{:?} {name}", self.kind)
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let quote = |text: &TextBuf| format!("{:?}", text.as_text().to_string());
        let join = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
        match self {
            Constant::Number(number) if *number == 0.0 && number.is_sign_negative() => f.write_str("-0"),
            Constant::Number(number) => f.write_str(NumberBuffer::default().format(*number)),
            Constant::String(text) => f.write_str(&quote(text)),
            Constant::BigInt(digits) => write!(f, "{digits}n"),
            Constant::Import(name) => write!(f, "<import {name}>"),
            Constant::Function(function) => write!(f, "<{function}>"),
            Constant::RegExp { pattern, flags } => write!(f, "/{}/{}", pattern.as_text(), flags.as_text()),
            Constant::Template(parts) => write!(f, "<template {}>", join(&mut parts.iter().map(|(_, raw)| quote(raw)))),
            Constant::Keys(keys) => write!(f, "{{{}}}", join(&mut keys.iter().map(quote))),
            Constant::Array(items) => write!(f, "[{}]", join(&mut items.iter().map(Constant::to_string))),
            Constant::EvalScope(_) => f.write_str("<eval scope>"),
            Constant::Globals(_) => f.write_str("<globals>"),
        }
    }
}
