//! Quantities as types, with only the operators that mean something.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Sub};

macro_rules! quantity {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
        pub struct $name(pub f64);

        impl Mul<f64> for $name {
            type Output = Self;
            fn mul(self, factor: f64) -> Self {
                Self(self.0 * factor)
            }
        }

        impl Div<f64> for $name {
            type Output = Self;
            fn div(self, divisor: f64) -> Self {
                Self(self.0 / divisor)
            }
        }

        impl Div for $name {
            type Output = f64;
            fn div(self, other: Self) -> f64 {
                self.0 / other.0
            }
        }
    )*};
}

macro_rules! additive {
    ($($name:ident),*) => {$(
        impl $name {
            pub fn min(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            pub fn max(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }
        }

        impl Add for $name {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl Sub for $name {
            type Output = Self;
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
                items.fold(Self(0.0), Add::add)
            }
        }
    )*};
}

quantity! {
    /// An amount of memory.
    Bytes;
    /// A count of arithmetic operations.
    Flops;
    /// A duration.
    Seconds;
    /// Bytes a second.
    Bandwidth;
    /// Operations a second.
    Compute;
}

additive!(Bytes, Seconds);

const GIB: f64 = 1024.0 * 1024.0 * 1024.0;

impl Bytes {
    pub const fn from_gib(gib: f64) -> Self {
        Self(gib * GIB)
    }

    pub const fn from_gb(gb: f64) -> Self {
        Self(gb * 1e9)
    }

    pub fn gib(self) -> f64 {
        self.0 / GIB
    }

    pub fn gb(self) -> f64 {
        self.0 / 1e9
    }
}

impl Bandwidth {
    pub const fn from_gb_per_s(rate: f64) -> Self {
        Self(rate * 1e9)
    }

    pub fn gb_per_s(self) -> f64 {
        self.0 / 1e9
    }
}

impl Compute {
    pub const fn from_tflops(rate: f64) -> Self {
        Self(rate * 1e12)
    }

    pub fn tflops(self) -> f64 {
        self.0 / 1e12
    }
}

impl Seconds {
    pub const fn from_micros(micros: f64) -> Self {
        Self(micros * 1e-6)
    }

    pub const fn from_millis(millis: f64) -> Self {
        Self(millis * 1e-3)
    }
}

impl Div<Bandwidth> for Bytes {
    type Output = Seconds;
    fn div(self, rate: Bandwidth) -> Seconds {
        Seconds(self.0 / rate.0)
    }
}

impl Div<Compute> for Flops {
    type Output = Seconds;
    fn div(self, rate: Compute) -> Seconds {
        Seconds(self.0 / rate.0)
    }
}
