//! What a coding agent needs to reach the server.

use super::{Case, Command, Step};
use crate::catalog::{Engine, Os};
use itertools::Itertools;

/// The longest reply that an agent is told to ask for.
const REPLY_TOKENS: u32 = 8192;

/// `name` is the model's name on that server.
pub(super) fn connecting(command: &Command, case: &Case, name: &str) -> Vec<Step> {
    let Command { address, context, .. } = command;
    let reply = REPLY_TOKENS.min(context / 4);
    // Ollama's server has no setting for thinking, so each request has to carry one.
    let per_request = case.thinking().filter(|_| command.engine == Engine::Ollama);
    let effort = per_request.map_or(String::new(), |setting| {
        format!(r#""options": {{"reasoningEffort": "{}"}}, "#, setting.reasoning_effort())
    });
    let opencode = format!(
        r#"{{"provider": {{"local": {{"npm": "@ai-sdk/openai-compatible", "options": {{"baseURL": "{address}/v1"}}, "models": {{"{name}": {{{effort}"limit": {{"context": {context}, "output": {reply}}}}}}}}}}}, "model": "local/{name}", "small_model": "local/{name}"}}"#
    );
    // Its attribution header changes with every request, so no prompt would ever be cached.
    let variables = [
        ("ANTHROPIC_BASE_URL", address.clone()),
        ("ANTHROPIC_AUTH_TOKEN", "local".into()),
        ("ANTHROPIC_DEFAULT_OPUS_MODEL", name.into()),
        ("ANTHROPIC_DEFAULT_SONNET_MODEL", name.into()),
        ("ANTHROPIC_DEFAULT_HAIKU_MODEL", name.into()),
        ("CLAUDE_CODE_ATTRIBUTION_HEADER", "0".into()),
        ("CLAUDE_CODE_MAX_CONTEXT_TOKENS", context.to_string()),
        ("CLAUDE_CODE_MAX_OUTPUT_TOKENS", reply.to_string()),
    ];
    let set = |(variable, value): &(&str, String)| match case.shell() {
        Os::Windows => format!("$env:{variable}='{value}';"),
        Os::Linux | Os::Macos => format!("{variable}={value}"),
    };
    let claude_code = match command.engine {
        Engine::Mlx => Step::telling(
            "Claude Code needs Anthropic's API, which mlx-lm lacks. Choose llama.cpp for it.",
        ),
        _ => Step::new(
            "For Claude Code, run this in another terminal, in your project's folder.",
            format!("{} claude --model {name}", variables.iter().map(set).join(" ")),
        ),
    };
    vec![
        Step::telling(format!(
            "The base URL is {address}/v1, the model's name is {name}, and any key will do."
        )),
        Step::new("For OpenCode, save this as opencode.json in your project's folder.", opencode),
        claude_code,
    ]
}
