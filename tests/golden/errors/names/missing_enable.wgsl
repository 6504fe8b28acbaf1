// flags: check
// Each missing directive is reported once.
var<private> a: f16;
var<private> b: vec2h;

fn sum(x: u32) -> u32 {
    return subgroupAdd(x) + subgroupMax(x) + addSat(x, 1u);
}
