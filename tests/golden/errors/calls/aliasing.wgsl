// flags: check
var<private> total: u32;

fn swap(a: ptr<function, u32>, b: ptr<function, u32>) { let old = *a; *a = *b; *b = old; }
fn both(a: ptr<function, u32>, b: ptr<function, u32>) -> u32 { return *a + *b; }
fn peek() -> u32 { return total; }
fn bump(p: ptr<private, u32>) { *p += peek(); }

fn caller() {
    var pair: array<u32, 2>;
    _ = both(&pair[0], &pair[1]);
    swap(&pair[0], &pair[1]);
    bump(&total);
}
