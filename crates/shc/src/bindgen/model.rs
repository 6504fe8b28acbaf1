//! What is generated, in terms that both languages share. Names are still as in the source.

use shc_types::Scalar;

pub(super) struct Model<'a> {
    /// The user's types, each with the size that it must have.
    pub host_types: Vec<(&'a str, u64)>,
    /// Each comes after those that it contains.
    pub structs: Vec<Struct<'a>>,
    /// The module's own `const` declarations.
    pub constants: Vec<Constant>,
    /// Ordered by section.
    pub groups: Vec<Group<'a>>,
}

/// `element`, inside arrays of these lengths, the outermost first.
#[derive(Clone)]
pub(super) struct Type<'a> {
    pub element: Element<'a>,
    pub lengths: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) enum Element<'a> {
    /// An `f16` is held as its bits.
    Scalar(Scalar),
    /// By its place in [`Model::structs`].
    Struct(usize),
    /// As the user spelled it.
    Host(&'a str),
}

pub(super) struct Struct<'a> {
    pub name: String,
    /// With no gaps between them or after them.
    pub fields: Vec<Field<'a>>,
    pub size: u64,
    /// The alignment to lower it to, where its own would add bytes after the last field.
    pub packing: Option<u64>,
    pub constants: Vec<Constant>,
}

pub(super) struct Field<'a> {
    /// Absent for padding.
    pub name: Option<&'a str>,
    pub ty: Type<'a>,
    pub offset: u64,
}

/// The constants that describe one declaration.
pub(super) struct Group<'a> {
    pub section: &'static str,
    pub name: &'a str,
    pub constants: Vec<Constant>,
}

pub(super) struct Constant {
    pub name: String,
    pub value: Literal,
}

pub(super) enum Literal {
    Text(String),
    Bool(bool),
    Int(Scalar, i128),
    F32(f32),
    F64(f64),
    /// Never empty, and all of one type.
    List(Vec<Literal>),
}

impl Constant {
    pub fn new(name: impl Into<String>, value: Literal) -> Self {
        Self { name: name.into(), value }
    }

    pub fn u32(name: impl Into<String>, value: u32) -> Self {
        Self::new(name, Literal::Int(Scalar::U32, value.into()))
    }

    /// A size or an offset, which is a `VkDeviceSize`.
    pub fn bytes(name: impl Into<String>, value: u64) -> Self {
        Self::new(name, Literal::Int(Scalar::U64, value.into()))
    }
}
