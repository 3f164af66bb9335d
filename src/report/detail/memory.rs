//! A set-up's memory: what fills it, the limit, and the longest context.

use crate::catalog::{LimitSetting, MAX_PROMPT};
use crate::estimate::{Deployment, Fit, Memory, Request};
use crate::plan::remedy::longest_context;
use crate::report::{
    Bar, Bars, Block, Cell, Hue, Line, Segment, Span, Table, cells, offers, sentence,
};
use crate::scenario::Scenario;
use crate::text::figure;
use crate::units::Bytes;

pub fn report(scenario: &Scenario, deployment: &Deployment, memory: Memory) -> Vec<Block> {
    let mut outcome = outcome(deployment, memory);
    if !memory.fit.runs() {
        outcome.add_sentence(offers::sentence(offers::to_fit(scenario, deployment.setup)));
    }
    let headroom = match deployment.chip.is_sram() {
        true => "Headroom is an assumption: 2% of the weights.",
        false => "Headroom is an assumption: 1 GiB a chip plus 2% of the weights.",
    };
    let file = figure::file_size(deployment.bytes.sum());
    vec![
        Block::Heading("Memory".into()),
        Block::Paragraph(outcome),
        chart(deployment, memory),
        Block::Paragraph(longest(deployment, scenario.request.users)),
        Block::note(format!("{headroom} The weights are a {file} download.")),
    ]
}

fn outcome(deployment: &Deployment, memory: Memory) -> Line {
    let needs = Hue::Capacity.on(figure::memory(memory.needed()));
    let usable = figure::memory(memory.usable);
    match memory.fit {
        Fit::Yes if deployment.chip.is_sram() => {
            sentence!("It fits: it needs {} of the {usable} of SRAM.", needs)
        }
        Fit::Yes => {
            sentence!("It fits: it needs {} of the {usable} that the GPU may use.", needs)
        }
        Fit::RaiseLimit => {
            let mut line = sentence!("It needs {}, but the GPU may use only {usable}. ", needs);
            line.append(how_to_raise(deployment, memory));
            line
        }
        Fit::Offload { spilled } => {
            let text = format!(
                " against {usable}, so {} of the weights stay in system RAM.",
                figure::memory(spilled)
            );
            sentence!("It needs {}{text}", needs)
        }
        Fit::No { shortfall } => {
            let offloaded = match deployment.offload.is_on() && deployment.chip.is_card() {
                true if memory.caches + memory.headroom > memory.raised => {
                    " even with offload, which moves only weights"
                }
                true => " even with all that the system RAM can take",
                false => "",
            };
            sentence!(
                "It does not fit: it needs {}, which is {} too much{offloaded}.",
                needs,
                figure::memory(shortfall)
            )
        }
    }
}

/// The setting that lets the GPU use [`Memory::raised`].
pub fn how_to_raise(deployment: &Deployment, memory: Memory) -> Line {
    let raised = figure::memory(memory.raised);
    let each = memory.raised / f64::from(deployment.setup.count);
    if deployment.chip.memory_policy.raised_by == Some(LimitSetting::Sysctl) {
        let command = format!("sudo sysctl iogpu.wired_limit_mb={}", (each.gib() * 1024.0).floor());
        sentence!("To allow {raised} until the next restart, run {}", Span::Code(command))
    } else {
        let option = format!("ttm.pages_limit={}", (each.0 / 4096.0).floor());
        sentence!("To allow {raised}, boot Linux with {}", Span::Code(option))
    }
}

fn chart(deployment: &Deployment, memory: Memory) -> Block {
    let free = (memory.capacity - memory.needed()).max(Bytes(0.0));
    let parts = [
        ("Weights", Segment::solid(Hue::Capacity, memory.weights.0)),
        ("KV cache", Segment::pale(Hue::Capacity, memory.caches.0)),
        ("Headroom", Segment::solid(Hue::Muted, memory.headroom.0)),
        ("Rest of the memory", Segment::pale(Hue::Muted, free.0)),
    ];
    let limit = if deployment.chip.is_sram() { "SRAM limit" } else { "GPU limit" };
    let mut caption = format!("The mark is the {limit}, {}", figure::memory(memory.usable));
    let mut limits = vec![(limit, memory.usable), ("Memory", memory.capacity)];
    if memory.raised > memory.usable {
        limits.insert(1, ("GPU limit, raised", memory.raised));
        caption += &format!("; it can be raised to {}", figure::memory(memory.raised));
    }
    let bar = Bar {
        name: deployment.setup.name(),
        aside: format!("{} in all", figure::memory(memory.capacity)),
        segments: parts.map(|part| part.1).into(),
        ticks: vec![memory.usable.0],
        caption: Line::from(caption),
        ..Bar::default()
    };
    let named = |(name, segment): (&str, Segment)| {
        (segment, format!("{name} {}", figure::memory(Bytes(segment.length))))
    };
    let sizes = parts.map(|(name, segment)| (name, Bytes(segment.length)));
    let row =
        |(name, size): (&str, Bytes)| cells![name, Cell::number(size.gib(), figure::memory(size))];
    let rows = sizes.into_iter().chain(limits).map(row);
    let title = format!("Memory of {}", deployment.setup.full_name());
    Block::chart(
        Bars { bars: vec![bar], legend: parts.map(named).into() },
        Table::new(title, "Part|Size [GiB]", rows),
    )
}

fn longest(deployment: &Deployment, users: u32) -> Line {
    let (built_for, each) =
        (deployment.shape.context, if users > 1 { " for each user" } else { "" });
    let max = if built_for > 0.0 { MAX_PROMPT.min(built_for as u32) } else { MAX_PROMPT };
    let tokens = longest_context(deployment, users, max);
    let count = Hue::Capacity.on(figure::counted(tokens, "token"));
    let as_it_comes = deployment.memory(Request { prompt: tokens, answer: 0, cached: 0, users });
    let condition = match as_it_comes.fit {
        Fit::RaiseLimit => ", with the GPU limit raised",
        Fit::Offload { .. } => ", with offload",
        Fit::Yes | Fit::No { .. } => "",
    };
    let whole = if f64::from(tokens) == built_for { "the model's whole " } else { "" };
    match tokens {
        0 => sentence!("No context fits, however short."),
        _ => sentence!("The longest context that fits is {whole}{}{each}{condition}.", count),
    }
}
