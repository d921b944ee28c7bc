//! The graph as text. Values are numbered in order and offsets in the cage are hidden, so a listing is the same in
//! every run.

use super::ir::{Graph, NodeId, Op, Test};
use super::types::{Repr, Type};
use hashbrown::HashMap;
use hemi_vm::Value;
use std::fmt::{self, Write};

/// No constant below this is a cell in the heap.
const FIRST_HIDDEN: u64 = 1 << 24;

pub struct Listing<'a>(pub &'a Graph);

#[derive(Default)]
pub struct Names {
    values: HashMap<NodeId, usize>,
    hidden: HashMap<u64, usize>,
}

fn type_name(ty: Type) -> String {
    ty.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join("|")
}

impl Names {
    fn hide(&mut self, bits: u64) -> String {
        let next = self.hidden.len();
        if bits < FIRST_HIDDEN { bits.to_string() } else { format!("#{}", self.hidden.entry(bits).or_insert(next)) }
    }

    pub fn value(&mut self, graph: &Graph, node: NodeId) -> String {
        let next = self.values.len();
        match (graph[node].op, graph[node].repr) {
            (Op::Constant(bits), Repr::Int32) => (bits as i32).to_string(),
            (Op::Constant(bits), Repr::Float64) => format!("{:?}", f64::from_bits(bits)),
            (Op::Constant(bits), Repr::Word) => self.hide(bits),
            (Op::Constant(bits), _) => match Value::from_bits(bits) {
                Value::EXCEPTION => "exception".to_owned(),
                number if number.is_number() => format!("boxed({})", number.as_number().unwrap_or(f64::NAN)),
                _ if graph[node].ty.is(Type::CONSTANTS) => type_name(graph[node].ty),
                _ => format!("{}{}", type_name(graph[node].ty), self.hide(bits)),
            },
            (Op::Parameter(slot), _) => hemi_bytecode::Reg(slot).to_string(),
            _ => format!("v{}", self.values.entry(node).or_insert(next)),
        }
    }

    fn list(&mut self, graph: &Graph, nodes: impl Iterator<Item = NodeId>) -> String {
        nodes.map(|node| self.value(graph, node)).collect::<Vec<_>>().join(", ")
    }

    fn test(&mut self, test: Test, when: bool) -> String {
        let name = match test {
            Test::Int(cond) => return format!("{:?}", cond.when(when)),
            Test::Is(ty) => type_name(ty),
            Test::Among(words) => {
                let words: Vec<_> =
                    words.into_iter().filter(|&word| word != 0).map(|word| self.hide(word.into())).collect();
                format!("Among({})", words.join(", "))
            }
            _ => format!("{test:?}"),
        };
        if when { name } else { format!("not {name}") }
    }

    pub fn node(&mut self, graph: &Graph, id: NodeId) -> String {
        let (node, block) = (&graph[id], &graph[graph[id].block]);
        let mut line = if node.repr == Repr::None {
            String::new()
        } else {
            format!("{}: {:?} = ", self.value(graph, id), node.repr)
        };
        line += &match node.op {
            Op::Load(field) => format!("Load +{}", field.offset),
            Op::Store { field, has_barrier } => {
                format!("Store{} +{}", if has_barrier { "WithBarrier" } else { "" }, field.offset)
            }
            Op::StoreElement { has_barrier } => format!("StoreElement{}", if has_barrier { "WithBarrier" } else { "" }),
            Op::BoxFloat { .. } => "BoxFloat".to_owned(),
            Op::Guard(test, when) => format!("Guard {}", self.test(test, when)),
            Op::Branch(test, when) => format!("Branch {}", self.test(test, when)),
            Op::Call { entry, .. } => if entry.is_some() { "CallKnown" } else { "Call" }.to_owned(),
            Op::CallSpread { .. } => "CallSpread".to_owned(),
            Op::Stub { opcode, .. } => format!("Stub {opcode:?}"),
            op => format!("{op:?}"),
        };
        let arguments = block.arguments.iter().copied().filter(|_| node.op == Op::Jump);
        line = format!("{line} {}", self.list(graph, node.inputs().chain(arguments))).trim_end().to_owned();
        block
            .successors
            .iter()
            .filter(|_| node.op.ends_block())
            .for_each(|successor| _ = write!(line, " -> b{}", successor.0));
        node.exit.inspect(|(_, reason)| _ = write!(line, " [{reason:?}]"));
        line
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (graph, mut names) = (self.0, Names::default());
        for block in graph.block_ids() {
            let parameters: Vec<_> = graph[block]
                .parameters
                .iter()
                .map(|&it| format!("{}: {:?}", names.value(graph, it), graph[it].repr))
                .collect();
            writeln!(f, "b{}({}):", block.0, parameters.join(", "))?;
            graph.nodes_of(block).try_for_each(|node| writeln!(f, "  {}", names.node(graph, node)))?;
        }
        Ok(())
    }
}
