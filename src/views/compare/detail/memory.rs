//! A set-up's memory: what fills it, the limit, and the longest context.

use crate::catalog::{ChipKind, Runtime};
use crate::estimate::{Deployment, Fit, Memory, Request, cache_tokens, longest_context};
use crate::report::{Bar, Bars, Block, Cell, Hue, Line, Segment, Table, cells, problems, sentence};
use crate::scenario::Scenario;
use crate::text::figure;
use crate::units::Bytes;
use crate::views::compare::offers;

pub fn report(scenario: &Scenario, deployment: &Deployment, memory: Memory) -> Vec<Block> {
    let mut outcome = outcome(deployment, memory);
    for rule in deployment.refusals() {
        outcome.push(format!(" {}", problems::refusal(deployment, rule)));
    }
    if !deployment.runs(scenario.compare.request) {
        outcome.add_sentence(offers::sentence(offers::to_run(scenario, deployment.setup)));
    }
    let mut room = longest(deployment, scenario.compare.request.users);
    if memory.pool.is_some() && memory.fit.fits() {
        let tokens = Hue::Capacity.on(figure::counted(
            cache_tokens(deployment, scenario.compare.request) as f64,
            "token",
        ));
        room.append(sentence!(
            " All users share a cache pool of {}, and those beyond it queue.",
            tokens
        ));
    }
    let is_known = deployment.fetch().is_some_and(|fetch| fetch.size().is_some());
    let estimated = if is_known || deployment.config.model.own_format().is_some() {
        ""
    } else {
        ", by estimate"
    };
    let (file, size) = (figure::file_size(memory.file), figure::memory(memory.file));
    let format = &deployment.file_format().name;
    vec![
        Block::Heading("Memory".into()),
        Block::Paragraph(outcome),
        chart(deployment, memory),
        Block::Paragraph(room),
        Block::note(format!(
            "The weights are a {file} download in {format}{estimated}, which is {size}. Memory is counted in \
             GiB, as it is sold: a 32 GB card holds 32 GiB. {}",
            habits(deployment, memory)
        )),
    ]
}

/// How the engine uses memory, and the release that this was read from.
fn habits(deployment: &Deployment, memory: Memory) -> String {
    let (engine, version) = (deployment.engine.name(), &deployment.engine.facts().version);
    let habit = match (deployment.runtime, deployment.share_in_use()) {
        _ if deployment.chip.is_sram() => {
            return "Buffers are assumed to be 2% of the weights.".into();
        }
        (Runtime::Ggml, _) if memory.host_embedding.0 > 0.0 => format!(
            "sets the whole context aside as it loads, and keeps {} of input embedding in system RAM",
            figure::memory(memory.host_embedding)
        ),
        (Runtime::Ggml, _) => "sets the whole context aside as it loads".into(),
        (_, Some(share)) => format!(
            "takes {} of each GPU, and what its weights and buffers leave of that is the cache pool",
            figure::percent(share)
        ),
        (_, None) => {
            "takes memory as it goes, and most while it reads the end of the prompt".into()
        }
    };
    format!("{engine} ({version}) {habit}. Its buffers are estimated.")
}

fn outcome(deployment: &Deployment, memory: Memory) -> Line {
    let needs = Hue::Capacity.on(figure::memory(memory.needed()));
    let (usable, engine) = (figure::memory(memory.usable), deployment.engine.name());
    let advice = "Little is left, so close other programs that use the GPU.";
    match memory.fit {
        Fit::Yes if memory.is_tight => sentence!(
            "It only just fits: it needs {} of the {usable} that {engine} may use. {advice}",
            needs
        ),
        Fit::Yes if deployment.chip.is_sram() => {
            sentence!("It fits: it needs {} of the {usable} of SRAM.", needs)
        }
        Fit::Yes => {
            sentence!("It fits: it needs {} of the {usable} that {engine} may use.", needs)
        }
        Fit::RaiseLimit => {
            let raised = figure::memory(memory.raised);
            let tight = if memory.is_tight {
                format!(" It then only just fits. {advice}")
            } else {
                String::new()
            };
            sentence!(
                "It needs {}, but the GPU may use only {usable} until its limit is raised to {raised}.{tight}",
                needs
            )
        }
        Fit::Offload { in_ram, .. } if !deployment.chip.is_card() => sentence!(
            "It needs {} against {usable}, so the CPU works on {}. Close other programs first.",
            needs,
            figure::memory(in_ram)
        ),
        Fit::Offload { in_ram, .. } => {
            let in_ram = figure::memory(in_ram);
            sentence!(
                "It needs {} against {usable}, so {in_ram} sit in system RAM. That is more than the \
                 difference, as layers move whole and each card keeps some room free.",
                needs
            )
        }
        Fit::No { shortfall } => {
            let excess = excess(deployment, &memory, shortfall);
            sentence!("It does not fit: it needs {}, which is {excess}.", needs)
        }
    }
}

/// "4 GiB too much", and why where the totals do not show it.
pub fn excess(deployment: &Deployment, memory: &Memory, shortfall: Bytes) -> String {
    let why = match deployment.config.offload.is_on() && deployment.chip.is_card() {
        true if memory.pool.is_some() && memory.caches + memory.buffers > memory.raised => {
            " even with offload, which moves only weights"
        }
        true => " even with all that the system RAM can take",
        false if memory.needed() > memory.raised => "",
        false if deployment.setup.is_mixed() && deployment.runtime == Runtime::Server => {
            " when every card is held to the size of the smallest"
        }
        false => " for the fullest chip, as layers stay whole",
    };
    format!("{} too much{why}", figure::memory(shortfall))
}

fn chart(deployment: &Deployment, memory: Memory) -> Block {
    let free = (memory.capacity - memory.needed()).max(Bytes(0.0));
    let parts = [
        ("Weights", Segment::solid(Hue::Capacity, (memory.weights - memory.host_embedding).0)),
        ("KV cache", Segment::pale(Hue::Capacity, memory.caches.0)),
        ("Buffers", Segment::solid(Hue::Muted, memory.buffers.0)),
        ("Rest of the memory", Segment::pale(Hue::Muted, free.0)),
    ];
    let limit = match deployment.chip.kind {
        ChipKind::Sram => "SRAM limit",
        ChipKind::Cpu => "limit",
        _ => "GPU limit",
    };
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

pub fn longest(deployment: &Deployment, users: u32) -> Line {
    let tokens = longest_context(deployment, users);
    let count = Hue::Capacity.on(figure::counted(tokens, "token"));
    let memory = deployment.memory(Request { prompt: tokens, answer: 0, cached: 0, users });
    let each = match (memory.running, memory.pool) {
        _ if users == 1 => "",
        (2.., None) => " for each user",
        _ => " for one user while the others wait",
    };
    let condition = match memory.fit {
        Fit::RaiseLimit => ", with the GPU limit raised",
        Fit::Offload { .. } => ", with offload",
        Fit::Yes | Fit::No { .. } => "",
    };
    let whole =
        if f64::from(tokens) == deployment.shape.context { "the model's whole " } else { "" };
    match tokens {
        0 => sentence!("No context fits, however short."),
        _ => sentence!("The longest context that fits is {whole}{}{each}{condition}.", count),
    }
}
