//! What sits on each chip, and in system RAM.

use crate::catalog::{MAX_CARDS, Setup};
use crate::estimate::{Deployment, Memory, Spill, Stage};
use crate::report::{Bar, Bars, Block, Cell, Hue, Segment, Table, cells};
use crate::scenario::Scenario;
use crate::text::figure;
use crate::units::Bytes;

/// One chip, each of several like ones, or the host's RAM.
struct Holder {
    name: String,
    holds: String,
    weights: Bytes,
    caches: Bytes,
    buffers: Bytes,
    size: Bytes,
}

/// Empty unless the open set-up starts with its model in more than one place.
pub fn placement(scenario: &Scenario) -> Vec<Block> {
    let Some(estimator) = super::opened(scenario) else { return Vec::new() };
    let (deployment, request) = (&estimator.deployment, scenario.compare.request);
    let memory = deployment.memory(request);
    let has_many_stages = deployment.linking.stages > MAX_CARDS.into();
    if !deployment.runs(request) || deployment.chip.is_sram() || has_many_stages {
        return Vec::new();
    }
    let mut holders = on_chips(deployment, &memory);
    holders.extend(in_ram(deployment, &memory));
    if deployment.split().is_none() && holders.len() == 1 {
        return Vec::new();
    }
    let keys = ["Weights", "KV cache", "Buffers", "Free"];
    let legend = segments(&holders[0]).into_iter().zip(keys.map(String::from)).collect();
    let columns = "Place|Holds|Weights [GiB]|KV cache [GiB]|Buffers [GiB]|Size [GiB]";
    let table = Table::new("What sits where", columns, holders.iter().map(row));
    vec![
        Block::Heading(table.title.clone()),
        Block::chart(Bars { bars: holders.iter().map(bar).collect(), legend }, table),
    ]
}

fn on_chips(deployment: &Deployment, memory: &Memory) -> Vec<Holder> {
    let (stages, spill) = (deployment.stages(memory.load), memory.load.spill);
    let holder = |stage: &Stage, group: &Setup, name, holds, share: f64| Holder {
        name,
        holds,
        weights: stage.weights * share,
        caches: stage.caches * share,
        buffers: memory.load.buffers,
        size: group.chip_capacity(),
    };
    let each_of = |group: &Setup, cards: f64| match cards {
        1.0 => group.chip.short_name.clone(),
        _ => format!("Each of {cards} × {}", group.chip.short_name),
    };
    if let [stage] = &stages[..] {
        let holds = match deployment.split() {
            Some(_) => "a slice of every layer".into(),
            None => layers(spill.layers, stage.layers, spill),
        };
        let of_group = |group: &Setup| {
            holder(
                stage,
                group,
                each_of(group, group.count.into()),
                holds.clone(),
                deployment.card_share(group),
            )
        };
        return deployment.setup.groups().map(of_group).collect();
    }
    let (width, mut first) = (deployment.linking.width, spill.layers);
    let of_stage = |stage: &Stage| {
        first += stage.layers;
        let holds = layers(first - stage.layers, stage.layers, spill);
        holder(stage, stage.group, each_of(stage.group, width), holds, width.recip())
    };
    stages.iter().map(of_stage).collect()
}

/// "layers 13 to 40", from the index of the first.
fn layers(first: u32, count: u32, spill: Spill) -> String {
    let without = if spill.expert_layers > first { ", less the experts in RAM" } else { "" };
    match count {
        0 => "no layers".into(),
        1 => format!("layer {}{without}", first + 1),
        _ => format!("layers {} to {}{without}", first + 1, first + count),
    }
}

fn in_ram(deployment: &Deployment, memory: &Memory) -> Option<Holder> {
    let spill = Some(memory.load.spill).filter(|&spill| spill != Spill::default())?;
    let holds = match spill {
        Spill { expert_layers, layers: 0 } => {
            format!("the experts of {}", figure::counted(expert_layers, "layer"))
        }
        Spill { expert_layers: 0, layers: count } => layers(0, count, spill),
        Spill { layers: count, .. } => {
            format!("all experts, and {}", layers(0, count, Spill::default()))
        }
    };
    Some(Holder {
        name: "System RAM".into(),
        holds,
        weights: memory.fit.spilled() + memory.host_embedding,
        caches: memory.caches * deployment.cache_share_in_ram(spill),
        buffers: Bytes(0.0),
        size: Bytes::from_gib(deployment.config.offload.ram_gib),
    })
}

impl Holder {
    fn used(&self) -> Bytes {
        self.weights + self.caches + self.buffers
    }
}

fn segments(holder: &Holder) -> Vec<Segment> {
    vec![
        Segment::solid(Hue::Capacity, holder.weights.0),
        Segment::pale(Hue::Capacity, holder.caches.0),
        Segment::solid(Hue::Muted, holder.buffers.0),
        Segment::pale(Hue::Muted, (holder.size - holder.used()).0.max(0.0)),
    ]
}

fn bar(holder: &Holder) -> Bar {
    Bar {
        name: holder.name.clone(),
        aside: holder.holds.clone(),
        segments: segments(holder),
        figure: format!(
            "{} of {} GiB",
            figure::precise(holder.used().gib()),
            figure::exact(holder.size.gib())
        ),
        ..Bar::default()
    }
}

fn row(holder: &Holder) -> Vec<Cell> {
    let size = |size: Bytes| Cell::number(size.gib(), figure::memory(size));
    let Holder { name, holds, weights, caches, buffers, .. } = holder;
    cells![
        name.as_str(),
        holds.as_str(),
        size(*weights),
        size(*caches),
        size(*buffers),
        size(holder.size)
    ]
}
