//! The server of mlx-lm, which takes memory as it goes and so is told no context.

use super::{Case, Command, Step};
use crate::catalog::{KvFormat, Split, Thinking};
use itertools::Itertools;

pub(super) const PORT: u16 = 8080;
/// The server cuts an answer off at its cap, and a model that thinks first needs room for that.
const LEAST_CAP: u32 = 4096;

pub(super) fn server(command: &mut Command, case: &Case) {
    let Case { deployment, request, memory, allowance, .. } = case;
    let thinks = Thinking::of(&deployment.config.model).is_some();
    if deployment.split().is_some() {
        let backend = if deployment.link().rdma == Some(true) { "jaccl" } else { "ring" };
        command.add(format_args!(
            "mlx.launch --backend {backend} --hostfile /path/to/hosts.json -- python -m"
        ));
        command.note("The host file lists your Macs, and mlx.distributed_config writes it.");
    }
    command.add("mlx_lm.server --model");
    command.add_model(deployment);
    let cap = request.answer.max(LEAST_CAP).max(if thinks { allowance.context / 2 } else { 0 });
    command.option("--max-tokens", Some(cap));
    command.add_if(deployment.split() == Some(Split::Layer), "--pipeline");
    match deployment.config.kv {
        KvFormat::Q8 => command.add("--kv-bits 8 --quantized-kv-start 0"),
        KvFormat::Q4 => command.add("--kv-bits 4 --quantized-kv-start 0"),
        // The rules refuse the other quantized formats.
        _ => {}
    }
    command.option("--prefill-step-size", deployment.config.micro_batch);
    if memory.running > 1 {
        command.add(format_args!("--decode-concurrency {} --prompt-concurrency 1", memory.running));
    }
    if let Some((drafting, drafts)) = case.drafting() {
        let path = command.drafter_path(&drafting);
        command.add(format_args!("--draft-model {path} --num-draft-tokens {drafts}"));
    }
    command.option("--prompt-cache-size", allowance.saved_states);
    // It has no flag for a presence penalty.
    case.sampling_flags()
        .filter(|(flag, _)| flag != "--presence-penalty")
        .for_each(|(flag, value)| command.option(&flag, Some(value)));
    command.option("--chat-template-args", case.thinking().map(|it| case.quoted(&it.json())));
    command.benchmark = Some(Step::new(
        "Stop the server, run this, and copy all that it prints.",
        format!("mlx_lm.benchmark --model {} -p 2048 -g 128", command.model_name),
    ));
    // The terminal's chat takes no setting for thinking or for the cache's format.
    let is_plain = case.thinking().is_none() && deployment.config.kv == KvFormat::F16;
    if is_plain && deployment.split().is_none() && !case.is_for_an_agent() {
        let sampling = case
            .sampling_flags()
            .filter(|(flag, _)| flag == "--temp" || flag == "--top-p")
            .map(|(flag, value)| format!(" {flag} {value}"))
            .join("");
        command.last = Step::new(
            format!(
                "It has no page of its own. Give a chat program the address {}/v1, or stop it and chat in the terminal.",
                command.address
            ),
            format!("mlx_lm.chat --model {} --max-tokens {cap}{sampling}", command.model_name),
        );
    }
    // By default it answers any web page that the user opens.
    command.option("--allowed-origins", Some(command.address.clone()));
    command.listen(PORT);
}
