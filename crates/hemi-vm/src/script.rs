//! Turns source text into functions of the current realm.

use crate::function::Template;
use crate::scope::Scope;
use crate::{Function, JsResult, Value, Vm};
use hemi_base::Text;
use hemi_bytecode::{EvalOrigin, EvalScope, FunctionKind, ParseError, Reg, Source};
use std::sync::Arc;

/// The bytes per unit of source text that compiling takes besides the syntax tree: the text as UTF-8, and its literals.
const SOURCE_COST: usize = 4;

impl Vm {
    /// A function that runs the script. See [`Vm::run_script`].
    pub fn compile_script(&mut self, source: Arc<Source>) -> JsResult<Function> {
        let compiled = hemi_bytecode::compile_script(source.clone(), &self.guard);
        self.close_over(&source, compiled, Scope::NONE)
    }

    /// Gives the script's completion value.
    pub fn run_script(&mut self, script: Function) -> JsResult<Value> {
        self.call(script, script.realm(self).global(self).into(), &[])
    }

    pub fn indirect_eval(&mut self, code: Value) -> JsResult<Value> {
        self.eval(code, None, Scope::NONE)
    }

    /// <https://tc39.es/ecma262/#sec-performeval>
    pub(crate) fn eval(&mut self, code: Value, visible: Option<&EvalScope>, scope: Scope) -> JsResult<Value> {
        let Some(code) = code.as_string() else { return Ok(code) };
        self.reserve(code.len(self) as usize * SOURCE_COST)?;
        let source = Arc::new(Source::from_text("<anonymous>", code.to_text(self)));
        self.note_eval_origin(&source);
        let compiled = hemi_bytecode::compile_eval(source.clone(), visible, &self.guard);
        let function = self.close_over(&source, compiled, scope)?;
        self.run_script(function)
    }

    /// <https://tc39.es/ecma262/#sec-createdynamicfunction>, with the prototype that its kind has by default.
    pub fn compile_function(&mut self, kind: FunctionKind, parameters: Text, body: Text) -> JsResult<Function> {
        self.reserve((parameters.len() + body.len()) * SOURCE_COST)?;
        match hemi_bytecode::compile_dynamic_function(kind, parameters, body, &self.guard) {
            Ok(function) => {
                self.note_eval_origin(&function.source);
                self.close_over(&function.source.clone(), Ok(function), Scope::NONE)
            }
            Err(ParseError::Syntax { message, .. }) => Err(self.syntax_error(message)),
            Err(ParseError::Halt(halt)) => Err(self.halt(halt)),
        }
    }

    /// Records the innermost script that is running as the maker of `source`.
    fn note_eval_origin(&self, source: &Source) {
        let origin = self.frames().find_map(|(frame, position)| {
            let caller = frame.get(Reg::CALLEE).downcast::<Function>(self)?.script(self).filter(|it| !it.is_builtin)?;
            let (function, offset) = (caller.name.clone(), caller.code()?.source_offset(position.offset()?));
            let inherited = caller.source.eval_origin().cloned();
            Some(inherited.unwrap_or_else(|| EvalOrigin { function, source: caller.source.clone(), offset }))
        });
        origin.into_iter().for_each(|origin| source.set_eval_origin(origin));
    }

    pub(crate) fn close_over(
        &mut self,
        source: &Arc<Source>,
        compiled: Result<Arc<hemi_bytecode::Function>, ParseError>,
        scope: Scope,
    ) -> JsResult<Function> {
        let function = compiled.map_err(|error| self.throw_parse_error(source, error))?;
        let closure = Template::new(self, function).instantiate(self, scope);
        self.charge_entry(closure.entry_index(self), source.bytes().len());
        Ok(closure)
    }
}
