// flags: check --message-format short
// One wrong declaration is one error, however many uses it breaks.
// contains: said_once.wgsl:11:
// contains: said_once.wgsl:14:
// lacks: said_once.wgsl:12:
// lacks: said_once.wgsl:15:
struct Light { colour: vec3f }

fn uses(light: Light) {
    let min = 1;
    _ = light.color;
    _ = light.color;

    _ = min(1, 2);
    _ = min(3, 4);
}
