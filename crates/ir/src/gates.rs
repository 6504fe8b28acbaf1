//! The options that decide which rules apply.

bitflags::bitflags! {
    /// A rule names one of these in lower case, after `when` or `unless`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Gates: u8 {
        /// The user promises that no integer division overflows or is by zero.
        const TRUSTED_DIVISION = 1;
        /// The target has SPV_INTEL_shader_integer_functions2.
        const INTEGER_FUNCTIONS2 = 1 << 1;
        /// The target has SPV_KHR_integer_dot_product.
        const INTEGER_DOT_PRODUCT = 1 << 2;
        /// The driver's bit-field instructions are not to be used.
        const LOWER_BITFIELD = 1 << 3;
        /// The driver's integer sign is not to be used.
        const LOWER_SIGN = 1 << 4;
        /// The module has an `@invariant` position, so no float may be computed otherwise for being a constant.
        const INVARIANT = 1 << 5;
    }
}
