struct Scene {
    sun: vec2f,
    haze: vec3f,
    ripple: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
