//! Each modifier's effect, as two bars. An example keeps the reader's lengths unless it sets
//! its own.

use crate::catalog::{Chip, Engine, Format, Model, Setup};
use crate::report::explorer::{self, Outcome, outcomes};
use crate::report::{Bar, Bars, Block, Cell, Span, Table, sentence, words};
use crate::scenario::{Change, Scenario};
use crate::text::figure;

const K: u32 = 1024;

struct Example {
    /// What both sides have in common.
    shared: Vec<Change>,
    /// Each side's label and what sets it apart.
    sides: [(&'static str, Vec<Change>); 2],
    /// A figure that makes the example's point, for the end of each caption.
    remark: fn(&Outcome) -> Option<String>,
}

fn example(name: &str) -> Option<Example> {
    use crate::catalog::Split::{Layer, Tensor};
    use Change::{Accept, Answer, Cached, Draft, Prompt, Split, Users};
    let model = |id| Model::find(id, &[]).map(Change::Model);
    let chips = |count, id| {
        Some(Change::Chips(vec![Setup { count, ..Setup::single(Chip::find(id, &[])?) }]))
    };
    let bits = |bits| Change::Precision(Format::usual(bits));
    let engine = |engine: Engine| (engine.name(), vec![Change::Engine(Some(engine))]);
    let already_read = |tokens| vec![Prompt(tokens), Cached(tokens - 1)];
    let plain = |shared, sides| Example { shared, sides, remark: |_| None };
    Some(match name {
        "quantization" => Example {
            shared: vec![model("qwen3-32b")?, chips(1, "m4-max-40c")?],
            sides: [("16-bit", vec![bits(16)]), ("4-bit", vec![bits(4)])],
            remark: |side| Some(figure::memory(side.estimate.memory.weights) + " of weights"),
        },
        "experts" => plain(
            vec![chips(1, "dgx-spark")?],
            [("Dense", vec![model("qwen3-32b")?]), ("Experts", vec![model("qwen3-30b-a3b")?])],
        ),
        "kv" => Example {
            shared: vec![model("llama-3.1-8b")?, chips(1, "m3-ultra-80c")?, Answer(512)],
            sides: [
                ("1k already read", already_read(K)),
                ("100k already read", already_read(100 * K)),
            ],
            remark: |side| Some(figure::memory(side.estimate.memory.caches) + " of KV cache"),
        },
        "batching" => Example {
            shared: vec![model("qwen3-32b")?, bits(8), chips(1, "h100-sxm")?, Prompt(K)],
            sides: [("1 user", vec![Users(1)]), ("32 users", vec![Users(32)])],
            remark: |side| {
                Some(figure::speed(side.estimate.speed.as_ref()?.timing.served_rate()) + " in all")
            },
        },
        "speculation" => plain(
            vec![chips(1, "dgx-spark")?],
            [("No drafts", vec![Draft(0)]), ("4 drafts", vec![Draft(4), Accept(0.8)])],
        ),
        "linking" => plain(
            vec![model("llama-3.1-405b")?, chips(4, "m3-ultra-80c")?],
            [
                ("Layer split", vec![Split(Some(Layer))]),
                ("Tensor split", vec![Split(Some(Tensor))]),
            ],
        ),
        "sram" => Example {
            shared: vec![model("llama-3.1-8b")?, bits(8), Prompt(4 * K), Answer(512)],
            sides: [
                ("Memory beside the chip", vec![chips(1, "h100-sxm")?]),
                ("Memory on the chips", vec![chips(48, "groq-lpu")?]),
            ],
            remark: |side| {
                let ceiling = figure::speed(side.estimate.ceilings.decode());
                side.estimate.speed.is_some().then(|| format!("at most {ceiling}"))
            },
        },
        "software" => plain(
            vec![model("qwen3-32b")?, bits(8), chips(1, "h100-sxm")?],
            [engine(Engine::LlamaCpp), engine(Engine::TensorRtLlm)],
        ),
        "caching" => plain(
            vec![model("gpt-oss-120b")?, chips(1, "m3-ultra-80c")?, Prompt(32 * K)],
            [("Nothing cached", vec![Cached(0)]), ("31k cached", vec![Cached(31 * K)])],
        ),
        _ => return None,
    })
}

pub fn figure(name: &str, scenario: &Scenario) -> Option<Vec<Block>> {
    let Example { shared, sides, remark } = example(name)?;
    let lengths =
        [Change::Prompt(scenario.request.prompt), Change::Answer(scenario.request.answer)];
    let base = Scenario::default().with(lengths).with(shared);
    let title = format!("{} against {}", sides[0].0, sides[1].0);
    let (mut bars, mut rows, mut described) = (Vec::new(), Vec::new(), Vec::new());
    for (label, changes) in sides {
        let side = base.with(changes);
        let outcome = outcomes(&side).pop()?;
        let mut bar = Bar { name: label.into(), ..explorer::bar(&side, &outcome) };
        bar.aside = format!("{} on {}", side.workload.model.name, outcome.setup.name());
        let remark = remark(&outcome).map_or(String::new(), |text| format!(" · {text}"));
        let joint = if bar.caption.0.is_empty() { "" } else { " · " };
        bar.caption.append(sentence!("{}{}", remark + joint, Span::link("Open", side.link())));
        bars.push(bar);
        let mut row = explorer::table_row(&side, &outcome);
        row[0] = Cell::from(format!("{label}, {}", outcome.setup.name()));
        rows.push(row);
        described.push(format!("{label}: {}", words::assumptions(&side)));
    }
    let bars = Bars { bars, legend: explorer::time_legend() };
    let table = Table::new(title, explorer::COLUMNS, rows);
    Some(vec![Block::chart(bars, table).assuming(described.join(". "))])
}
