//! The structures that describe a ray and what it hit.

use crate::{Scalar, TypeId, spelled};

spelled! {
    pub enum RayStruct {
        Desc = "RayDesc",
        Intersection = "RayIntersection",
    }
}

const VEC3: TypeId = TypeId::vector(3, Scalar::F32);
const TRANSFORM: TypeId = TypeId::matrix(4, 3, Scalar::F32);

impl RayStruct {
    pub const fn members(self) -> &'static [(&'static str, TypeId)] {
        match self {
            Self::Desc => &[
                ("flags", TypeId::U32),
                ("cull_mask", TypeId::U32),
                ("tmin", TypeId::F32),
                ("tmax", TypeId::F32),
                ("origin", VEC3),
                ("dir", VEC3),
            ],
            Self::Intersection => {
                const {
                    &[
                        ("kind", TypeId::U32),
                        ("t", TypeId::F32),
                        ("instance_custom_data", TypeId::U32),
                        ("instance_index", TypeId::U32),
                        ("sbt_record_offset", TypeId::U32),
                        ("geometry_index", TypeId::U32),
                        ("primitive_index", TypeId::U32),
                        ("barycentrics", TypeId::vector(2, Scalar::F32)),
                        ("front_face", TypeId::BOOL),
                        ("object_to_world", TRANSFORM),
                        ("world_to_object", TRANSFORM),
                    ]
                }
            }
        }
    }
}
