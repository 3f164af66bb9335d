//! The figures about the three numbers and the two phases, on the chip that the reader chooses.

use super::case::Case;
use super::figure::{Control, Figure, Meter, Panel};
use super::pictures::{self, LANE, SQUARE};
use crate::catalog::{Chip, Setup};
use crate::estimate::Limit;
use crate::report::{Block, Cell, Hue, Table, cells, sentence};
use crate::scenario::Change::{self, Accept, Answer, Draft, Prompt, Users};
use crate::scenario::FigurePlaces;
use crate::text::figure;
use crate::views::compare::chip_chart;

/// The chips to choose from, by the names that people know.
pub const CHIPS: [(&str, &str); 4] = [
    ("Mac Studio", "m3-ultra-80c"),
    ("DGX Spark", "dgx-spark"),
    ("RTX 5090", "rtx-5090"),
    ("H100", "h100-sxm"),
];
/// The id of that choice in the link.
pub const CHIP_CHOICE: &str = "chip";

/// It fits all of them at 4 bits.
const MODEL: &str = "qwen3-32b";
/// A prompt that every engine reads in one pass.
const ONE_PASS: u32 = 512;
/// About 25 pages.
const LONG_PROMPT: u32 = 16_384;

pub fn chosen_chip(places: &FigurePlaces) -> usize {
    places.get(CHIP_CHOICE).unwrap_or(0).min(CHIPS.len() - 1)
}

pub fn three_numbers(chip: &str) -> Option<Figure> {
    let case = Case::new(MODEL, chip, [])?;
    let (setup, timing) = (case.setup(), case.timing()?);
    let caption = sentence!(
        "{} takes {} of this {}'s memory. It writes {}, after a wait of {} to read six pages.",
        case.model_name(),
        Hue::Capacity.on(figure::memory(case.scenario.compare.config.weights())),
        setup.name(),
        Hue::Bandwidth.on(figure::speed(timing.writing_rate())),
        Hue::Compute.on(figure::time(timing.ttft()))
    );
    let title = format!(
        "One chip. A lane of its bus is {} and a square is {}. The memory is not to scale.",
        figure::bandwidth(LANE),
        figure::compute(SQUARE)
    );
    let stop = case.stop("", Panel::still(pictures::chip(&setup.chip), []), caption);
    Some(Figure { has_chip: true, ..Figure::new(title, Control::None, 0, [stop])? })
}

pub fn two_phases(chip: &str) -> Option<Figure> {
    let on = |chip| Case::new(MODEL, chip, [Prompt(LONG_PROMPT)]);
    let (case, timings) = (on(chip)?, CHIPS.iter().filter_map(|(_, chip)| on(chip)?.timing()));
    let least_extent = timings.map(|it| it.ttft().max(it.writing()).0).fold(0.0, f64::max);
    let (timing, [reading, writing]) =
        (case.timing()?, [ONE_PASS, 1].map(|tokens| case.busy(tokens)));
    let [one, other] = [(); 2].map(|()| case.setup().chip.clone());
    let title =
        |phase: &str, limit: Hue| sentence!("{phase}: {} limits it", limit.on(limit.name()));
    let panels = vec![
        Panel::moving(
            title("Reading", reading.limit()),
            move |time| pictures::prefill(&one, reading, ONE_PASS, time),
            [Meter::time("To read 25 pages", Hue::Compute, timing.ttft())],
        ),
        Panel::moving(
            title("Writing", writing.limit()),
            move |time| pictures::decode(&other, writing, time),
            [Meter::time("To write under a page", Hue::Bandwidth, timing.writing())],
        ),
    ];
    let caption = sentence!(
        "Every pass streams all the weights past the math units. This chip reads {} and writes {}.",
        Hue::Compute.on(figure::speed(timing.prefill_rate())),
        Hue::Bandwidth.on(figure::speed(timing.writing_rate()))
    );
    let figure = Figure::new(title_of(&case), Control::None, 0, [case.stop("", panels, caption)])?;
    Some(Figure { has_chip: true, is_animated: true, least_extent, ..figure })
}

/// From one person's decode to prefill.
pub fn sharing_a_pass(chip: &str) -> Option<Figure> {
    let users = |count| (count, "one for each user", vec![Prompt(64), Answer(64), Users(count)]);
    let prompt = |tokens| (tokens, "a prompt", vec![Prompt(tokens)]);
    let stop = |(tokens, whose, changes): (u32, &str, Vec<Change>)| {
        let case = Case::new(MODEL, chip, changes)?;
        let (busy, chip) = (case.busy(tokens), &case.setup().chip);
        let offered = chip.flops_per_byte();
        let asked = offered * busy.math / busy.bus;
        let caption = sentence!(
            "This pass asks for {} FLOPs a byte and the chip offers {}, so {} is the limit. On paper, that changes at about {} tokens a pass.",
            figure::rough(asked),
            figure::rough(offered),
            if asked > offered { Limit::Compute } else { Limit::Bandwidth },
            figure::rough(figure::rounded(f64::from(tokens) * offered / asked, 2))
        );
        let picture = pictures::shared_pass(chip, busy, (tokens, ONE_PASS), whose);
        case.stop(tokens.to_string(), Panel::still(picture, []), caption)
    };
    let stops = [
        (1, "one person's answer", vec![Prompt(64), Answer(64)]),
        users(2),
        (5, "one and four guesses", vec![Prompt(64), Answer(64), Draft(4), Accept(0.8)]),
        users(8),
        users(16),
        users(32),
        prompt(64),
        prompt(128),
        prompt(256),
        prompt(ONE_PASS),
    ];
    let title = title_of(&Case::new(MODEL, chip, [])?);
    let figure =
        Figure::new(title, Control::Slider("Tokens that share a pass"), 0, stops.map(stop))?;
    Some(Figure { has_chip: true, ..figure })
}

fn title_of(case: &Case) -> String {
    format!(
        "{} at 4 bits. The gauges go by the spec sheet's 16-bit figures. Real engines lose some of that, and may read with faster, 8-bit math.",
        case.model_name()
    )
}

/// The four chips as bubbles, and how much faster each reads than it writes. Selecting one chooses it.
pub fn characters(places: &FigurePlaces) -> Vec<Block> {
    let setups: Vec<_> =
        CHIPS.iter().filter_map(|(_, id)| Chip::find(id, &[])).map(Setup::single).collect();
    let choose = |setup: &Setup| {
        let place = setups.iter().position(|it| it == setup).unwrap_or(0);
        Change::Figures(places.clone().with(CHIP_CHOICE, place))
    };
    let row = |setup: &Setup| {
        cells![
            setup.name(),
            Cell::maybe(Some(setup.chip.flops_per_byte()), figure::rough),
            chip_chart::reads_over_writes(setup)
        ]
    };
    let table = Table::new(
        "How much faster each reads than it writes",
        "Chip|FLOPs per byte []|Reads ÷ writes []",
        setups.iter().map(row),
    );
    vec![
        chip_chart::chart(&setups, setups.get(chosen_chip(places)), false, &choose),
        Block::table(table),
    ]
}
