#version 450
// One triangle over the whole target.
layout(location = 0) out vec2 uv;

void main() {
    uv = vec2(0.0);
    for (int axis = 0; axis < 2; axis++) {
        if (gl_VertexIndex == axis + 1) uv[axis] = 2.0;
    }
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
