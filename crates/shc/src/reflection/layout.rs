//! The public description of types and their layout.

data! {
    /// A structure, laid out as the host must lay it out.
    pub struct Struct {
        /// Its name.
        pub name: String,
        /// In bytes, counting one element for a runtime-sized array.
        pub size: u64,
        /// In bytes.
        pub align: u32,
        /// In the order of their offsets.
        pub members: Vec<Member>,
    }

    /// A member of a [`Struct`].
    pub struct Member {
        /// Its name.
        pub name: String,
        /// In bytes from the start of the structure.
        pub offset: u32,
        /// The size of its type in bytes, counting one element for a runtime-sized array.
        pub size: u64,
        /// Its type.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: Type,
    }

    /// A scalar type.
    #[derive(Copy, Eq, Hash)]
    pub enum Scalar {
        /// `bool`. As a specialization constant it is a four-byte `VkBool32`.
        Bool,
        /// `i32`.
        I32,
        /// `u32`.
        U32,
        /// `f32`.
        F32,
        /// `f16`.
        F16,
        /// `i16`.
        I16,
        /// `u16`.
        U16,
        /// `i64`.
        I64,
        /// `u64`.
        U64,
        /// `f64`.
        F64,
    }

    /// The dimensionality of a texture.
    #[derive(Copy, Eq, Hash)]
    pub enum Dimension {
        /// One coordinate.
        #[cfg_attr(feature = "json", serde(rename = "1d"))]
        D1,
        /// Two coordinates.
        #[cfg_attr(feature = "json", serde(rename = "2d"))]
        D2,
        /// Three coordinates.
        #[cfg_attr(feature = "json", serde(rename = "3d"))]
        D3,
        /// Six faces.
        Cube,
    }

    /// A type that the host can see.
    #[cfg_attr(feature = "json", serde(tag = "kind"))]
    pub enum Type {
        /// One number.
        #[non_exhaustive]
        Scalar {
            /// Its type.
            scalar: Scalar,
        },
        /// `atomic<T>`, laid out as `T`. An `atomic<vec2u>` is given as a `u64`.
        #[non_exhaustive]
        Atomic {
            /// `T`.
            scalar: Scalar,
        },
        /// `vecN<T>`.
        #[non_exhaustive]
        Vector {
            /// `T`.
            scalar: Scalar,
            /// `N`.
            components: u32,
        },
        /// `matCxR<T>`, stored column by column.
        #[non_exhaustive]
        Matrix {
            /// `T`.
            scalar: Scalar,
            /// `C`.
            columns: u32,
            /// `R`.
            rows: u32,
            /// Bytes from one column to the next.
            stride: u64,
        },
        /// `array<T, N>` or `array<T>`.
        #[non_exhaustive]
        Array {
            /// `T`.
            element: Box<Type>,
            /// `N`.
            length: Option<u32>,
            /// Bytes from one element to the next.
            stride: u64,
        },
        /// A structure.
        #[non_exhaustive]
        Struct {
            /// Its place in [`Reflection::structs`](super::Reflection::structs).
            index: usize,
        },
        /// `buffer<N>` or `buffer`: bytes that the shader views as it chooses.
        #[non_exhaustive]
        Buffer {
            /// `N`.
            size: Option<u32>,
        },
        /// A sampled, depth or external texture.
        #[non_exhaustive]
        Texture {
            /// Its dimensionality.
            dimension: Dimension,
            /// Whether it has layers.
            arrayed: bool,
            /// Whether it has several samples a texel.
            multisampled: bool,
            /// Whether it is a depth texture.
            depth: bool,
            /// The type of a channel in the shader.
            scalar: Scalar,
        },
        /// A storage texture.
        #[non_exhaustive]
        StorageTexture {
            /// Its dimensionality.
            dimension: Dimension,
            /// Whether it has layers.
            arrayed: bool,
            /// The texel format, as WGSL spells it.
            format: String,
            /// The format of the image view to bind. For `bgra8unorm` that is `VK_FORMAT_R8G8B8A8_UNORM`.
            #[cfg_attr(feature = "json", serde(default))]
            view_format: ViewFormat,
        },
        /// `texel_buffer<F, A>`.
        #[non_exhaustive]
        TexelBuffer {
            /// `F`, as WGSL spells it.
            format: String,
            /// The format of the buffer view to bind.
            view_format: ViewFormat,
        },
        /// `acceleration_structure`.
        #[non_exhaustive]
        AccelerationStructure {
            /// Whether the shader may read vertex positions, so that it must be built with
            /// `VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_BIT_KHR`.
            vertex_return: bool,
        },
        /// `sampler` or `sampler_comparison`.
        #[non_exhaustive]
        Sampler {
            /// Whether it compares depths.
            comparison: bool,
        },
    }

    /// The `VkFormat` of an image view or a buffer view.
    #[derive(Default, Eq, Hash)]
    pub struct ViewFormat {
        /// Vulkan's name, such as `VK_FORMAT_R32_UINT`.
        pub name: String,
        /// Vulkan's number.
        pub value: i32,
    }
}
