// flags: check --message-format short
// An error hides nothing beside it: not the rest of its statement, and not the body under a bad signature.
// contains: `second`
// contains: `argument`
// contains: `initial`
// contains: `assigned`
// contains: `in_body`
// contains: `under_attribute`
// contains: `instance_index`
fn operands() {
    _ = first + second * third[fourth];
    _ = callee(argument, min(low, high));
    let typed: Missing = initial;
    nowhere = assigned;
    _ = unknown && 1 / 0 == 0;
}

fn signature(broken: float, fine: f32) -> half {
    let quiet = broken * 2;
    let loud: u32 = fine;
    return in_body;
}

@stage(compute) fn attribute_is_old() { _ = signature(1, 2, 3) + under_attribute; }

@vertex fn ports(@builtin(vertex_id) a: u32, @builtin(instance_id) b: u32) -> vec4f { return vec4f(); }

struct Shared { @builtin(position) position: vec4f, @location(0) id: u32 }
@vertex fn writes() -> Shared { return Shared(); }
@fragment fn reads(input: Shared) {}
