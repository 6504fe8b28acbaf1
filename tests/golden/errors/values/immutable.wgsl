// flags: check --message-format short
// contains: `argument`, which is a parameter
// contains: `i`, which is a `let`
const fixed = 1;
override tuned = 1;

fn changes(argument: vec2f, pointer: ptr<function, vec3f>) {
    argument.x = 1;
    for (let i = 0; i < 4; i++) {}
    const local = 1;
    local += 1;
    fixed = 2;
    tuned = 2;
    argument.yx.x = 1;
    var real = 1.0;
    real++;
}
