//! One function of a class.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, ImplItemFn, LitStr, ReceiverKind, Result, ReturnType, Type};

pub enum Member {
    /// The body of `Class::construct`.
    Constructor(TokenStream),
    /// A statement of `Class::define`.
    Other(TokenStream),
    Skipped,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Method,
    Constructor,
    Getter,
    Setter,
    Skipped,
}

/// Takes `#[hemi(...)]` off the function, and gives its role and any name.
fn take_options(attributes: &mut Vec<Attribute>) -> Result<(Role, Option<String>)> {
    const ROLES: [(&str, Role); 4] =
        [("constructor", Role::Constructor), ("get", Role::Getter), ("set", Role::Setter), ("skip", Role::Skipped)];
    let (mut role, mut name) = (Role::Method, None);
    for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("hemi")) {
        attribute.parse_nested_meta(|meta| {
            match ROLES.iter().find(|(word, _)| meta.path.is_ident(word)) {
                Some(found) => role = found.1,
                None if meta.path.is_ident("name") => name = Some(meta.value()?.parse::<LitStr>()?.value()),
                None => return Err(meta.error("expected `constructor`, `get`, `set`, `skip` or `name`")),
            }
            Ok(())
        })?;
    }
    Ok((role, name))
}

fn is_named(written: &Type, name: &str) -> bool {
    matches!(written, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == name))
}

pub fn expand(function: &mut ImplItemFn) -> Result<Member> {
    let ((role, name), signature) = (take_options(&mut function.attrs)?, &function.sig);
    if role == Role::Skipped {
        return Ok(Member::Skipped);
    }
    if let Some(keyword) = signature.asyncness {
        return Err(Error::new_spanned(keyword, "a future cannot borrow the instance: return `scope.promise_of(..)`"));
    }
    // Arguments are converted first, because that may run a getter which uses the instance.
    let (mut lend, mut conversions, mut arguments) = (None, Vec::new(), Vec::new());
    for input in &signature.inputs {
        let (index, variable) = (conversions.len(), format_ident!("argument_{}", conversions.len()));
        let written = match input {
            FnArg::Typed(parameter) => &*parameter.ty,
            FnArg::Receiver(receiver) => {
                let ReceiverKind::Reference(_, _, mutability) = &receiver.kind else {
                    return Err(Error::new_spanned(receiver, "a method takes `&self` or `&mut self`"));
                };
                lend = Some(if mutability.is_some() { quote!(with_instance_mut) } else { quote!(with_instance) });
                arguments.push(quote!(this));
                continue;
            }
        };
        let (parsed, argument) = match written {
            Type::Reference(reference) if is_named(&reference.elem, "HandleScope") => {
                arguments.push(quote!(scope));
                continue;
            }
            Type::Reference(reference) if is_named(&reference.elem, "str") => {
                (quote!(::std::string::String), quote!(&#variable))
            }
            _ => (quote_spanned!(written.span()=> _), quote!(#variable)),
        };
        conversions.push(quote!(let #variable = args.parse::<#parsed>(scope, #index)?;));
        arguments.push(argument);
    }
    let (ident, length) = (&signature.ident, u8::try_from(conversions.len()).unwrap_or(u8::MAX));
    let call = quote!(Self::#ident(#(#arguments),*));
    let kind = match (role, &lend) {
        (Role::Constructor, None) => {
            let is_fallible = matches!(&signature.output, ReturnType::Type(_, output) if is_named(output, "Result"));
            let question = is_fallible.then(|| quote!(?));
            return Ok(Member::Constructor(quote!(#(#conversions)* ::core::result::Result::Ok(#call #question))));
        }
        (Role::Method, None) => quote!(Static),
        (Role::Method, Some(_)) => quote!(Method),
        (Role::Getter, Some(_)) => quote!(Getter),
        (Role::Setter, Some(_)) => quote!(Setter),
        _ => return Err(Error::new_spanned(signature, "an accessor takes `self`, and a constructor does not")),
    };
    let mut body = quote!(::hemi::IntoJs::into_js(#call, scope));
    if let Some(lend) = lend {
        body = quote!(args.this(scope).#lend::<Self, _>(scope, |scope, this| #body));
    }
    let own_name = ident.unraw().to_string();
    let plain = own_name.strip_prefix("set_").filter(|_| role == Role::Setter).unwrap_or(&own_name);
    let name = name.unwrap_or_else(|| plain.to_lower_camel_case());
    let conditions = function.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    Ok(Member::Other(quote! {
        #(#conditions)*
        members.add(::hemi::MemberKind::#kind, #name, #length, |scope, args| { #(#conversions)* #body })?;
    }))
}
