//! Vulkan's name and number for each texel format.

use shc_types::TexelFormat::{self, *};

use super::ViewFormat;

/// SPIR-V has no BGRA format, so the shader swaps red and blue itself, through an RGBA view.
pub(super) fn view_format(format: TexelFormat) -> ViewFormat {
    let (name, value) = match format {
        Rgba8Unorm | Bgra8Unorm => ("R8G8B8A8_UNORM", 37),
        Rgba8Snorm => ("R8G8B8A8_SNORM", 38),
        Rgba8Uint => ("R8G8B8A8_UINT", 41),
        Rgba8Sint => ("R8G8B8A8_SINT", 42),
        Rgba16Unorm => ("R16G16B16A16_UNORM", 91),
        Rgba16Snorm => ("R16G16B16A16_SNORM", 92),
        Rgba16Uint => ("R16G16B16A16_UINT", 95),
        Rgba16Sint => ("R16G16B16A16_SINT", 96),
        Rgba16Float => ("R16G16B16A16_SFLOAT", 97),
        Rgba32Uint => ("R32G32B32A32_UINT", 107),
        Rgba32Sint => ("R32G32B32A32_SINT", 108),
        Rgba32Float => ("R32G32B32A32_SFLOAT", 109),
        Rg8Unorm => ("R8G8_UNORM", 16),
        Rg8Snorm => ("R8G8_SNORM", 17),
        Rg8Uint => ("R8G8_UINT", 20),
        Rg8Sint => ("R8G8_SINT", 21),
        Rg16Unorm => ("R16G16_UNORM", 77),
        Rg16Snorm => ("R16G16_SNORM", 78),
        Rg16Uint => ("R16G16_UINT", 81),
        Rg16Sint => ("R16G16_SINT", 82),
        Rg16Float => ("R16G16_SFLOAT", 83),
        Rg32Uint => ("R32G32_UINT", 101),
        Rg32Sint => ("R32G32_SINT", 102),
        Rg32Float => ("R32G32_SFLOAT", 103),
        R8Unorm => ("R8_UNORM", 9),
        R8Snorm => ("R8_SNORM", 10),
        R8Uint => ("R8_UINT", 13),
        R8Sint => ("R8_SINT", 14),
        R16Unorm => ("R16_UNORM", 70),
        R16Snorm => ("R16_SNORM", 71),
        R16Uint => ("R16_UINT", 74),
        R16Sint => ("R16_SINT", 75),
        R16Float => ("R16_SFLOAT", 76),
        R32Uint => ("R32_UINT", 98),
        R32Sint => ("R32_SINT", 99),
        R32Float => ("R32_SFLOAT", 100),
        R64Uint => ("R64_UINT", 110),
        Rgb10a2Unorm => ("A2B10G10R10_UNORM_PACK32", 64),
        Rgb10a2Uint => ("A2B10G10R10_UINT_PACK32", 68),
        Rg11b10Ufloat => ("B10G11R11_UFLOAT_PACK32", 122),
    };
    ViewFormat { name: format!("VK_FORMAT_{name}"), value }
}
