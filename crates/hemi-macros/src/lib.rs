//! The `class` macro. The `hemi` crate exports and documents it, and what it writes uses only that crate's safe API.

#![forbid(unsafe_code)]

mod member;

use member::Member;
use proc_macro2::TokenStream;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Error, ImplItem, ItemImpl, LitStr, Path, Result, Token, Type, parse_macro_input};

#[proc_macro_attribute]
pub fn class(arguments: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut options = Options::default();
    let parser = syn::meta::parser(|meta| options.parse(meta));
    parse_macro_input!(arguments with parser);
    expand(options, parse_macro_input!(item)).unwrap_or_else(Error::into_compile_error).into()
}

#[derive(Default)]
struct Options {
    name: Option<String>,
    traced: Vec<syn::Member>,
    size: Option<Path>,
}

impl Options {
    fn parse(&mut self, meta: ParseNestedMeta) -> Result<()> {
        if meta.path.is_ident("name") {
            self.name = Some(meta.value()?.parse::<LitStr>()?.value());
        } else if meta.path.is_ident("size") {
            self.size = Some(meta.value()?.parse()?);
        } else if meta.path.is_ident("trace") {
            let fields;
            syn::parenthesized!(fields in meta.input);
            self.traced.extend(Punctuated::<syn::Member, Token![,]>::parse_terminated(&fields)?);
        } else {
            return Err(meta.error("expected `name`, `size` or `trace`"));
        }
        Ok(())
    }
}

fn expand(Options { name, traced, size }: Options, mut block: ItemImpl) -> Result<TokenStream> {
    let last_segment = match &*block.self_ty {
        Type::Path(path) if block.trait_.is_none() && block.generics.params.is_empty() => path.path.segments.last(),
        _ => None,
    };
    let unfit = || Error::new_spanned(&block.self_ty, "a class is an inherent `impl` with no generic parameters");
    let name = name.unwrap_or(last_segment.ok_or_else(unfit)?.ident.to_string());
    let (mut constructors, mut members) = (Vec::new(), Vec::new());
    for item in &mut block.items {
        let ImplItem::Fn(function) = item else { continue };
        match member::expand(function)? {
            Member::Constructor(body) => constructors.push(body),
            Member::Other(statement) => members.push(statement),
            Member::Skipped => {}
        }
    }
    let (own_type, is_traced, size) = (&block.self_ty, !traced.is_empty(), size.into_iter());
    Ok(quote! {
        #block

        #[allow(unused_variables, clippy::needless_question_mark)]
        impl ::hemi::Class for #own_type {
            const NAME: &'static str = #name;
            const IS_TRACED: bool = #is_traced;

            #(fn construct(
                scope: &mut ::hemi::HandleScope<'_>,
                args: &::hemi::Arguments<'_>,
            ) -> ::core::result::Result<Self, ::hemi::Error> {
                #constructors
            })*

            fn define(members: &mut ::hemi::Members<'_, '_>) -> ::core::result::Result<(), ::hemi::Error> {
                #(#members)*
                ::core::result::Result::Ok(())
            }

            fn trace(&self, visitor: &mut ::hemi::Visitor<'_>) {
                #(::hemi::Trace::trace(&self.#traced, visitor);)*
            }

            #(fn size(&self) -> usize {
                #size(self)
            })*
        }

        impl ::hemi::IntoJs for #own_type {
            fn into_js<'s>(
                self,
                scope: &mut ::hemi::HandleScope<'s>,
            ) -> ::core::result::Result<::hemi::Local<'s>, ::hemi::Error> {
                scope.instance(self)
            }
        }
    })
}
