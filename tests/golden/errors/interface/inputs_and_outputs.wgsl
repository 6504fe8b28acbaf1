// flags: check
struct Varyings { @builtin(position) position: vec4f, @location(0) material: u32 }
struct Bare { value: f32 }

@vertex fn integer() -> Varyings { return Varyings(); }
@vertex fn headless() -> @location(0) vec4f { return vec4f(); }
@fragment fn unplaced(bare: Bare) {}
@fragment fn twice(@location(1) a: f32, @location(1) b: f32) {}
@fragment fn primitive(@builtin(primitive_index) index: u32) {}
@fragment fn depth() -> @builtin(frag_depth, equal) f32 { return 0.0; }
@compute fn sizeless(@builtin(vertex_index) index: u32) {}
fn helper(@location(0) a: f32) {}
