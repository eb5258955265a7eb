use std::ops::{Deref, DerefMut};

/// A list that has a value at any index it is asked for, and little spare room.
#[derive(Default)]
pub struct Table<T>(Vec<T>);

impl<T: Default> Table<T> {
    #[inline]
    pub fn slot(&mut self, index: usize) -> &mut T {
        if index >= self.0.len() {
            let length = index + 1 + index / 8;
            self.0.reserve_exact(length - self.0.len());
            self.0.resize_with(length, T::default);
        }
        &mut self.0[index]
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<T>()
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Table<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
