//! A way of running on one maker's hardware. Its parts may each have runs, and the whole none.

use super::{Deployment, Request};
use crate::catalog::{Engine, Market, Platform, Split};
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Way {
    pub platform: Platform,
    pub market: Market,
    /// The engine whose kernels do the work.
    pub engine: Engine,
    /// `None` for one chip.
    pub split: Option<Split>,
    pub is_offloaded: bool,
    pub many_users: bool,
}

impl Way {
    /// Its name in the JSON documents: `llama.cpp+tensor+offload+users@rocm-desktop`.
    pub fn id(&self) -> String {
        let parts = [
            self.split.map(Into::into),
            self.is_offloaded.then_some("offload"),
            self.many_users.then_some("users"),
        ];
        let parts =
            parts.into_iter().flatten().fold(self.engine.to_string(), |id, part| id + "+" + part);
        format!("{parts}@{}-{}", self.platform, self.market)
    }

    pub(super) fn serialize_id<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.id().serialize(serializer)
    }
}

impl Deployment<'_> {
    pub fn way(&self, request: Request) -> Way {
        Way {
            platform: self.chip.family.platform,
            market: self.chip.family.market,
            engine: self.engine.backend(self.chip).kernels(),
            split: self.split(),
            is_offloaded: self.is_offloaded(),
            many_users: request.users > 1,
        }
    }
}
