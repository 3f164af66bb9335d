//! How much context a set-up has room for.

use super::{Deployment, Request, largest};
use crate::catalog::MAX_PROMPT;

/// The most tokens, prompt and answer together, that a request may have: by the memory, and by
/// what the model was built for. On a server that is one request's, with any others waiting.
pub fn longest_context(deployment: &Deployment, users: u32) -> u32 {
    let built_for = deployment.shape.context;
    longest_up_to(
        if built_for > 0.0 { MAX_PROMPT.min(built_for as u32) } else { MAX_PROMPT },
        deployment,
        users,
    )
}

/// The tokens that all users' caches have room for together. A server's pool is counted as vLLM
/// logs it, in requests of this length, but as no less than one request can have.
pub fn cache_tokens(deployment: &Deployment, request: Request) -> u64 {
    let memory = deployment.memory(request);
    let tokens = match memory.pool {
        Some(pool) => {
            let requests = pool / memory.caches * f64::from(memory.running);
            (requests * deployment.allocated(request)).max(longest_context(deployment, 1).into())
        }
        None => {
            f64::from(longest_up_to(MAX_PROMPT, deployment, request.users))
                * f64::from(memory.running)
        }
    };
    tokens as u64
}

fn longest_up_to(max: u32, deployment: &Deployment, users: u32) -> u32 {
    largest(max, |tokens| deployment.holds(Request { users, ..Request::single(tokens, 0) }))
}
