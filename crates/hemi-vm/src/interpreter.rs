//! The interpreter: one loop whose state stays in registers, with everything else out of line in `execute`.
//!
//! A call of an interpreted function, and its return, stay inside the loop. So the native stack grows only when
//! JavaScript calls native or compiled code.

use crate::arithmetic::Operator;
use crate::call::Call;
use crate::dispatch::{CALL_COST, EntryRef, LOOP_COST, Mode};
use crate::execute::slow;
use crate::observation::{Keys, Seen};
use crate::scope::Scope;
use crate::stack::{Frame, Position};
use crate::{Coroutine, JsResult, ResumeMode, Throw, Value, Vm, ic};
use hemi_bytecode::{Collect, Op, Opcode, Reg, op};

/// Runs the call of an interpreted function to its end.
#[inline]
pub(crate) fn run(vm: &mut Vm, call: Call, entry: EntryRef) -> JsResult<Value> {
    // SAFETY: the generator's code is well formed (see `hemi_bytecode`): `pc` always points at an instruction of the
    // frame's function, and each arm reads the operands of the opcode that it matched.
    unsafe { interpret(vm, call, entry, None) }
}

/// Runs the rest of a frame from the instruction at `offset`: with this accumulator, or as if it had just thrown.
pub(crate) fn resume(vm: &mut Vm, frame: Frame, offset: u32, acc: JsResult<Value>) -> JsResult<Value> {
    let call = Call { frame, argc: 0, new_target: acc.unwrap_or(Value::EXCEPTION) };
    // SAFETY: as for `run`. Optimized code exits only at instructions of the frame's function.
    unsafe { interpret(vm, call, vm.entry_of(frame.callee()), Some(offset)) }
}

#[inline(never)]
#[allow(unsafe_op_in_unsafe_fn, reason = "one argument, in `run`, covers every read of the instruction stream")]
unsafe fn interpret(vm: &mut Vm, mut call: Call, mut entry: EntryRef, mut resumed: Option<u32>) -> JsResult<Value> {
    let first_frame = call.frame;
    let (mut frame, mut acc, mut pc, mut feedback);
    /// Where control goes when it leaves the dispatch loop.
    enum Exit {
        /// `call` is a call for `entry`.
        Call,
        /// The current frame returns `acc`.
        Return,
        /// The instruction at `pc` threw.
        Throw,
        /// The current frame is left by an exception.
        Unwind,
    }

    macro_rules! offset {
        () => {
            pc.offset_from(entry.with(|entry| entry.target)) as u32
        };
    }

    'enter: loop {
        // Enters the interpreted function of `call`.
        (frame, acc) = (call.frame, call.new_target);
        (pc, feedback) = entry.with(|entry| (entry.target, entry.feedback));
        let (parameters, collect) = entry.with(|entry| (entry.parameter_count, entry.collect));
        let has_room = frame.plus_bytes(entry.frame_size()) <= vm.stack.limit && vm.guard.check().is_ok();
        let mut exit = None;
        if let Some(offset) = resumed.take() {
            pc = pc.add(offset as usize);
            exit = (acc == Value::EXCEPTION).then_some(Exit::Throw);
        } else if collect == Collect::Nothing && has_room {
            vm.init_frame(frame, call.argc, parameters.into());
        } else if vm.enter_function(frame, call.argc, entry).is_err() {
            exit = Some(Exit::Unwind);
        }
        if spend(entry, CALL_COST) {
            vm.tier_up(entry);
        }

        loop {
            let mut leaving = match exit.take() {
                Some(exit) => exit,
                None => 'dispatch: loop {
                    /// Binds the operands, runs the body, and steps to the next instruction.
                    macro_rules! step {
                        ($name:ident { $($field:ident),* } => $body:expr) => {{
                            let op::$name { $($field,)* .. } = op::$name::read(pc);
                            $body;
                            pc = pc.add(op::$name::SIZE);
                        }};
                    }
                    macro_rules! observation {
                        () => {
                            feedback.observation(vm, offset!())
                        };
                    }
                    /// The operator's result, if that is quickly had.
                    macro_rules! operate {
                        ($operator:ident, $a:expr, $b:expr) => {{
                            let (a, b) = ($a, $b);
                            Operator::$operator.on_int_values(a, b).or_else(|| {
                                let result = Operator::$operator.on_cheap_numbers(a, b)?;
                                observation!().note_operands(vm, a, b);
                                Some(observation!().note_result(vm, result))
                            })
                        }};
                    }
                    /// The instruction's full meaning.
                    macro_rules! execute {
                        ($name:ident) => {
                            match slow::<op::$name>(vm, frame, offset!(), acc, feedback) {
                                Value::EXCEPTION => break 'dispatch Exit::Throw,
                                value => value,
                            }
                        };
                    }
                    /// `acc` = the fast path's result if it has one, else the full meaning's.
                    macro_rules! load {
                        ($name:ident) => {
                            step!($name {} => acc = execute!($name))
                        };
                        ($name:ident $fields:tt => $fast:expr) => {
                            step!($name $fields => acc = match $fast { Some(value) => value, None => execute!($name) })
                        };
                    }
                    /// Runs the full meaning unless the fast path says that it did the job.
                    macro_rules! store {
                        ($name:ident $fields:tt => $fast:expr) => {
                            step!($name $fields => if !$fast { acc = execute!($name) })
                        };
                    }
                    macro_rules! branch {
                        ($name:ident { $($field:ident),* } => $test:expr) => {{
                            let op::$name { $($field,)* when, target } = op::$name::read(pc);
                            if $test == when {
                                pc = jump(pc, target.0);
                            } else {
                                pc = pc.add(op::$name::SIZE);
                            }
                        }};
                    }
                    macro_rules! compare {
                        ($name:ident, $operator:tt) => {
                            branch!($name { lhs } => match (frame.get(lhs), acc) {
                                (a, b) if a.is_int() && b.is_int() => (a.payload() as i32) $operator (b.payload() as i32),
                                (a, b) => match (a.as_number(), b.as_number()) {
                                    (Some(x), Some(y)) => {
                                        observation!().note_operands(vm, a, b);
                                        x $operator y
                                    }
                                    _ => execute!($name) == Value::TRUE,
                                },
                            })
                        };
                    }
                    macro_rules! binary {
                        ($name:ident) => {
                            load!($name { lhs } => operate!($name, frame.get(lhs), acc))
                        };
                        ($name:ident, $operator:ident) => {
                            load!($name { rhs } => operate!($operator, acc, Value::int(rhs)))
                        };
                    }
                    macro_rules! update {
                        ($name:ident, $by:expr) => {
                            step!($name { variable } => {
                                acc = match operate!(Add, frame.get(variable), Value::int($by)) {
                                    Some(value) => value,
                                    None => execute!($name),
                                };
                                frame.set(variable, acc);
                            })
                        };
                    }
                    /// `acc` = the next item, or `undefined` and a jump if the full meaning gives the hole.
                    macro_rules! next_item {
                        ($name:ident, $item:expr) => {{
                            let item: Value = $item;
                            acc = item.or_undefined();
                            pc = if item.is_hole() {
                                jump(pc, op::$name::read(pc).done.0)
                            } else {
                                pc.add(op::$name::SIZE)
                            };
                        }};
                    }
                    macro_rules! call {
                        ($window:expr, $argc:expr, $new_target:expr) => {{
                            call = Call { frame: frame.window($window), argc: $argc, new_target: $new_target };
                            call.frame.link_to(frame, Position::at(offset!()));
                            observation!().note_callee(vm, call.frame.callee());
                            break 'dispatch Exit::Call;
                        }};
                    }
                    macro_rules! plain_call {
                        ($name:ident, |$window:ident| $prepare:expr) => {{
                            let op::$name { window: $window, argc } = op::$name::read(pc);
                            frame.set($window.plus(Reg::THIS.0 + argc), acc);
                            let () = $prepare;
                            if !frame.get($window.plus(Reg::CALLEE.0)).is_callable(vm) {
                                execute!($name);
                            }
                            call!($window, argc.into(), Value::UNDEFINED)
                        }};
                    }
                    macro_rules! spread_call {
                        ($name:ident) => {{
                            let (window, argc) = (op::$name::read(pc).window, execute!($name).payload());
                            call!(window, argc, frame.get(window.plus(Reg::SCOPE.0)))
                        }};
                    }
                    let scope = |vm: &Vm, depth| Scope::of(frame.get(Reg::SCOPE)).ancestor(vm, depth);

                    match pc.cast::<Opcode>().read() {
                        Opcode::LdaUndefined => step!(LdaUndefined {} => acc = Value::UNDEFINED),
                        Opcode::LdaNull => step!(LdaNull {} => acc = Value::NULL),
                        Opcode::LdaTrue => step!(LdaTrue {} => acc = Value::TRUE),
                        Opcode::LdaFalse => step!(LdaFalse {} => acc = Value::FALSE),
                        Opcode::LdaHole => step!(LdaHole {} => acc = Value::HOLE),
                        Opcode::LdaSmi => step!(LdaSmi { value } => acc = Value::int(value)),
                        Opcode::LdaConstant => step!(LdaConstant { constant } => acc = feedback.constant(vm, constant)),
                        Opcode::Ldar => step!(Ldar { from } => acc = frame.get(from)),
                        Opcode::Star => step!(Star { to } => frame.set(to, acc)),
                        Opcode::Mov => step!(Mov { from, to } => frame.set(to, frame.get(from))),
                        Opcode::MovUndefined => step!(MovUndefined { to } => frame.set(to, Value::UNDEFINED)),
                        Opcode::MovSmi => step!(MovSmi { value, to } => frame.set(to, Value::int(value))),
                        Opcode::MovConstant => {
                            step!(MovConstant { constant, to } => frame.set(to, feedback.constant(vm, constant)))
                        }

                        Opcode::PushScope => load!(PushScope),
                        Opcode::PopScope => step!(PopScope {} => frame.set(Reg::SCOPE, scope(vm, 1).into())),
                        Opcode::CloneScope => load!(CloneScope),
                        Opcode::LdaScope => step!(LdaScope { depth, slot } => acc = scope(vm, depth).get(vm, slot)),
                        Opcode::LdaScopeChecked => {
                            load!(LdaScopeChecked { depth, slot } => scope(vm, depth).get(vm, slot).unless_hole())
                        }
                        Opcode::MovScope => {
                            step!(MovScope { depth, slot, to } => frame.set(to, scope(vm, depth).get(vm, slot)))
                        }
                        Opcode::StaScope => store!(StaScope { depth, slot } => {
                            let scope = scope(vm, depth);
                            let is_known = scope.get(vm, slot).is_unset() || observation!().seen(vm).contains(Seen::UNUSUAL);
                            is_known.then(|| scope.set_unwatched(vm, slot, acc)).is_some()
                        }),
                        Opcode::ThrowIfHole => store!(ThrowIfHole {} => !acc.is_hole()),
                        Opcode::LdaGlobal => {
                            load!(LdaGlobal { site } => feedback.site(site).global_cell(vm).map(|cell| cell.value(vm)))
                        }
                        Opcode::StaGlobal => store!(StaGlobal { site } => {
                            feedback.site(site).global_cell(vm).inspect(|cell| cell.set_value(vm, acc)).is_some()
                        }),
                        Opcode::CoerceThis => store!(CoerceThis {} => frame.get(Reg::THIS).is_object()),

                        Opcode::GetNamed => {
                            load!(GetNamed { object, site } => ic::quick_get(vm, frame.get(object), feedback.site(site)))
                        }
                        Opcode::GetNamedOfAcc => {
                            load!(GetNamedOfAcc { site } => ic::quick_get(vm, acc, feedback.site(site)))
                        }
                        Opcode::GetMethod => step!(GetMethod { window, site } => {
                            let method = match ic::quick_get(vm, acc, feedback.site(site)) {
                                Some(method) => method,
                                None => execute!(GetMethod),
                            };
                            frame.set(window.plus(Reg::CALLEE.0), method);
                            frame.set(window.plus(Reg::THIS.0), acc);
                        }),
                        Opcode::SetNamed => store!(SetNamed { object, site } => {
                            ic::quick_set(vm, frame.get(object), feedback.site(site), acc, false)
                        }),
                        Opcode::DefineNamed => store!(DefineNamed { object, site } => {
                            ic::quick_set(vm, frame.get(object), feedback.site(site), acc, true)
                        }),
                        Opcode::GetKeyed => load!(GetKeyed { object } => {
                            let found = frame.get(object).as_object().zip(acc.as_int());
                            let element = found.and_then(|(object, index)| object.elements(vm).get(vm, index as u32).unless_hole());
                            element.inspect(|_| observation!().note_keys(vm, Keys::DENSE))
                        }),
                        Opcode::SetKeyed => store!(SetKeyed { object, key } => {
                            let found = frame.get(object).as_object().zip(frame.get(key).as_int());
                            let replaced = found.filter(|&(object, index)| object.elements(vm).try_replace(vm, index as u32, acc));
                            replaced.inspect(|_| observation!().note_keys(vm, Keys::DENSE)).is_some()
                        }),
                        Opcode::DefineKeyed => load!(DefineKeyed),
                        Opcode::In => load!(In),
                        Opcode::InstanceOf => load!(InstanceOf),
                        Opcode::GetSuperConstructor => load!(GetSuperConstructor),

                        Opcode::Add => binary!(Add),
                        Opcode::Sub => binary!(Sub),
                        Opcode::Mul => binary!(Mul),
                        Opcode::Div => binary!(Div),
                        Opcode::Mod => binary!(Mod),
                        Opcode::Pow => load!(Pow),
                        Opcode::BitAnd => binary!(BitAnd),
                        Opcode::BitOr => binary!(BitOr),
                        Opcode::BitXor => binary!(BitXor),
                        Opcode::Shl => binary!(Shl),
                        Opcode::Sar => binary!(Sar),
                        Opcode::Shr => binary!(Shr),
                        Opcode::AddSmi => binary!(AddSmi, Add),
                        Opcode::SubSmi => binary!(SubSmi, Sub),
                        Opcode::MulSmi => binary!(MulSmi, Mul),
                        Opcode::BitAndSmi => binary!(BitAndSmi, BitAnd),
                        Opcode::BitOrSmi => binary!(BitOrSmi, BitOr),
                        Opcode::BitXorSmi => binary!(BitXorSmi, BitXor),
                        Opcode::ShlSmi => binary!(ShlSmi, Shl),
                        Opcode::SarSmi => binary!(SarSmi, Sar),
                        Opcode::ShrSmi => binary!(ShrSmi, Shr),
                        Opcode::Inc => load!(Inc {} => operate!(Add, acc, Value::int(1))),
                        Opcode::Dec => load!(Dec {} => operate!(Add, acc, Value::int(-1))),
                        Opcode::Negate => load!(Negate {} => operate!(Mul, acc, Value::int(-1))),
                        Opcode::BitNot => load!(BitNot {} => operate!(BitXor, acc, Value::int(-1))),
                        Opcode::Not => step!(Not {} => acc = (!acc.to_boolean(vm)).into()),
                        Opcode::TypeOf => load!(TypeOf),
                        Opcode::ToNumber => store!(ToNumber {} => acc.is_number()),
                        Opcode::ToNumeric => store!(ToNumeric {} => acc.is_number()),
                        Opcode::ToString => store!(ToString {} => acc.is_string()),
                        Opcode::IncReg => update!(IncReg, 1),
                        Opcode::DecReg => update!(DecReg, -1),

                        Opcode::Jump => pc = pc.offset(op::Jump::read(pc).target.0 as isize),
                        Opcode::Loop => {
                            if vm.guard.is_interrupted() {
                                execute!(Loop);
                            }
                            pc = pc.offset(op::Loop::read(pc).target.0 as isize);
                            if spend(entry, LOOP_COST)
                                && let Some(result) = continue_in_machine_code(vm, frame, entry, offset!())
                            {
                                let Ok(value) = result else { break 'dispatch Exit::Unwind };
                                acc = value;
                                break 'dispatch Exit::Return;
                            }
                        }
                        Opcode::JumpIfTruthy => branch!(JumpIfTruthy {} => acc.to_boolean(vm)),
                        Opcode::JumpIfUndefined => branch!(JumpIfUndefined {} => acc.is_undefined()),
                        Opcode::JumpIfNull => branch!(JumpIfNull {} => acc.is_null()),
                        Opcode::JumpIfNullish => branch!(JumpIfNullish {} => acc.is_nullish()),
                        Opcode::JumpIfHole => branch!(JumpIfHole {} => acc.is_hole()),
                        Opcode::JumpIfObject => branch!(JumpIfObject {} => acc.is_object()),
                        Opcode::JumpIfTypeOf => branch!(JumpIfTypeOf { name } => (acc.type_name(vm) == name)),
                        Opcode::JumpIfSmi => branch!(JumpIfSmi { value } => match acc.as_int() {
                            Some(int) => int == value,
                            None => acc.as_number() == Some(value.into()),
                        }),
                        Opcode::JumpIfString => branch!(JumpIfString { value } => {
                            let constant = feedback.constant(vm, value);
                            acc.as_string().is_some_and(|string| string.may_equal_atom(vm, constant.assume()))
                                && (acc == constant || execute!(JumpIfString) == constant)
                        }),
                        Opcode::JumpIfStrictEq => branch!(JumpIfStrictEq { lhs } => {
                            match frame.get(lhs).quick_strict_equals(acc) {
                                Some(is_equal) => is_equal,
                                None => execute!(JumpIfStrictEq) == Value::TRUE,
                            }
                        }),
                        Opcode::JumpIfEq => compare!(JumpIfEq, ==),
                        Opcode::JumpIfLt => compare!(JumpIfLt, <),
                        Opcode::JumpIfLe => compare!(JumpIfLe, <=),
                        Opcode::JumpIfGt => compare!(JumpIfGt, >),
                        Opcode::JumpIfGe => compare!(JumpIfGe, >=),
                        Opcode::Switch => match switch_target(vm, frame, op::Switch::read(pc).table, acc) {
                            Some(target) => pc = entry.with(|entry| entry.target).add(target as usize),
                            None => pc = pc.add(op::Switch::SIZE),
                        },

                        Opcode::Call => plain_call!(Call, |window| ()),
                        Opcode::CallFunction => {
                            plain_call!(CallFunction, |window| frame.set(window.plus(Reg::THIS.0), Value::UNDEFINED))
                        }
                        Opcode::Construct => {
                            let op::Construct { window, argc } = op::Construct::read(pc);
                            call!(window, argc.into(), execute!(Construct))
                        }
                        Opcode::CallSpread => spread_call!(CallSpread),
                        Opcode::ConstructSpread => spread_call!(ConstructSpread),
                        Opcode::ConstructResult => step!(ConstructResult { window } => if !acc.is_object() {
                            acc = frame.get(window.plus(Reg::THIS.0));
                        }),
                        Opcode::CallRuntime => load!(CallRuntime),
                        Opcode::Return => break 'dispatch Exit::Return,
                        Opcode::Throw => load!(Throw),
                        Opcode::Rethrow => load!(Rethrow),

                        Opcode::CreateClosure => load!(CreateClosure),
                        Opcode::CreateObject => load!(CreateObject),
                        Opcode::CreateArray => load!(CreateArray),
                        Opcode::CreateArrayOfConstants => load!(CreateArrayOfConstants),
                        Opcode::CreateRegExp => load!(CreateRegExp),
                        Opcode::LdaTemplate => load!(LdaTemplate),
                        Opcode::ArrayPush => load!(ArrayPush),

                        Opcode::GetIterator => load!(GetIterator),
                        Opcode::IteratorStep => next_item!(IteratorStep, execute!(IteratorStep)),
                        Opcode::IteratorClose => load!(IteratorClose),
                        Opcode::ForInPrepare => load!(ForInPrepare),
                        Opcode::ForInNext => next_item!(ForInNext, execute!(ForInNext)),

                        Opcode::Suspend => load!(Suspend),
                        Opcode::Restore => load!(Restore),
                        Opcode::Resume => {
                            let op::Resume { coroutine, returning } = op::Resume::read(pc);
                            acc = execute!(Resume);
                            let is_returning =
                                frame.get(coroutine).assume::<Coroutine>().mode(vm) == ResumeMode::Return;
                            pc = if is_returning { jump(pc, returning.0) } else { pc.add(op::Resume::SIZE) };
                        }
                    }
                },
            };

            // Transfers control until some frame has an instruction to run.
            loop {
                leaving = match leaving {
                    Exit::Call => {
                        let mut callee = vm.entry_of(call.frame.callee());
                        let result = loop {
                            match callee.mode() {
                                Mode::Interpreted => {
                                    entry = callee;
                                    continue 'enter;
                                }
                                Mode::Native => break vm.run_native(call, callee),
                                Mode::Compiled => break vm.run_compiled(call, callee, callee.with(|entry| entry.code)),
                                _ => match resolve(vm, call) {
                                    Ok(resolved) => (call, callee) = resolved,
                                    Err(thrown) => break Err(thrown),
                                },
                            }
                        };
                        let Ok(value) = result else {
                            leaving = Exit::Throw;
                            continue;
                        };
                        (acc, pc) = (value, pc.add(op::Call::SIZE));
                        break;
                    }
                    Exit::Throw => match vm.find_handler(frame, offset!()) {
                        Some((code, target, exception)) => {
                            (acc, pc) = (exception, code.bytes.as_ptr().add(target as usize));
                            break;
                        }
                        None => Exit::Unwind,
                    },
                    Exit::Return if frame == first_frame => return Ok(acc),
                    Exit::Unwind if frame == first_frame => return Err(Throw),
                    Exit::Return | Exit::Unwind => {
                        let (caller, position) = frame.caller();
                        (frame, entry) = (caller, vm.entry_of(caller.callee()));
                        (pc, feedback) = entry.with(|entry| (entry.target, entry.feedback));
                        pc = pc.add(position.offset().unwrap_unchecked() as usize);
                        if let Exit::Return = leaving {
                            pc = pc.add(op::Call::SIZE);
                            break;
                        }
                        Exit::Throw
                    }
                };
            }
        }
    }
}

/// The empty `asm!` keeps a conditional jump a branch. As a conditional move it would put the test on the path to
/// the next dispatch, which the processor could then not run ahead of.
#[inline(always)]
fn jump(pc: *const u8, distance: i32) -> *const u8 {
    // SAFETY: the template is empty.
    unsafe { std::arch::asm!("", options(nomem, nostack, preserves_flags)) };
    pc.wrapping_offset(distance as isize)
}

/// Whether the function has become hot enough to compile.
#[inline(always)]
fn spend(entry: EntryRef, cost: i16) -> bool {
    entry.with(|entry| {
        entry.budget = entry.budget.wrapping_sub(cost);
        entry.budget <= 0
    })
}

/// By value, so that the loop's own `call` can stay in registers.
#[inline(always)]
fn resolve(vm: &mut Vm, mut call: Call) -> JsResult<(Call, EntryRef)> {
    let entry = vm.resolve(&mut call)?;
    Ok((call, entry))
}

/// Runs the rest of the frame as machine code, from the loop header at `offset`, if there is any to be had.
#[cold]
fn continue_in_machine_code(vm: &mut Vm, frame: Frame, entry: EntryRef, offset: u32) -> Option<JsResult<Value>> {
    vm.tier_up(entry);
    let compiler = vm.options.compiler.filter(|_| entry.mode() == Mode::Compiled)?;
    // Other activations that are still being interpreted change over at their next back edge.
    entry.with(|entry| entry.budget = 0);
    let address = compiler.loop_entry(frame.callee().script(vm)?.code()?, offset)?;
    Some(vm.run_compiled(Call { frame, argc: 0, new_target: Value::UNDEFINED }, entry, address))
}

#[inline(never)]
fn switch_target(vm: &Vm, frame: Frame, table: u32, value: Value) -> Option<u32> {
    // Adding zero turns -0 into 0.
    let int = value.as_int().or_else(|| hemi_base::number::exact_int32(value.as_number()? + 0.0))?;
    let table = &frame.callee().script(vm)?.code()?.jump_tables[table as usize];
    table.targets.get(int.wrapping_sub(table.low) as u32 as usize).copied()
}
