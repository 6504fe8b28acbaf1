//! The parts of the language that are off until something turns them on.

use crate::{set_of, spelled};

/// Who defines an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Wgsl,
    Shc,
    /// wgpu, whose dialect turns all of these on.
    Wgpu,
    /// A proposal for WebGPU.
    Draft,
}

macro_rules! extensions {
    ($($(#[$doc:meta])* $variant:ident $name:literal $origin:ident $directive:tt [$($implied:ident)*];)*) => {
        spelled! {
            pub enum Extension { $($(#[$doc])* $variant = $name,)* }
        }

        impl Extension {
            pub const fn origin(self) -> Origin {
                match self { $(Self::$variant => Origin::$origin,)* }
            }

            /// The directive that names it, if one does.
            pub const fn directive(self) -> Option<&'static str> {
                match self { $(Self::$variant => extensions!(@directive $directive),)* }
            }

            /// The others that turning this one on turns on.
            pub const fn implies(self) -> Extensions {
                match self { $(Self::$variant => const { Extensions::of(&[$(Self::$implied),*]) },)* }
            }
        }
    };
    (@directive -) => { None };
    (@directive $word:ident) => { Some(stringify!($word)) };
}

extensions! {
    //                   name                                     origin  directive  implies
    F16                  "f16"                                    Wgsl    enable     [];
    ClipDistances        "clip_distances"                         Wgsl    enable     [];
    DualSourceBlending   "dual_source_blending"                   Wgsl    enable     [];
    Subgroups            "subgroups"                              Wgsl    enable     [];
    PrimitiveIndex       "primitive_index"                        Wgsl    enable     [];
    SubgroupSizeControl  "subgroup_size_control"                  Wgsl    enable     [Subgroups];
    IntegerOps           "shc_integer_ops"                        Shc     enable     [];
    BindingArray         "wgpu_binding_array"                     Wgpu    enable     [];
    F64                  "wgpu_f64"                               Wgpu    enable     [];
    Int16                "wgpu_int16"                             Wgpu    enable     [];
    RayQuery             "wgpu_ray_query"                         Wgpu    enable     [];
    VertexReturn         "wgpu_ray_query_vertex_return"           Wgpu    enable     [];
    RayPipeline          "wgpu_ray_tracing_pipeline"              Wgpu    enable     [RayQuery];
    InvocationReorder    "wgpu_ray_tracing_invocation_reorder"    Wgpu    enable     [];
    MeshShader           "wgpu_mesh_shader"                       Wgpu    enable     [];
    CooperativeMatrix    "wgpu_cooperative_matrix"                Wgpu    enable     [];
    PerVertex            "wgpu_per_vertex"                        Wgpu    enable     [];
    DebugPrintf          "wgpu_debug_printf"                      Wgpu    enable     [];
    DrawIndex            "draw_index"                             Wgpu    enable     [];
    /// All that wgpu has without an `enable`, such as 64-bit integers.
    Wgpu                 "wgpu"                                   Wgpu    -          [];
    SubgroupMatrix       "chromium_experimental_subgroup_matrix"  Draft   enable     [Subgroups];
    AtomicVec2uMinMax    "atomic_vec2u_min_max"                   Draft   enable     [];
    TexelBuffers         "texel_buffers"                          Draft   requires   [];
}

set_of!(pub struct Extensions(u32) of Extension);

impl Extensions {
    /// What wgpu's dialect turns on. wgpu has subgroups, but refuses the directive.
    pub const WGPU: Self = Self::from_origin(Origin::Wgpu, Extension::ALL).with(Extension::Subgroups);
    /// Those that a message may suggest to someone who has not turned them on.
    pub const FAMILIAR: Self =
        Self::from_origin(Origin::Wgsl, Extension::ALL).union(Self::from_origin(Origin::Shc, Extension::ALL));

    const fn from_origin(origin: Origin, candidates: &[Extension]) -> Self {
        match candidates {
            [] => Self::NONE,
            [first, rest @ ..] if first.origin() as u8 == origin as u8 => Self::from_origin(origin, rest).with(*first),
            [_, rest @ ..] => Self::from_origin(origin, rest),
        }
    }

    /// Whether something that needs `extension`, if any, is available with these.
    #[inline]
    pub fn allow(self, extension: Option<Extension>) -> bool {
        extension.is_none_or(|extension| self.contains(extension))
    }
}
