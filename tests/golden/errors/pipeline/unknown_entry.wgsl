// flags: --entry fs_mian
@vertex fn vs_main() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn fs_main() {}
