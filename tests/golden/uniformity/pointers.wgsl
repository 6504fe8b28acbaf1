// flags: check
// Non-uniformity travels in the contents and the addresses of pointer arguments.
var<private> mine: u32;
var<workgroup> tile: array<u32, 4>;

fn copy(to: ptr<function, u32>, source: ptr<function, u32>) { *to = *source; }
fn clear(p: ptr<function, u32>) { *p = 0; }
fn read(p: ptr<workgroup, u32>) -> u32 { return workgroupUniformLoad(p); }

fn copied() {
    var a = 0u;
    var b = mine;
    copy(&a, &b);
    if a > 0 { workgroupBarrier(); }
}

fn partly_cleared() {
    var pair = array(mine, mine);
    clear(&pair[0]);
    if pair[1] > 0 { workgroupBarrier(); }
}

fn cleared_for_some(n: u32) {
    var a = mine;
    _ = n > 0 && cleared(&a);
    if a > 0 { workgroupBarrier(); }
}

fn cleared(p: ptr<function, u32>) -> bool {
    clear(p);
    return true;
}

fn varying_address() {
    _ = read(&tile[mine]);
}
