//! The chips by their three numbers: the FLOPs-per-byte chart and the table of specifications.

use crate::catalog::{Chip, Format, Model, Setup, Status};
use crate::estimate::{EngineConfig, Estimator, Request};
use crate::report::{
    Axis, Block, Cell, Choice, Hue, Line, Mark, Plot, Span, Table, cells, sentence,
};
use crate::scenario::{Change, View};
use crate::text::figure;
use crate::units::{Bandwidth, Compute};

/// Reads ÷ writes is for this model at 4-bit, which fits every chip, and this request.
const YARDSTICK_MODEL: &str = "qwen3-4b";
const YARDSTICK: Request = Request::single(2048, 128);

const LARGEST_RADIUS: f64 = 34.0;
const DIAGONALS: [f64; 7] = [0.1, 1.0, 10.0, 30.0, 100.0, 300.0, 1000.0];

/// The chart of Try it, in which selecting a chip opens its row.
pub fn report(compared: &[Setup], open: Option<&Setup>, whole_catalog: bool) -> Vec<Block> {
    let chart = chart(compared, open, whole_catalog, &|setup| Change::Show(setup.clone()));
    let linked = compared.iter().any(|setup| setup.chips() > 1).then(|| {
        Block::note(
            "Linked chips are drawn at their sums. Only a tensor split adds up their bandwidth.",
        )
    });
    let left_out = whole_catalog.then(|| {
        Block::note("Select a dot to name it and compare it. SRAM chips lie far off to the right, and are only in the table.")
    });
    [chart]
        .into_iter()
        .chain(linked)
        .chain(left_out)
        .chain(open.map(selection).map(Block::Note))
        .collect()
}

/// With `whole_catalog`, the table lists every chip, and the chart shows the others as dots, with
/// names for the well-known ones. `select` gives what selecting a chip does.
pub fn chart(
    compared: &[Setup],
    open: Option<&Setup>,
    whole_catalog: bool,
    select: &dyn Fn(&Setup) -> Change,
) -> Block {
    let chosen = |chip: &&_| compared.iter().any(|setup| setup.chip == **chip);
    let others = Chip::all().iter().filter(|chip| whole_catalog && !chosen(chip));
    let setups: Vec<Setup> =
        compared.iter().cloned().chain(others.cloned().map(Setup::single)).collect();
    let columns = "Chip|Memory [GB]|Bandwidth [GB/s]|Compute [TFLOPS]|FLOPs per byte []|Reads ÷ writes []|Source";
    let table = Table {
        sortable: true,
        selected: setups.iter().position(|setup| open == Some(setup)),
        footnote: Some(
            "≈ marks a figure derived from others, and ? one that is unverified. Most come from \
             secondary sources. Reads ÷ writes is estimated prefill speed over decode speed, for \
             Qwen3 4B at 4-bit with a 2,048-token prompt.",
        ),
        ..Table::new(
            "Bandwidth, compute and memory",
            columns,
            setups.iter().map(|setup| specification(setup, select(setup))),
        )
    };
    let drawn: Vec<_> =
        setups.iter().filter(|setup| compared.contains(setup) || !setup.chip.is_sram()).collect();
    Block::chart(bubbles(&drawn, compared, open, select), table).assuming(
        "Dense 16-bit peak compute. Bubble area is memory. Dashed lines join equal FLOPs per byte",
    )
}

/// The bandwidth and compute of all of a set-up's chips.
fn position(setup: &Setup) -> (f64, f64) {
    let sum = |of: fn(&Chip) -> f64| {
        setup.groups().map(|group| of(&group.chip) * f64::from(group.count)).sum()
    };
    (sum(|chip| chip.bandwidth.gb_per_s()), sum(|chip| chip.compute.tflops()))
}

fn flops_per_byte(setup: &Setup) -> f64 {
    let (gb_per_s, tflops) = position(setup);
    tflops * 1000.0 / gb_per_s
}

fn bubbles(
    setups: &[&Setup],
    compared: &[Setup],
    open: Option<&Setup>,
    select: &dyn Fn(&Setup) -> Change,
) -> Plot {
    let across = setups.iter().map(|setup| position(setup).0);
    let up = setups.iter().map(|setup| position(setup).1);
    let x = Axis { hue: Hue::Bandwidth, ..Axis::around("Bandwidth, GB/s", across, 1.7) };
    let y = Axis { hue: Hue::Compute, ..Axis::around("Compute, 16-bit TFLOPS", up, 2.2) };

    let most = compared.iter().map(|setup| setup.capacity().0).fold(1.0, f64::max);
    let mark = |setup: &Setup| {
        let dot = Mark::dot(position(setup), Hue::Muted, String::new());
        let dot = Mark { radius: 3.0, choice: Some(Choice::Change(select(setup))), ..dot };
        if !compared.contains(setup) {
            return match setup.chip.is_well_known {
                true => Mark { hue: Hue::Ink, label: setup.name(), is_minor: true, ..dot },
                false => dot,
            };
        }
        let namesakes = compared.iter().filter(|other| other.name() == setup.name()).count();
        Mark {
            radius: (LARGEST_RADIUS * (setup.capacity().0 / most).sqrt()).max(2.0),
            hue: Hue::Capacity,
            label: if namesakes > 1 { setup.full_name() } else { setup.name() },
            selected: open == Some(setup),
            ..dot
        }
    };
    Plot {
        marks: setups.iter().copied().map(mark).collect(),
        // TFLOPS over GB/s is thousands of FLOPs per byte.
        diagonals: DIAGONALS.map(|ratio| (ratio / 1000.0, figure::exact(ratio))).into(),
        diagonal_title: "FLOPs per byte",
        ..Plot::new(x, y, if setups.len() > compared.len() { 620 } else { 420 })
    }
}

fn selection(setup: &Setup) -> Line {
    let ratio = figure::rough(flops_per_byte(setup));
    sentence!(
        "{} can do {ratio} operations for each byte that it fetches. {}",
        Hue::Ink.on(setup.full_name()),
        Span::action("Go to its row", [Change::Show(setup.clone()), Change::View(View::Try)])
    )
}

fn specification(setup: &Setup, select: Change) -> Vec<Cell> {
    let chip = &setup.chip;
    let marked = |value: f64, text: String, status| match status {
        Status::Derived => Cell::number(value, format!("≈ {text}")),
        Status::Unverified => Cell::number(value, format!("{text} ?")),
        Status::Published | Status::Yours => Cell::number(value, text),
    };
    let (memory, (bandwidth, compute)) = (setup.capacity().gib(), position(setup));
    let size = format!("{} GB", figure::exact(figure::rounded(memory, 6)));
    cells![
        Span::action(setup.name(), [select]),
        marked(memory, size, chip.memory_status),
        marked(
            bandwidth,
            figure::bandwidth(Bandwidth::from_gb_per_s(bandwidth)),
            chip.bandwidth_status
        ),
        marked(compute, figure::compute(Compute::from_tflops(compute)), chip.compute_status),
        Cell::maybe(Some(flops_per_byte(setup)), figure::rough),
        reads_over_writes(setup),
        sources(chip)
    ]
}

pub fn reads_over_writes(setup: &Setup) -> Cell {
    let ratio = Model::find(YARDSTICK_MODEL, &[]).and_then(|model| {
        let config = EngineConfig::plain(model, Format::usual(4));
        let timing = Estimator::new(&config, setup, YARDSTICK, &[]).timing(YARDSTICK)?;
        Some(timing.prefill_rate() / timing.decode_rate())
    });
    Cell::maybe(ratio, |ratio| format!("{}×", figure::rough(ratio)))
}

/// Numbered links to the sources that have an address.
pub fn sources(chip: &Chip) -> Line {
    let sources = chip.notes().map_or("", |notes| &notes.source);
    let addresses = sources.split(" | ").filter_map(|source| source.split(' ').next());
    let mut line = Line::default();
    for (index, address) in addresses.filter(|word| word.starts_with("https://")).enumerate() {
        line.append(sentence!("{} ", Span::link(format!("[{}]", index + 1), address)));
    }
    match line.0.pop() {
        Some(_) => line,
        None => Line::from(if chip.is_own() { "yours" } else { "not recorded" }),
    }
}
