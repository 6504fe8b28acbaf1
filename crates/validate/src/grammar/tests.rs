use rspirv::grammar::{self as theirs, INSTRUCTION_TABLE};

use super::*;

#[test]
fn every_opcode_of_the_grammar_is_found_and_no_other() {
    let found = (0..=u16::MAX).filter_map(|opcode| Some((opcode, shape(opcode)?)));
    let found = found.map(|(opcode, shape)| (opcode, shape.name.get(), shape.operands.get().len()));
    assert!(found.eq(INSTRUCTION_TABLE.iter().map(|it| (it.opcode as u16, it.opname, it.operands.len()))));
}

#[test]
fn small_and_large_enumerants_are_found_and_no_others() {
    for value in 0..8192 {
        let expected = spirv::Decoration::from_u32(value).map(|decoration| format!("{decoration:?}"));
        assert_eq!(spelling(Kind::Decoration, value), expected);
        let expected = spirv::FPEncoding::from_u32(value).map(|encoding| format!("{encoding:?}"));
        assert_eq!(spelling(Kind::FPEncoding, value), expected);
    }
    assert!(enumerant(Kind::IdRef, 0).is_none());
}

#[test]
fn a_mask_is_spelled_bit_by_bit() {
    assert_eq!(spelling(Kind::ImageOperands, 0).unwrap(), "None");
    assert_eq!(spelling(Kind::ImageOperands, 0x4002).unwrap(), "Lod|Nontemporal");
    assert_eq!(spelling(Kind::ImageOperands, 1 << 31 | 2), None);
    let signed = "MatrixASignedComponentsKHR|MatrixBSignedComponentsKHR";
    assert_eq!(spelling(Kind::CooperativeMatrixOperands, 3).unwrap(), signed);
}

#[test]
fn each_extended_instruction_is_found_in_its_set() {
    assert_eq!(InstructionSet::GLSL.name.get(), "GLSL.std.450");
    assert_eq!(InstructionSet::DEBUG_INFO.name.get(), "NonSemantic.Shader.DebugInfo.100");
    for set in INSTRUCTION_SETS {
        let table = theirs::ext_inst_table(set.name.get()).unwrap();
        for number in 0..300 {
            let name = set.instruction(number).map(|instruction| instruction.name.get());
            assert_eq!(name, table.lookup_opcode(number).map(|instruction| instruction.opname));
        }
    }
}
