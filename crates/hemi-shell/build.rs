//! Links the shell at a fixed address on Linux.
//!
//! ICU4X's tables hold tens of thousands of pointers, and a position-independent executable must relocate them all
//! each time it starts, whether or not a script uses Intl. The price is that the executable's own address is no longer
//! random; libraries, stacks, the sandbox and generated code still are.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |key, value| std::env::var(key).is_ok_and(|it| it == value);
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
