//! Size thresholds that the tests of a dependent crate can shrink. `cfg!(test)` cannot, since it is false in a
//! dependency.

/// Selects the value of every [`Tuned`] threshold. It affects speed and the code paths taken, never a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    Production,
    /// Thresholds so low that small inputs cross them.
    Test,
}

/// A threshold with a value for each [`Tuning`].
#[derive(Clone, Copy)]
pub struct Tuned<T> {
    pub production: T,
    pub test: T,
}

impl<T> Tuned<T> {
    #[inline]
    pub fn get(self, tuning: Tuning) -> T {
        match tuning {
            Tuning::Production => self.production,
            Tuning::Test => self.test,
        }
    }
}
