#version 450
// Derivatives and implicit levels of detail, in loops and after branches. All of its arithmetic is exact.
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler nearest;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 shade(vec2 at, float scale) {
    return texture(sampler2D(picture, nearest), at * scale);
}

void main() {
    vec2 cell = floor(uv * 4.0);
    color = vec4(0.0);
    for (float scale = 1.0; scale < 5.0; scale *= 2.0) {
        float height = cell.x * cell.y;
        if (cell.x > cell.y) height += scale;
        color += vec4(dFdxFine(height), dFdyFine(height), mix(1.0, 2.0, height > 2.0), 0.0);
        color += shade((cell + 0.25) / 4.0, scale);
    }
    if (cell == vec2(3.0)) discard;
}
