//! Enumerations that the source spells.

/// Declares an enumeration whose variants have a spelling in WGSL.
#[macro_export]
macro_rules! spelled {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            /// Every variant, in the order of its discriminant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

/// Declares a set of a [`spelled!`] enumeration's variants, one bit each. Too many variants fail the build.
#[macro_export]
macro_rules! set_of {
    ($(#[$meta:meta])* $visibility:vis struct $set:ident($bits:ty) of $member:ty) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $visibility struct $set($bits);

        const _: () = assert!(<$member>::ALL.len() <= <$bits>::BITS as usize);

        impl $set {
            pub const NONE: Self = Self(0);
            pub const ALL: Self = Self::of(<$member>::ALL);

            pub const fn of(members: &[$member]) -> Self {
                match members {
                    [] => Self::NONE,
                    [first, rest @ ..] => Self::of(rest).with(*first),
                }
            }

            #[inline]
            #[must_use]
            pub const fn with(self, member: $member) -> Self {
                Self(self.0 | 1 << member as u32)
            }

            #[inline]
            #[must_use]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            #[inline]
            #[must_use]
            pub const fn intersection(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }

            #[inline]
            #[must_use]
            pub const fn difference(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            #[inline]
            pub const fn contains(self, member: $member) -> bool {
                self.0 & 1 << member as u32 != 0
            }

            #[inline]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// The member that is declared first.
            #[inline]
            pub fn first(self) -> Option<$member> {
                <$member>::ALL.get(self.0.trailing_zeros() as usize).copied()
            }

            pub fn iter(self) -> impl Iterator<Item = $member> + Clone {
                <$member>::ALL.iter().copied().filter(move |&member| self.contains(member))
            }
        }
    };
}
