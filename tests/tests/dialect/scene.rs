//! A small scene, a grid of rays, and what each ray meets.

use std::array::from_fn;

use shc_tests::gpu::Geometry::{Boxes, Opaque, Translucent};
use shc_tests::gpu::{Instance, Point};

pub const RAYS: usize = 16;
pub const DIRECTION: Point = [0.0, 0.0, 1.0];

/// The same rays, for a shader.
pub const WGSL: &str = "
    @group(0) @binding(0) var scene: acceleration_structure;
    const DIRECTION = vec3f(0, 0, 1);
    fn origin(ray: u32) -> vec3f { return vec3f(f32(ray % 4) + 0.25, f32(ray / 4) + 0.375, -1); }";

pub fn origin(ray: usize) -> Point {
    [(ray % 4) as f32 + 0.25, (ray / 4) as f32 + 0.375, -1.0]
}

/// The cull mask of the instance that has boxes.
pub const BOXES: u32 = 4;

/// Each triangle lies flat at its own depth, and no ray grazes an edge.
pub fn instances() -> Vec<Instance> {
    let wedge = |x: f32, y: f32, side: f32, z: f32| [[x, y, z], [x + side, y, z], [x, y + side, z]];
    let [a, b, c] = wedge(0.0, 0.0, 1.5, 0.5);
    let place = |scale: f32, [x, y, z]: Point| [[scale, 0.0, 0.0, x], [0.0, scale, 0.0, y], [0.0, 0.0, scale, z]];
    let flat = vec![
        Opaque(vec![wedge(0.0, 0.0, 5.0, 6.0)]),
        Translucent(vec![wedge(0.0, 0.0, 2.0, 2.0), wedge(0.0, 1.0, 2.0, 3.0)]),
    ];
    vec![
        Instance { geometries: flat, transform: place(1.0, [0.0; 3]), custom_data: 70, mask: 1 },
        Instance {
            geometries: vec![Opaque(vec![[a, c, b]])],
            transform: place(2.0, [1.0, 1.0, 3.0]),
            custom_data: 90,
            mask: 2,
        },
        Instance {
            geometries: vec![Boxes(vec![[[3.0, 0.0, 0.0], [4.0, 1.0, 2.0]]])],
            transform: place(1.0, [0.0; 3]),
            custom_data: 5,
            mask: BOXES as u8,
        },
    ]
}

/// Where a ray crosses a triangle.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub t: f32,
    /// The indices of the instance, the geometry and the primitive.
    pub indices: [usize; 3],
    pub custom_data: u32,
    pub is_opaque: bool,
    pub is_front: bool,
    pub barycentrics: [f32; 2],
    /// In object space.
    pub corners: [Point; 3],
    pub scale: f32,
    pub translation: Point,
}

/// Every triangle that the ray's line crosses in the instances of `mask`, nearest first.
pub fn crossings(ray: usize, mask: u32) -> Vec<Crossing> {
    let mut found = Vec::new();
    for (index, instance) in instances().iter().enumerate().filter(|(_, instance)| u32::from(instance.mask) & mask != 0)
    {
        let (scale, translation) = (instance.transform[0][0], instance.transform.map(|row| row[3]));
        for (geometry, shape) in instance.geometries.iter().enumerate() {
            let (Opaque(triangles) | Translucent(triangles)) = shape else { continue };
            for (primitive, &corners) in triangles.iter().enumerate() {
                let [a, b, c]: [Point; 3] = corners.map(|p| from_fn(|axis| p[axis] * scale + translation[axis]));
                let area = |p: Point, q: Point| (p[0] - a[0]) * (q[1] - a[1]) - (p[1] - a[1]) * (q[0] - a[0]);
                let [u, v] = [area(origin(ray), c), area(b, origin(ray))].map(|part| part / area(b, c));
                if u > 0.0 && v > 0.0 && u + v < 1.0 {
                    found.push(Crossing {
                        t: a[2] - origin(ray)[2],
                        indices: [index, geometry, primitive],
                        custom_data: instance.custom_data,
                        is_opaque: matches!(shape, Opaque(_)),
                        // Its normal points back along the ray.
                        is_front: area(b, c) < 0.0,
                        barycentrics: [u, v],
                        corners,
                        scale,
                        translation,
                    });
                }
            }
        }
    }
    found.sort_by(|a, b| a.t.total_cmp(&b.t));
    found
}

impl Crossing {
    pub fn to_object(self, point: Point) -> Point {
        from_fn(|axis| (point[axis] - self.translation[axis]) / self.scale)
    }
}
