// flags: -O0 -g
// Names, source, lines, lexical blocks, parameters and local variables.
// contains: OpString "debug_info.wgsl"
// contains: OpMemberName
// contains: DebugLine
// contains: DebugLexicalBlock
// contains: DebugDeclare
// contains: DebugValue
// contains: DebugEntryPoint
struct Light { power: f32 }
fn shine(light: Light) -> f32 {
    var total = light.power;
    if total > 1 {
        let half = total / 2;
        total = half;
    }
    return total;
}
@fragment fn main(@location(0) power: f32) -> @location(0) f32 { return shine(Light(power)); }
