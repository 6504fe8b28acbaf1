//! Cooperative matrices, which the invocations of a subgroup hold together.

use crate::{Scalar, spelled};

spelled! {
    /// A matrix's place in `result = left * right + result`.
    pub enum MatrixRole {
        Left = "left",
        Right = "right",
        Result = "result",
    }
}

impl MatrixRole {
    /// wgpu's name for it.
    pub const fn letter(self) -> &'static str {
        match self {
            Self::Left => "A",
            Self::Right => "B",
            Self::Result => "C",
        }
    }
}

/// One type, whether it is written `coop_mat8x8<f32, A>` or `subgroup_matrix_left<f32, 8, 8>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooperativeMatrix {
    pub role: MatrixRole,
    pub scalar: Scalar,
    pub rows: u16,
    pub columns: u16,
}

impl CooperativeMatrix {
    /// The scalar that stands for a component in the shader, which cannot compute with 8 bits.
    pub const fn shader_scalar(self) -> Scalar {
        match self.scalar {
            Scalar::I8 => Scalar::I32,
            Scalar::U8 => Scalar::U32,
            other => other,
        }
    }
}
