//! Text to types and constants.

use shc_consteval::ValueId;
use shc_types::{Access, AddressSpace, Count, Dimension, Member, Scalar, SizeId, TexelFormat, Texture, TextureClass};
use shc_types::{CooperativeMatrix, MatrixRole, Type, TypeId};

use super::parse::{Parsed, Parser};

impl Parser<'_> {
    /// Its members are laid out as WGSL would without attributes.
    pub(super) fn structure(&mut self) -> Parsed<()> {
        let (name, mut align, mut size) = (self.word(), 1, 0u64);
        self.expect("{")?;
        let members = self.list(|this| {
            let name = this.word();
            this.expect(":")?;
            let ty = this.ty()?;
            let info = *this.module.store.info(ty);
            let offset = size.next_multiple_of(info.align.max(1).into());
            (align, size) = (info.align.max(align), offset + info.size);
            Ok(Member { name: this.module.store.add_text(name), ty, offset: offset as u32 })
        })?;
        self.expect("}")?;
        let text = self.module.store.add_text(name.split_once('.').map_or(name, |(shared, _)| shared));
        let ty = self.module.store.add_struct(text, &members, align, size.next_multiple_of(align.into()));
        self.named_types.insert(name, ty);
        Ok(())
    }

    pub(super) fn ty(&mut self) -> Parsed<TypeId> {
        let ty = if self.eat("array<") {
            Type::Array { element: self.ty()?, count: self.count()? }
        } else if self.eat("binding_array<") {
            Type::BindingArray { element: self.ty()?, count: self.count()? }
        } else if self.eat("ptr<") {
            self.pointer()?
        } else if self.eat("subgroup_matrix_") {
            self.cooperative_matrix()?
        } else if self.eat("atomic<vec2<u32>") {
            Type::AtomicVec2u
        } else {
            return self.named_type();
        };
        self.expect(">")?;
        Ok(self.module.store.intern(ty))
    }

    fn count(&mut self) -> Parsed<Count> {
        if !self.eat(",") {
            return Ok(Count::Runtime);
        }
        if !self.rest.starts_with('$') {
            return self.number().map(Count::Fixed);
        }
        let (size, sizes) = (Some(self.operand()?), &mut self.module.sizes);
        let position = sizes.iter().position(|&known| known == size).unwrap_or(sizes.len());
        sizes.extend((position == sizes.len()).then_some(size));
        Ok(Count::Override(SizeId(position as u32)))
    }

    fn pointer(&mut self) -> Parsed<Type> {
        let name = self.word();
        let space = AddressSpace::from_name(name).ok_or("an address space")?;
        self.expect(",")?;
        let pointee = self.ty()?;
        let access = if self.eat(",") {
            Access::from_name(self.word()).ok_or("an access mode")?
        } else {
            space.default_access()
        };
        Ok(Type::Pointer { space, access, pointee })
    }

    fn cooperative_matrix(&mut self) -> Parsed<Type> {
        let role = MatrixRole::from_name(self.word()).ok_or("a matrix's role")?;
        self.expect("<")?;
        let scalar = Scalar::from_name(self.word()).ok_or("a scalar")?;
        let columns = self.expect(",").and_then(|()| self.number())?;
        let rows = self.expect(",").and_then(|()| self.number())?;
        Ok(Type::CooperativeMatrix(CooperativeMatrix { role, scalar, rows, columns }))
    }

    /// A structure, or else whichever type without parts is spelled this way, so that the spellings exist only once.
    fn named_type(&mut self) -> Parsed<TypeId> {
        let line = self.rest;
        let word = self.word();
        let arguments = self.rest.starts_with('<').then(|| self.rest.find('>')).flatten().map_or(0, |end| end + 1);
        let spelling = &line[..word.len() + arguments];
        self.eat(&self.rest[..arguments]);
        if let Some(&known) = self.named_types.get(spelling) {
            return Ok(known);
        }
        let store = &mut self.module.store;
        let is_spelled_so = |ty| Some(store.intern(ty)).filter(|&id| store.display(id).to_string() == spelling);
        let found = types_without_parts().find_map(is_spelled_so).ok_or("a type")?;
        self.named_types.insert(spelling, found);
        Ok(found)
    }

    pub(super) fn constant(&mut self) -> Parsed<ValueId> {
        let line = self.rest;
        if let Some((scalar, bits)) = literal(self.word()) {
            return Ok(self.module.store.scalar(scalar, bits));
        }
        self.rest = line;
        let ty = self.ty().map_err(|_| "an operand")?;
        self.expect("(")?;
        let constant = if let Type::Scalar(scalar) = self.module.store.ty(ty) {
            let word = self.word();
            let bits = word.strip_prefix("0x").map_or(word.parse(), |digits| i128::from_str_radix(digits, 16));
            let mask = u64::MAX >> (64 - scalar.bits());
            self.module.store.scalar(scalar, bits.map_err(|_| "a number")? as u64 & mask)
        } else if self.rest.starts_with(')') {
            self.module.store.zero(ty)
        } else {
            let (parts, store) = (self.list(Self::constant)?, &mut self.module.store);
            match parts[..] {
                _ if store.part_count(ty) == Some(parts.len() as u32) => store.composite(ty, &parts),
                [part] => store.splat(ty, part),
                _ => return Err("one part, or all of them"),
            }
        };
        self.expect(")")?;
        Ok(constant)
    }
}

/// A boolean, or a 32-bit number with its suffix.
fn literal(word: &str) -> Option<(Scalar, u64)> {
    if let Ok(value) = word.parse::<bool>() {
        return Some((Scalar::Bool, value.into()));
    }
    let (scalar, bits) = match word.split_at_checked(word.len().checked_sub(1)?)? {
        (digits, "u") => (Scalar::U32, digits.parse().ok()?),
        (digits, "i") => (Scalar::I32, digits.parse::<i32>().ok()? as u32),
        (digits, "f") => (Scalar::F32, digits.parse::<f32>().ok()?.to_bits()),
        _ => return None,
    };
    Some((scalar, bits.into()))
}

fn types_without_parts() -> impl Iterator<Item = Type> {
    let scalars = || Scalar::ALL.iter().copied().filter(|scalar| !scalar.is_abstract());
    let numeric = scalars().flat_map(|scalar| {
        let vectors = (2..=4).map(move |size| Type::Vector { size, scalar });
        let matrices = (2..=4).flat_map(move |columns| (2..=4).map(move |rows| Type::Matrix { columns, rows, scalar }));
        [Type::Scalar(scalar), Type::Atomic(scalar)].into_iter().chain(vectors).chain(matrices)
    });
    let storage = TexelFormat::ALL
        .iter()
        .flat_map(|&format| Access::ALL.iter().map(move |&it| TextureClass::Storage(format, it)));
    let classes = scalars().map(TextureClass::Sampled).chain([TextureClass::Depth]).chain(storage);
    let textures = classes.flat_map(|class| {
        let shapes = [(false, false), (true, false), (false, true)];
        let texture =
            move |&dimension| shapes.map(|(arrayed, multisampled)| Texture { class, dimension, arrayed, multisampled });
        Dimension::ALL.iter().flat_map(texture)
    });
    let external =
        Texture { class: TextureClass::External, dimension: Dimension::D2, arrayed: false, multisampled: false };
    let samplers = [false, true].map(|comparison| Type::Sampler { comparison });
    let rays = [false, true]
        .into_iter()
        .flat_map(|vertex_return| [Type::AccelerationStructure { vertex_return }, Type::RayQuery { vertex_return }]);
    numeric
        .chain(samplers)
        .chain(rays)
        .chain([Type::HitObject])
        .chain([external].into_iter().chain(textures).map(Type::Texture))
}
