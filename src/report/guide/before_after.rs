//! Each modifier's effect, as two bars. An example keeps the reader's lengths unless it sets
//! its own.

use crate::report::block::spans;
use crate::report::explorer::{self, outcomes};
use crate::report::{Bar, Bars, Block, Cell, Span, Table, words};
use crate::scenario::Scenario;
use crate::text::figure;

/// A name, the query that both sides share, and each side's label and query.
type Example = (&'static str, &'static str, [(&'static str, &'static str); 2]);

#[rustfmt::skip]
const EXAMPLES: [Example; 9] = [
    ("quantization", "model=qwen3-32b&chips=m4-max-40c", [("16-bit", "precision=16"), ("4-bit", "precision=4")]),
    ("experts", "chips=dgx-spark", [("Dense", "model=qwen3-32b"), ("Experts", "model=qwen3-30b-a3b")]),
    ("kv", "model=llama-3.1-8b&chips=m3-ultra-80c&answer=512", [("1k already read", "prompt=1k&cached=1023"), ("100k already read", "prompt=100k&cached=102399")]),
    ("batching", "model=qwen3-32b&precision=8&chips=h100-sxm&prompt=1k", [("1 user", "users=1"), ("32 users", "users=32")]),
    ("speculation", "chips=dgx-spark", [("No drafts", "draft=0"), ("4 drafts", "draft=4&accept=0.8")]),
    ("linking", "model=llama-3.1-405b&chips=4x-m3-ultra-80c", [("Layer split", "split=layer"), ("Tensor split", "split=tensor")]),
    ("sram", "model=llama-3.1-8b&precision=8&prompt=4k&answer=512", [("Memory beside the chip", "chips=h100-sxm"), ("Memory on the chips", "chips=48x-groq-lpu")]),
    ("software", "model=qwen3-32b&precision=8&chips=h100-sxm", [("llama.cpp", "engine=llama.cpp"), ("TensorRT-LLM", "engine=tensorrt-llm")]),
    ("caching", "model=gpt-oss-120b&chips=m3-ultra-80c&prompt=32k", [("Nothing cached", "cached=0"), ("31k cached", "cached=31k")]),
];

pub fn figure(name: &str, scenario: &Scenario) -> Option<Vec<Block>> {
    let (_, shared, sides) = EXAMPLES.iter().find(|example| example.0 == name)?;
    let lengths = format!("prompt={}&answer={}", scenario.request.prompt, scenario.request.answer);
    let base = Scenario::default().with(&lengths).with(shared);
    let (mut bars, mut rows, mut described) = (Vec::new(), Vec::new(), Vec::new());
    let mut columns = Vec::new();
    for (label, query) in sides {
        let side = base.with(query);
        let outcomes = outcomes(&side);
        let outcome = outcomes.first()?;
        let mut bar = Bar { name: (*label).into(), ..explorer::bar(&side, outcome) };
        bar.aside = format!("{} on {}", side.workload.model.name, outcome.setup.name());
        let memory = outcome.estimate.memory;
        let extra = match (name, &outcome.estimate.speed) {
            ("quantization", _) => format!(" · {} of weights", figure::memory(memory.weights)),
            ("kv", _) => format!(" · {} of KV cache", figure::memory(memory.caches)),
            ("batching", Some(speed)) => {
                format!(" · {} in all", figure::speed(speed.timing.served_rate()))
            }
            ("sram", Some(_)) => {
                format!(" · at most {}", figure::speed(outcome.estimate.ceilings.decode()))
            }
            _ => String::new(),
        };
        let joint = if bar.caption.0.is_empty() { "" } else { " · " };
        bar.caption.append(spans![extra + joint, Span::link("Open", side.link())]);
        bars.push(bar);
        let table = explorer::table(&side, &outcomes);
        rows.extend(table.rows.into_iter().map(|mut row| {
            row[0] = Cell::text(format!("{label}, {}", outcome.setup.name()));
            row
        }));
        columns = table.columns;
        described.push(format!("{label}: {}", words::assumptions(&side)));
    }
    let table =
        Table { columns, ..Table::new(format!("{} against {}", sides[0].0, sides[1].0), "", rows) };
    Some(vec![
        Block::chart(Bars { bars, legend: explorer::time_legend() }, table)
            .assuming(described.join(". ")),
    ])
}
