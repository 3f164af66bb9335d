//! Quantities as types, with only the operators that mean something.

use derive_more::{Add, AddAssign, Sub, Sum};
use serde::{Deserialize, Serialize, Serializer};
use std::ops::{Div, Mul};

macro_rules! quantities {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
        $(#[$attribute])*
        pub struct $name(pub f64);

        #[allow(dead_code, reason = "not every quantity needs both")]
        impl $name {
            pub fn min(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            pub fn max(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }
        }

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

quantities! {
    /// An amount of memory.
    #[derive(Add, AddAssign, Sub, Sum)]
    Bytes;
    /// The width of one stored weight, its share of any scales included.
    #[derive(Deserialize, Serialize)]
    Bits;
    /// A count of arithmetic operations.
    Flops;
    /// A duration.
    #[derive(Add, AddAssign, Sub, Sum, Serialize)]
    Seconds;
    /// Bytes a second.
    Bandwidth;
    /// Operations a second.
    Compute;
}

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

    pub fn mib(self) -> f64 {
        self.gib() * 1024.0
    }

    pub fn gb(self) -> f64 {
        self.0 / 1e9
    }

    /// The mean width of `weights` weights that take this much memory.
    pub fn per_weight(self, weights: f64) -> Bits {
        Bits(self.0 * 8.0 / weights)
    }
}

/// Documents give memory as a whole number of bytes.
impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.0.round() as u64)
    }
}

impl Bits {
    /// The memory that `weights` weights of this width take.
    pub fn for_weights(self, weights: f64) -> Bytes {
        Bytes(weights * self.0 / 8.0)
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

    pub fn millis(self) -> f64 {
        self.0 * 1e3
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
