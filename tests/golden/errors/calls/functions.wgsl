// flags: check
@must_use fn next(p: ptr<function, u32>) -> u32 { return *p; }
fn nothing() {}

@compute @workgroup_size(1)
fn main() {
    var n = 0u;
    next(&n);
    _ = next(n);
    _ = next();
    let none = nothing();
    main();
}
