//! On Linux, spares the command two jobs of the dynamic loader. Each takes longer than compiling a small shader.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(format!("CARGO_{name}")).unwrap_or_default();
    let is_gnu_linux = setting("CFG_TARGET_OS") == "linux" && setting("CFG_TARGET_ENV") == "gnu";
    // Whoever says how to link, as a packager may, gets just that.
    let is_chosen = setting("CFG_TARGET_FEATURE").contains("crt-static")
        || setting("ENCODED_RUSTFLAGS").contains("relocation-model");
    if is_gnu_linux && !is_chosen {
        // At a fixed address, its 20,000 pointers need no relocating.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside it, libgcc_s is not loaded.
        println!("cargo::rustc-link-lib=static:+whole-archive,-bundle=gcc_eh");
    }
}
