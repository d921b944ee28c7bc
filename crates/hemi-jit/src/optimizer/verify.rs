//! Checks the graph's invariants. Debug builds run it on every function.

use super::dominators::Dominators;
use super::ir::{BlockId, Graph, NodeId, Op, Scalar, Test};
use super::types::Repr;

/// What each input must be. `Word` stands for anything that is held in the low half of a general register.
fn input_reprs(op: Op) -> &'static [Repr] {
    use Repr::{Float64, Int32, Tagged, Word};
    match op {
        Op::Guard(test, _) | Op::Branch(test, _) => match test {
            Test::Float(_) => &[Float64, Float64],
            Test::Int(_) | Test::AnyBits(_) | Test::Among(_) => &[Word, Word],
            _ => &[Tagged, Tagged],
        },
        Op::Float(_)
        | Op::FloatAbs
        | Op::FloatRemainder
        | Op::Round(_)
        | Op::BoxFloat { .. }
        | Op::Purify
        | Op::ExactInt
        | Op::Truncate => &[Float64, Float64],
        Op::Checked(_)
        | Op::Remainder
        | Op::LeadingZeros
        | Op::SwapBytes
        | Op::Pick(_)
        | Op::BoxInt
        | Op::BoxUint
        | Op::IntToFloat
        | Op::UintToFloat
        | Op::Switch
        | Op::Character => &[Int32, Int32],
        Op::StoreScalar(Scalar::Float(_)) => &[Word, Int32, Float64],
        Op::LoadScalar(_) | Op::StoreScalar(_) | Op::CodeUnit => &[Word, Int32, Int32],
        Op::LoadElement | Op::StoreElement { .. } => &[Word, Int32, Tagged],
        Op::Store { field, .. } if field.width == hemi_asm::Width::W64 => &[Word, Tagged],
        Op::NoteContents => &[Word, Tagged],
        Op::Store { .. } | Op::Load(_) | Op::Int(_) | Op::Shift(_) | Op::Displace | Op::GrowIfFull(_) => {
            &[Word, Word, Word]
        }
        _ => &[Tagged, Tagged, Tagged],
    }
}

fn fits(found: Repr, wanted: Repr) -> bool {
    match wanted {
        Repr::Word => !matches!(found, Repr::Float64 | Repr::None),
        Repr::Tagged => matches!(found, Repr::Tagged | Repr::Word),
        _ => found == wanted,
    }
}

pub fn verify(graph: &Graph) -> Result<(), String> {
    let (mut dominators, mut is_defined) = (Dominators::default(), vec![false; graph.nodes.len()]);
    let ensure = |holds: bool, block: BlockId, fault: &dyn Fn() -> String| {
        holds.then_some(()).ok_or_else(|| format!("b{}: {}", block.0, fault()))
    };
    for id in graph.block_ids() {
        let block = &graph[id];
        dominators.push(block.predecessors.iter().copied().filter(|&from| from < id));
        ensure(block.end.is_some(), id, &|| "no end".into())?;
        block.parameters.iter().for_each(|parameter| is_defined[parameter.index()] = true);
        for node in graph.nodes_of(id) {
            let op = graph[node].op;
            let is_available = |value: NodeId| {
                matches!(graph[value].op, Op::Constant(_) | Op::Parameter(_))
                    || (is_defined[value.index()] && dominators.dominates(graph[value].block, id))
            };
            let arguments = block.arguments.iter().filter(|_| op == Op::Jump);
            for value in graph[node].inputs().chain(graph.exit_inputs(node).iter().chain(arguments).copied()) {
                ensure(is_available(value), id, &|| {
                    format!("{op:?} uses {:?}, which does not dominate it", graph[value].op)
                })?;
            }
            for (value, &wanted) in graph[node].inputs().zip(input_reprs(op)) {
                ensure(fits(graph[value].repr, wanted), id, &|| {
                    format!("{op:?} wants {wanted:?}, not {:?}", graph[value])
                })?;
            }
            is_defined[node.index()] = true;
        }
        for &successor in &block.successors {
            let target = &graph[successor];
            let is_matched =
                |(&argument, &parameter): (&NodeId, &NodeId)| fits(graph[argument].repr, graph[parameter].repr);
            let are_matched = block.arguments.len() == target.parameters.len()
                && block.arguments.iter().zip(&target.parameters).all(is_matched);
            ensure(are_matched, id, &|| "arguments do not match parameters".into())?;
            ensure(block.successors.len() == 1 || target.predecessors.len() == 1, id, &|| {
                "a branch enters a merge".into()
            })?;
            ensure(successor > id || dominators.dominates(successor, id), id, &|| "a loop has two entries".into())?;
        }
    }
    Ok(())
}
