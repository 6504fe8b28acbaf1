// A textured mesh, lit by a shadowed sun and any number of point lights.

const PI = 3.14159265358979;

struct Camera {
    clip_from_world: mat4x4f,
    shadow_from_world: mat4x4f,
    position: vec3f,
    exposure: f32,
    sun_direction: vec3f,
    sun_color: vec3f,
}

struct PointLight {
    position: vec3f,
    range: f32,
    color: vec3f,
}

struct Draw {
    world_from_model: mat4x4f,
    roughness: f32,
    metallic: f32,
}

override ALPHA_CUTOFF = 0.5;

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage> lights: array<PointLight>;
@group(0) @binding(2) var shadow_map: texture_depth_2d;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;
@group(1) @binding(0) var albedo_map: texture_2d<f32>;
@group(1) @binding(1) var albedo_sampler: sampler;
var<immediate> draw: Draw;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@vertex
fn vertex_main(in: Vertex) -> Varyings {
    let world = draw.world_from_model * vec4f(in.position, 1);
    let normal = draw.world_from_model * vec4f(in.normal, 0);
    return Varyings(camera.clip_from_world * world, world.xyz, normal.xyz, in.uv);
}

// The share of light from `to_light` that leaves towards `to_eye`: GGX over a Lambertian base.
fn reflectance(albedo: vec3f, normal: vec3f, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let halfway = normalize(to_eye + to_light);
    let facing_light = saturate(dot(normal, to_light));
    let facing_eye = max(dot(normal, to_eye), 1e-4);
    let alpha = draw.roughness * draw.roughness;
    let spread = pow(saturate(dot(normal, halfway)), 2) * (alpha * alpha - 1) + 1;
    let distribution = alpha * alpha / (PI * spread * spread);
    let visibility = 0.5 / mix(2 * facing_light * facing_eye, facing_light + facing_eye, alpha);
    let head_on = mix(vec3f(0.04), albedo, draw.metallic);
    let fresnel = mix(head_on, vec3f(1), pow(1 - saturate(dot(to_eye, halfway)), 5));
    return (albedo * (1 - draw.metallic) / PI + distribution * visibility * fresnel) * facing_light;
}

fn sunlight(world: vec3f) -> f32 {
    let place = camera.shadow_from_world * vec4f(world, 1);
    let texel = 1 / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let uv = place.xy + vec2f(vec2(x, y)) * texel;
            lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv, place.z);
        }
    }
    return lit / 9;
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    let albedo = textureSample(albedo_map, albedo_sampler, in.uv);
    if albedo.a < ALPHA_CUTOFF {
        discard;
    }
    let normal = normalize(in.normal);
    let to_eye = normalize(camera.position - in.world);
    var color = camera.sun_color
        * sunlight(in.world)
        * reflectance(albedo.rgb, normal, to_eye, camera.sun_direction);
    for (var i = 0u; i < arrayLength(&lights); i++) {
        let offset = lights[i].position - in.world;
        let falloff = saturate(1 - length(offset) / lights[i].range)
            / max(dot(offset, offset), 1e-4);
        color += lights[i].color
            * falloff
            * reflectance(albedo.rgb, normal, to_eye, normalize(offset));
    }
    return vec4f(1 - exp(-color * camera.exposure), albedo.a);
}
