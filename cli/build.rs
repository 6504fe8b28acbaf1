//! On Linux, spares the command two jobs of the dynamic loader. Each takes longer than compiling a small shader.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "linux" && setting("ENV") == "gnu" && !setting("FEATURE").contains("crt-static") {
        // At a fixed address, its 20,000 pointers need no relocating.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside it, libgcc_s is not loaded.
        println!("cargo::rustc-link-lib=static:+whole-archive,-bundle=gcc_eh");
    }
}
