//! The pixels that task and mesh shaders draw.

use shc_tests::Result;
use shc_tests::gpu::{Draw, Job, vk};

use crate::{FROM_1_2, each_build_watched, ensure_near};

/// A workgroup draws one row of a 4 by 4 picture, as a triangle over each pixel's centre.
const ROWS: &str = "
    struct Vertex { @builtin(position) position: vec4f, @location(0) place: vec2f }
    struct Primitive {
        @builtin(triangle_indices) corners: vec3u,
        @builtin(cull_primitive) hidden: bool,
        @per_primitive @location(1) shade: vec2f,
    }
    struct Mesh {
        @builtin(vertices) vertices: array<Vertex, 12>,
        @builtin(primitives) primitives: array<Primitive, 4>,
        @builtin(vertex_count) vertex_count: u32,
        @builtin(primitive_count) primitive_count: u32,
    }
    var<workgroup> output: Mesh;
    var<immediate> counts: vec2u;

    // There are fewer invocations than vertices, and their number divides neither count.
    fn fill(i: u32, row: u32, tint: f32) {
        output.vertex_count = counts.x;
        output.primitive_count = counts.y;
        for (var k = i; k < 12; k += 5) {
            let place = vec2f(f32(k / 3), f32(row)) + array(vec2(0.25, 0.25), vec2(1.0, 0.25), vec2(0.25, 1.0))[k % 3];
            output.vertices[k] = Vertex(vec4(place.x / 2 - 1, 1 - place.y / 2, 0.5, 1), place);
        }
        if i < 4 { output.primitives[i] = Primitive(vec3(0u, 1u, 2u) + 3 * i, i == row, vec2(f32(10 * row + i), tint)); }
    }

    struct Fragment { @location(0) place: vec2f, @per_primitive @location(1) shade: vec2f }
    @fragment fn fragment(in: Fragment) -> @location(0) vec4f { return vec4(in.place, in.shade); }";

/// The picture, where `columns` primitives of each of `rows` are drawn, less those on the diagonal.
fn picture(rows: u8, columns: u8, tint: impl Fn(u8) -> f32) -> Vec<f32> {
    let pixel = |[x, y]: [u8; 2]| match x < columns && y < rows && x != y {
        true => [f32::from(x) + 0.5, f32::from(y) + 0.5, f32::from(10 * y + x), tint(y)],
        false => [0.0; 4],
    };
    (0..16).flat_map(|index| pixel([index % 4, index / 4])).collect()
}

#[test]
fn a_mesh_shader_alone() -> Result {
    let source = format!(
        "{ROWS}
        @mesh(output) @workgroup_size(5)
        fn mesh(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {{
            fill(i, group.y, 7);
            // What is filled in is still copied out.
            if group.y == 1 {{ return; }}
            output.vertices[0].position.z = 0.25;
        }}"
    );
    each_build_watched(FROM_1_2, &source, |build| {
        let job = Job::mesh(None, build.shader("mesh"), build.shader("fragment"), [1, 4, 1], Draw::default());
        // Counts past the ends of the arrays are clamped.
        for (counts, columns) in [([12u32, 4], 4), ([9, 3], 3), ([1000, 1000], 4), ([0, 0], 0)] {
            let found = build.run(&job.clone().push_constants(&counts))?.color(0);
            ensure_near(&format!("with the counts {counts:?}, the picture"), &found, &picture(4, columns, |_| 7.0))?;
        }
        Ok(())
    })
}

#[test]
fn a_task_shader_launches_meshes_with_its_payload() -> Result {
    let source = format!(
        "{ROWS}
        struct Payload {{ tints: array<f32, 4>, wanted: bool }}
        var<task_payload> payload: Payload;
        @task @payload(payload) @workgroup_size(4)
        fn task(@builtin(local_invocation_index) i: u32) -> @builtin(mesh_task_size) vec3u {{
            payload.tints[i] = f32(i * i + 1);
            payload.wanted = true;
            return vec3(1, counts.y - 1, 1);
        }}
        @mesh(output) @payload(payload) @workgroup_size(5)
        fn mesh(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {{
            if payload.wanted {{ fill(i, group.y, payload.tints[group.y]); }}
        }}"
    );
    each_build_watched(FROM_1_2, &source, |build| {
        let [task, mesh, fragment] = ["task", "mesh", "fragment"].map(|name| build.shader(name));
        let job = Job::mesh(Some(task), mesh, fragment, [1, 1, 1], Draw::default());
        let found = build.run(&job.push_constants(&[12u32, 4]))?.color(0);
        ensure_near("the picture", &found, &picture(3, 4, |row| f32::from(row * row + 1)))
    })
}

/// Points and lines along the top row of the picture. The fragment shader shows which primitive drew each pixel.
#[test]
fn points_and_lines() -> Result {
    let shapes = [
        ("@builtin(point_index) corners: u32", "2 * i + 1", 0.0, [0.0, 8.0, 0.0, 9.0, 0.0]),
        ("@builtin(line_indices) corners: vec2u", "vec2(0u, 2u) + 2 * i", -0.25, [8.0, 8.0, 9.0, 9.0, 0.0]),
    ];
    shapes.iter().try_for_each(|(member, corners, shift, expected)| {
        let source = format!(
            "enable primitive_index;
            struct Vertex {{ @builtin(position) position: vec4f }}
            struct Primitive {{ {member}, @builtin(primitive_index) number: u32 }}
            struct Mesh {{
                @builtin(vertex_count) vertex_count: u32,
                @builtin(vertices) vertices: array<Vertex, 5>,
                @builtin(primitive_count) primitive_count: u32,
                @builtin(primitives) primitives: array<Primitive, 2>,
            }}
            var<workgroup> output: Mesh;
            @mesh(output) @workgroup_size(8) fn mesh(@builtin(local_invocation_index) i: u32) {{
                output.vertex_count = 5;
                output.primitive_count = 2;
                if i < 5 {{ output.vertices[i].position = vec4((f32(i) + 0.5 + {shift:?}) / 2.5 - 1, 0, 0.5, 1); }}
                if i < 2 {{ output.primitives[i] = Primitive({corners}, 8 + i); }}
            }}
            @fragment fn fragment(@builtin(primitive_index) number: u32) -> @location(0) f32 {{ return f32(number); }}"
        );
        let draw = Draw { size: [5, 1], colors: vec![vk::Format::R32_SFLOAT], ..Draw::default() };
        each_build_watched(FROM_1_2, &source, |build| {
            let job = Job::mesh(None, build.shader("mesh"), build.shader("fragment"), [1, 1, 1], draw.clone());
            ensure_near(member, &build.run(&job)?.color(0), expected)
        })
    })
}
