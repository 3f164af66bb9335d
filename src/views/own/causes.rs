//! What holds a user's runs back, and what to do about it.

use super::checkup::{Cause, Checkup, Finding, Fix, needed_in_ram, predicted};
use super::diagnosis::test_name;
use crate::catalog::{ChipKind, Engine, InRam, KvFormat, Phase, Platform, Run, Split};
use crate::report::{Line, Span, sentence};
use crate::text::{figure, listed};
use itertools::Itertools;
use std::cmp::Reverse;
use std::mem::discriminant;

/// More would be a list to wade through, and no advice.
const MOST_MENDS: usize = 3;
/// Under this share of its estimate, a run is more like a CPU's than a slow GPU's.
const FAR_TOO_SLOW: f64 = 0.25;
/// What the owner of a card cannot learn from any output.
const WINDOWS_SPILLS: &str = " Windows spills a full VRAM into system RAM without an error: see whether \
    “Shared GPU memory” grows in Task Manager, and if so, shorten the context or put fewer layers on the card.";

/// One sentence for each fix, with its largest gain in each phase.
pub fn fixes(checkups: &[Checkup]) -> Vec<Line> {
    let gain = |(checkup, cause): &(&Checkup, Cause)| cause.tokens_per_s / checkup.measured;
    let all = checkups.iter().flat_map(|it| it.causes().into_iter().map(move |cause| (it, cause)));
    let all = all.sorted_by(|a, b| gain(b).total_cmp(&gain(a))).collect_vec();
    let sentence = |(first, cause): &(&Checkup, Cause)| {
        let of_this_fix =
            all.iter().filter(|(_, it)| discriminant(&it.fix) == discriminant(&cause.fix));
        let gains = of_this_fix
            .unique_by(|(checkup, _)| checkup.run.phase)
            .sorted_by_key(|(checkup, _)| Reverse(checkup.run.phase))
            .map(|(checkup, cause)| {
                let is_alone =
                    checkups.iter().filter(|it| it.run.phase == checkup.run.phase).count() == 1;
                let test = match checkup.run.phase {
                    _ if !is_alone => format!("“{}”", test_name(checkup, checkups)),
                    Phase::Prefill => "reading".into(),
                    Phase::Decode => "writing".into(),
                };
                let (now, then) =
                    (figure::precise(checkup.measured), figure::rough(cause.tokens_per_s));
                format!("{test} from {now} to about {then} tokens/s")
            });
        let mut line = advice(&first.run, cause.fix);
        line.push(format!(" That would take {}.", listed(gains, "and")));
        line
    };
    all.iter()
        .unique_by(|(_, cause)| discriminant(&cause.fix))
        .take(MOST_MENDS)
        .map(sentence)
        .collect()
}

fn advice(run: &Run, fix: Fix) -> Line {
    let code = |text: &str| Span::Code(text.into());
    match fix {
        Fix::Offload(None) => sentence!(
            "Part of the model was in system RAM, though all of it fits in the VRAM. Use {}, with no {} or {}.",
            code("-ngl 999"),
            code("-ot"),
            code("--n-cpu-moe")
        ),
        Fix::Offload(Some(in_ram)) => sentence!(
            "More was in system RAM than has to be. For a context as short as this test's, {} fits.",
            offload_flags(run, in_ram)
        ),
        Fix::FlashAttention => {
            sentence!("Flash attention was off. Turn it on with {}.", code("-fa on"))
        }
        Fix::MicroBatch(tokens) => sentence!(
            "The prompt was read in small pieces. Use {}, which takes a little more VRAM.",
            Span::Code(format!("-ub {tokens}"))
        ),
        Fix::Cuda => "This build uses Vulkan. Use llama.cpp's CUDA build.".into(),
        Fix::PlainCache if run.kv == KvFormat::F32 => {
            "The KV cache was 32-bit. Use a 16-bit one.".into()
        }
        Fix::PlainCache => "The KV cache was quantized, though a 16-bit one fits. Use that.".into(),
        Fix::Split(split) if run.engine == Engine::LlamaCpp => {
            let caution =
                if split == Split::Tensor { ", which llama.cpp calls experimental" } else { "" };
            sentence!(
                "The split was by {}s. Try {}{caution}.",
                run.split.to_string(),
                Span::Code(format!("-sm {split}"))
            )
        }
        Fix::Split(split) => {
            format!("The split was by {}s. Try one by {split}s.", run.split).into()
        }
        Fix::OneCard => {
            format!("The model fits on one {}. Use that alone.", run.setup.alone().name()).into()
        }
        Fix::HiddenOffload(layers) => {
            let check = match run.engine {
                Engine::Ollama => sentence!("See that {} says 100% GPU", code("ollama ps")),
                _ => {
                    "See that the log has all layers offloaded and that the VRAM is not full".into()
                }
            };
            let mut line = sentence!(
                "It writes as if {} were in system RAM, as happens when a long context or another program fills the VRAM. ",
                format!("{layers} of its {} layers", run.model.shape.blocks)
            );
            line.append(check);
            line.push(", and if not, shorten the context.");
            line
        }
    }
}

fn offload_flags(run: &Run, InRam { layers, experts_only, .. }: InRam) -> Span {
    let shape = &run.model.shape;
    Span::Code(match experts_only {
        true => format!("-ngl 999 --n-cpu-moe {}", shape.cpu_moe_flag(layers)),
        false => format!("-ngl {}", shape.gpu_layers_flag(layers)),
    })
}

/// Why a run cannot have gone as its settings say, and the settings that would fit.
pub fn overflow(Checkup { run, on_the_chips, .. }: &Checkup) -> Line {
    let mut line = match run.in_ram {
        Some(in_ram) => sentence!("With {}", offload_flags(run, in_ram)),
        None => "With nothing in system RAM".into(),
    };
    line.push(format!(
        ", {} in {} puts {} of weights on {}, which has {}.",
        run.model.name,
        run.format.name,
        figure::memory(*on_the_chips),
        run.setup.name(),
        figure::memory(run.setup.capacity())
    ));
    let can_offload = run.setup.chip.is_card() && run.engine == Engine::LlamaCpp;
    let Some(needed) = needed_in_ram(run).filter(|_| can_offload) else {
        line.push(" Is the machine right, and the format?");
        return line;
    };
    let doing = if run.phase == Phase::Prefill { "read" } else { "write" };
    let speed = figure::rough(predicted(&Run { in_ram: Some(needed), ..run.clone() }));
    line.append(sentence!(
        " If the machine and the format are right, the driver moved the rest to system RAM, which \
         is slow. For a context as short as this test's, {} fits, and would {doing} about {speed} \
         tokens/s.",
        offload_flags(run, needed)
    ));
    line.push(" Windows spills a full VRAM in that way without an error.");
    line
}

/// What an output cannot show, for runs that are slower than their own settings explain.
pub fn unseen(typical: &[&Checkup]) -> Option<Line> {
    let slow = typical.iter().find(|checkup| checkup.standing() == Finding::Below)?;
    if slow.causes().iter().any(|cause| cause.fix == Fix::Offload(None)) {
        // Whatever is wrong with the RAM will no longer matter.
        return None;
    }
    let (run, chip) = (&slow.run, &slow.run.setup.chip);
    let uses_ram = run.uses_system_ram() || chip.kind == ChipKind::Cpu;
    let is_mac = chip.family.platform == Platform::Metal;
    let is_crowded = run.in_ram.zip(needed_in_ram(run)).is_some_and(|(stated, needed)| {
        stated.experts_only == needed.experts_only && stated.layers < needed.layers
    });
    let suspects = [
        (is_crowded, "VRAM so full that the driver moves some of it to system RAM"),
        (!uses_ram && slow.share() < FAR_TOO_SLOW, "a GPU that is not being used at all"),
        (
            chip.family.platform == Platform::Cuda && run.settings.vulkan == Some(true),
            "the Vulkan build in the place of CUDA",
        ),
        (uses_ram, "RAM in one channel or slower than we took it to be"),
        (uses_ram, "too few threads"),
        (is_mac, "Low Power Mode"),
        (is_mac, "memory so full that macOS swaps"),
        (!uses_ram && !is_mac, "a lower power limit"),
        (run.engine == Engine::Vllm, "--enforce-eager"),
        (run.setup.chips() > 1, "a slow link between the chips"),
        (true, "heat"),
        (true, "an old build"),
        (true, "another program at work"),
    ];
    let suspects = listed(suspects.iter().filter(|(applies, _)| *applies).map(|it| it.1), "or");
    let doing = if run.phase == Phase::Prefill { "read" } else { "write" };
    let comfort = match slow.doubt {
        None => "One healthy run in ten falls below the range. ",
        Some(_) => "",
    };
    let spill =
        if chip.is_card() && chip.kind != ChipKind::Datacenter { WINDOWS_SPILLS } else { "" };
    Some(Line::from(format!(
        "{comfort}Check for what an output cannot show: {suspects}. A typical machine would {doing} \
         about {} tokens/s.{spill}",
        figure::rough(slow.estimate.value)
    )))
}
