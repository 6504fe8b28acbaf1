#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_debug_printf : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Factors { float16_t factors[]; };
layout(binding = 1) coherent buffer Sums { uint64_t count; float total; float sums[]; };
layout(binding = 2, r32ui) uniform coherent uimageBuffer texels;

void main() {
    coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> b;
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c = coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(1.0);
    for (uint i = 0; i < gl_NumWorkGroups.x; i++) {
        coopMatLoad(a, factors, 128 * i, 8, gl_CooperativeMatrixLayoutRowMajor);
        coopMatLoad(b, factors, 128 * i + 64, 8, gl_CooperativeMatrixLayoutColumnMajor);
        c = coopMatMulAdd(-a, b + b, c) * 0.5;
    }
    coopMatStore(coopmat<int, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(c), sums, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    atomicAdd(total, c[c.length() - 1]);
    atomicMax(count, uint64_t(imageAtomicAdd(texels, 3, imageLoad(texels, 1).x)) << 32);
    debugPrintfEXT("%f", total);
}
