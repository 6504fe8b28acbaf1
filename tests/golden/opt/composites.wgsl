// flags: --emit ir
// Parts are followed to where they came from.
// contains: shuffle
// lacks: construct
// lacks: extract
// lacks: insert
@fragment
fn main(@location(0) a: vec4f, @location(1) b: vec4f) -> @location(0) vec4f {
    let same = vec4(a.xy, a.z, a.w).wzyx.wzyx;
    var mixed = b;
    mixed.x = a.y;
    mixed.w = vec3(1, a.zw).y;
    return same + mixed;
}
