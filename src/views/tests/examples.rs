//! What the guide says of each example, on the scenario that the example opens.

use super::guide::attributes;
use crate::catalog::Runtime;
use crate::estimate::{Estimate, Limit, Timing};
use crate::scenario::{Change, Question, Scenario, View};
use crate::search::{BuySearch, chips_needed};
use crate::testing::open;
use crate::views::buy;

/// An opened example. Its machines go by their place in its link.
struct Example(Scenario);

impl Example {
    fn estimate(&self, machine: usize) -> Estimate {
        self.0.estimators()[machine].estimate(self.0.compare.request)
    }

    fn timing(&self, machine: usize) -> Timing {
        self.estimate(machine).speed.unwrap().timing
    }

    fn writes(&self, machine: usize) -> f64 {
        self.timing(machine).writing_rate()
    }

    fn reads(&self, machine: usize) -> f64 {
        self.timing(machine).prefill_rate()
    }

    fn with(&self, change: Change) -> Self {
        Self(self.0.with([change]))
    }

    /// Its first machine's wait over the reading rule's, before that is doubled.
    fn doubling(&self) -> f64 {
        let operations = 2.0
            * self.0.compare.config.model.shape.active_parameters()
            * self.0.compare.request.fresh();
        self.timing(0).ttft().0 / (operations / self.0.compare.setups[0].chip.compute.0)
    }

    fn finds_a_machine(&self) -> bool {
        self.0.view == View::Buy && BuySearch::of(buy::buyer(&self.0)).pick().is_some()
    }
}

/// An example's words, and what they claim.
type Claim = (&'static str, fn(&Example) -> bool);

const CLAIMS: &[Claim] = &[
    ("a long prompt means minutes of silence", |it| {
        it.timing(0).ttft().0 > 120.0 && it.timing(1).total() < it.timing(0).total()
    }),
    ("loses on a long answer", |it| {
        it.reads(1) > it.reads(0) && it.timing(1).total() > it.timing(0).total()
    }),
    ("on a model that fits", |it| {
        (0..2).all(|other| it.reads(2) > it.reads(other) && it.writes(2) > it.writes(other))
    }),
    ("two Mac Studios that differ only in memory", |it| {
        it.timing(0).total() == it.timing(1).total()
    }),
    ("a tiny model on a fast chip", |it| it.writes(0) < 0.4 * it.estimate(0).ceilings.decode()),
    ("An M3 Ultra needs little of the doubling", |it| it.doubling() < 1.4),
    ("AMD's Strix Halo needs more", |it| it.doubling() > 2.0),
    ("a very long prompt", |it| {
        let slowed = |it: &Example| it.with(Change::Prompt(4096)).reads(0) / it.reads(0);
        (1.8..2.6).contains(&slowed(it))
            && (1.15..1.5).contains(&slowed(&it.with(Change::Prompt(32_000))))
    }),
    ("a model that fits at 4 bits", |it| it.estimate(0).starts),
    ("not fit at 16", |it| !it.estimate(0).memory.fit.fits()),
    ("the larger gpt-oss-120b", |it| {
        it.0.compare.config.model.shape.total_parameters() > 71e9
            && (0..2).all(|each| it.writes(each) > 40.0)
    }),
    ("At its full context", |it| {
        let memory = it.estimate(0).memory;
        it.0.compare.request.context() == it.0.compare.config.model.shape.context
            && memory.caches > memory.weights
    }),
    ("with 64 users, an M3 Ultra is limited by it", |it| {
        it.timing(0).writing_limit() == Limit::Compute
    }),
    ("good guesses beat the bandwidth limit", |it| it.writes(0) > it.estimate(0).ceilings.decode()),
    ("Bad guesses are slower than none", |it| it.writes(0) < it.with(Change::Draft(0)).writes(0)),
    ("the small part in RAM sets the pace", |it| {
        let (memory, step) = (it.estimate(0).memory, it.timing(0).step);
        memory.fit.spilled() < memory.weights * 0.33 && step.offloaded > step.per_token() * 0.67
    }),
    ("four write no faster than two", |it| it.writes(1) <= it.writes(0)),
    ("four do write faster", |it| it.writes(1) > 1.15 * it.writes(0)),
    ("the first word comes in seconds", |it| {
        it.timing(0).ttft().0 < 5.0 && it.with(Change::Cached(0)).timing(0).ttft().0 > 20.0
    }),
    ("Try it estimates a whole conversation", |it| {
        (it.0.view, it.0.compare.question) == (View::Try, Some(Question::Conversation))
            && it.0.compare.conversation.miss > 0.0
    }),
    ("one large model takes hundreds of them", |it| {
        (200..1000).contains(
            &chips_needed(&it.0.candidate(&it.0.compare.setups[1]), it.0.compare.request)
                .unwrap()
                .chips(),
        )
    }),
    ("Find one for chat", Example::finds_a_machine),
    ("Find one for an agent", Example::finds_a_machine),
    ("Find one for a large model", Example::finds_a_machine),
    ("Find one for twenty people", |it| {
        let search = BuySearch::of(buy::buyer(&it.0));
        it.0.buy.people == 20
            && search.pick().is_some_and(|pick| pick.engine.runtime() == Runtime::Server)
    }),
    ("an M5 Ultra reads over three times as fast as an M3 Ultra", |it| {
        it.reads(1) > 3.0 * it.reads(0)
    }),
    ("writes more slowly than both Pros before it", |it| {
        it.writes(2) < it.writes(0).min(it.writes(1))
    }),
];

#[test]
fn every_example_has_a_claim_and_bears_it_out() {
    let examples = attributes("href=\"?");
    assert_eq!(examples.len(), CLAIMS.len());
    let is_false = |(link, words): &&(String, String)| {
        let (_, holds) = CLAIMS.iter().find(|(known, _)| known == words).expect(words);
        !holds(&Example(open(link)))
    };
    let false_ones: Vec<_> = examples.iter().filter(is_false).collect();
    assert!(false_ones.is_empty(), "{false_ones:?}");
}

/// The guide has no link for these.
#[test]
fn the_claims_without_an_example_hold() {
    let slowed_by_offload = |model: &str| {
        let it = Example(open(&format!("model={model}&offload=64&chips=rtx-3060,rtx-3090")));
        let share = |machine| it.writes(machine) / it.estimate(machine).ceilings.decode();
        (share(1) / share(0), it.writes(0))
    };
    let (dense, experts) = (slowed_by_offload("qwen3-32b"), slowed_by_offload("qwen3-30b-a3b"));
    assert!(experts.0 < dense.0 && experts.1 > 3.0 * dense.1, "an MoE suffers much less");

    let dense = Example(open("model=qwen3-32b"));
    let share = |it: &Example, machine| it.writes(machine) / it.estimate(machine).ceilings.decode();
    assert!((0..7).all(|machine| (0.48..0.82).contains(&share(&dense, machine))), "50 to 80%");
    // The prose gives round figures, so a share that rounds to them counts.
    let experts = Example(open("model=qwen3-30b-a3b"));
    assert!(
        (0..7).filter(|&machine| (0.15..0.55).contains(&share(&experts, machine))).count() >= 5,
        "often 20 to 50%"
    );
}
