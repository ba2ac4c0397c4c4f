//! Column storage: parallel vectors behind a small index type.

/// Declares a 32-bit index type. `Option` of it is no larger.
macro_rules! index {
    ($(#[$doc:meta])* $id:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(std::num::NonZeroU32);

        impl $id {
            pub fn new(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            pub fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl<T> std::ops::Index<$id> for Vec<T> {
            type Output = T;
            fn index(&self, id: $id) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$id> for Vec<T> {
            fn index_mut(&mut self, id: $id) -> &mut T {
                &mut self[id.index()]
            }
        }
    };
}
pub(crate) use index;

/// Declares a row type, a table with one vector per field, and the table's index type.
macro_rules! columns {
    (
        $(#[$table_doc:meta])* $table:ident[$id:ident] of $row:ident {
            $(#[$first_doc:meta])* $first:ident: $first_type:ty,
            $($(#[$doc:meta])* $field:ident: $type:ty,)*
        }
    ) => {
        $crate::model::index!(#[doc = concat!("A row of [`", stringify!($table), "`].")] $id);

        #[doc = concat!("One row of [`", stringify!($table), "`].")]
        #[derive(Clone, Debug, PartialEq)]
        pub struct $row {
            $(#[$first_doc])* pub $first: $first_type,
            $($(#[$doc])* pub $field: $type,)*
        }

        $(#[$table_doc])*
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $table {
            $(#[$first_doc])* pub $first: Vec<$first_type>,
            $($(#[$doc])* pub $field: Vec<$type>,)*
        }

        impl $table {
            pub fn len(&self) -> usize {
                self.$first.len()
            }

            pub fn is_empty(&self) -> bool {
                self.$first.is_empty()
            }

            pub fn ids(&self) -> impl DoubleEndedIterator<Item = $id> + ExactSizeIterator + Clone + use<> {
                (0..self.len()).map($id::new)
            }

            pub fn row(&self, id: $id) -> $row {
                $row { $first: Clone::clone(&self.$first[id]), $($field: Clone::clone(&self.$field[id]),)* }
            }

            pub fn push(&mut self, row: $row) {
                self.$first.push(row.$first);
                $(self.$field.push(row.$field);)*
            }

            pub fn reserve(&mut self, rows: usize) {
                self.$first.reserve_exact(rows);
                $(self.$field.reserve_exact(rows);)*
            }

            /// Returns how many rows were dropped.
            pub fn retain(&mut self, keep: impl Fn(&Self, $id) -> bool) -> usize {
                let dropped = self.ids().filter(|&id| !keep(self, id)).count();
                if dropped > 0 {
                    *self = self.ids().filter(|&id| keep(self, id)).map(|id| self.row(id)).collect();
                }
                dropped
            }

            /// Sorts the rows, a column at a time so that the table is never held twice.
            pub fn sort_by(&mut self, compare: impl Fn(&Self, $id, $id) -> std::cmp::Ordering + Sync) {
                use rayon::slice::ParallelSliceMut;
                let mut order: Vec<$id> = self.ids().collect();
                // The stable sort profits from the long sorted runs that profilers write.
                order.par_sort_by(|&a, &b| compare(self, a, b));
                if order.is_sorted() {
                    return;
                }
                self.$first = order.iter().map(|&id| Clone::clone(&self.$first[id])).collect();
                $(self.$field = order.iter().map(|&id| Clone::clone(&self.$field[id])).collect();)*
            }
        }

        impl FromIterator<$row> for $table {
            fn from_iter<I: IntoIterator<Item = $row>>(rows: I) -> Self {
                let rows = rows.into_iter();
                let mut table = Self::default();
                table.reserve(rows.size_hint().0);
                rows.for_each(|row| table.push(row));
                table
            }
        }
    };
}
pub(crate) use columns;

/// Many short lists in one allocation.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// Deals `members` into `count` groups, keeping their order within each.
    pub fn new(count: usize, members: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0u32; count + 1];
        members.clone().for_each(|(group, _)| starts[group + 1] += 1);
        (0..count).for_each(|group| starts[group + 1] += starts[group]);
        let mut items = members.clone().next().map_or_default(|(_, any)| vec![any; starts[count] as usize]);
        let mut next = starts.clone();
        for (group, item) in members {
            items[next[group] as usize] = item;
            next[group] += 1;
        }
        Self { starts, items }
    }

    pub fn get(&self, group: usize) -> &[T] {
        self.range(group..group + 1)
    }

    /// The members of neighbouring groups, together.
    pub fn range(&self, groups: std::ops::Range<usize>) -> &[T] {
        &self.items[self.places(groups)]
    }

    /// Where those members are among the members of all groups.
    pub fn places(&self, groups: std::ops::Range<usize>) -> std::ops::Range<usize> {
        self.starts[groups.start] as usize..self.starts[groups.end] as usize
    }
}
