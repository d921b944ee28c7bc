//! Options whose value is one of a few strings.

/// Declares enums that are read from and written as strings. The first variant is the default.
macro_rules! choices {
    ($($(#[$doc:meta])* $vis:vis enum $name:ident {
        $first:ident $first_text:literal $(, $variant:ident $text:literal)* $(,)?
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $vis enum $name { #[default] $first, $($variant),* }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self { $name::$first => $first_text, $($name::$variant => $text),* }
            }
        }

        impl std::str::FromStr for $name {
            type Err = ();

            fn from_str(text: &str) -> Result<$name, ()> {
                [$name::$first, $($name::$variant),*].into_iter().find(|it| it.as_str() == text).ok_or(())
            }
        }

        impl $crate::to_js::ToJs for $name {
            fn to_js(self, vm: &mut hemi_vm::Vm) -> hemi_vm::JsResult<hemi_vm::Value> {
                self.as_str().to_js(vm)
            }
        }
    )*};
}

choices! {
    pub enum Width { Long "long", Short "short", Narrow "narrow" }
    pub enum HourCycle { H23 "h23", H11 "h11", H12 "h12", H24 "h24" }
    pub enum CaseFirst { Off "false", Upper "upper", Lower "lower" }
}
