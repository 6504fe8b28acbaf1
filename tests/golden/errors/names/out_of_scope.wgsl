// flags: check
// contains: this declaration is not in scope there
// contains: it is declared only later
// contains: WGSL has no overloading
struct Light { color: vec3f, range: f32 }

fn scopes(light: Light) {
    if light.range > 0 { let inner = 1; }
    _ = inner;
    _ = later;
    let later = light.position;
}

fn scopes() {}
