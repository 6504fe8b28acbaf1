// flags: check
// One fault is one error: what depends on a bad declaration stays silent.
struct Broken { field: nothing }
const derived = Broken();
var<private> holder: Broken;

fn reads() -> f32 {
    let first = holder.field + derived.field;
    let second = first * 2.0;
    return second;
}
