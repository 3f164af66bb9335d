//! Total time against prompt length, and where one set-up overtakes another.

use crate::estimate::{Margin, Options, Ranged, Request, largest};
use crate::scenario::Scenario;
use crate::units::Seconds;
use itertools::Itertools;

const SHORTEST: u32 = 128;
/// The longest prompt drawn, unless the scenario's own is longer.
const LONGEST: u32 = 262_144;
const STEPS_PER_DOUBLING: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Crossover {
    pub prompt: u32,
    pub total: Seconds,
    /// Indices of the set-ups: the one that is quicker before this prompt length, and after it.
    pub before: usize,
    pub after: usize,
}

/// A stretch of prompt lengths with one quickest set-up.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    pub setup: usize,
    pub from: u32,
    /// Whether the one before it ran out of memory, rather than being overtaken.
    pub by_memory: bool,
}

pub struct Sweep {
    pub prompts: Vec<u32>,
    /// For each set-up, its total time at each of `prompts` while it fits.
    pub totals: Vec<Vec<Ranged<Seconds>>>,
    /// For each set-up whose memory ends within the sweep: the last prompt that fits, and its time.
    pub ends: Vec<Option<(u32, Seconds)>>,
    pub crossovers: Vec<Crossover>,
    pub leads: Vec<Lead>,
    /// Stretches where the two fastest are within 25% of each other.
    pub too_close: Vec<(u32, u32)>,
    /// Stretches where they are further apart, but their ranges overlap.
    pub uncertain: Vec<(u32, u32)>,
    /// Whether a set-up holds the model but has no times, as SRAM chips do.
    pub has_untimed: bool,
}

pub fn sweep(scenario: &Scenario) -> Sweep {
    let (own, base) = (scenario.own_ratios(), scenario.compare.request);
    let options = scenario
        .compare
        .setups
        .iter()
        .map(|setup| Options::new(&scenario.compare.config, setup, &own))
        .collect_vec();
    let context = scenario.compare.config.model.shape.context;
    let longest = if context > 0.0 { LONGEST.min(context as u32) } else { LONGEST };
    let (shortest, longest) = (SHORTEST, longest.max(base.prompt).max(8 * SHORTEST));
    let ratio = f64::from(longest) / f64::from(shortest);
    let steps = (ratio.log2() * STEPS_PER_DOUBLING).ceil();
    let at_step = |step: u32| (f64::from(shortest) * ratio.powf(f64::from(step) / steps)).round();
    let prompts: Vec<u32> = (0..=steps as u32).map(|step| at_step(step) as u32).collect();
    let at = |setup: usize, prompt| {
        let request = Request { prompt, ..base };
        (options[setup].chosen(request), request)
    };
    let total = |setup, prompt| {
        let (estimator, request) = at(setup, prompt);
        estimator.timing(request).map(|timing| timing.total())
    };
    let estimate = |setup, prompt| {
        let (estimator, request) = at(setup, prompt);
        estimator.estimate(request)
    };
    let totals = |setup| {
        prompts.iter().map_while(|&prompt| Some(estimate(setup, prompt).speed?.total())).collect()
    };
    let end = |setup| {
        let last = largest(longest, |prompt| total(setup, prompt).is_some());
        let last = Some(last).filter(|last| (shortest..longest).contains(last))?;
        Some((last, total(setup, last)?))
    };
    let mut sweep = Sweep {
        has_untimed: (0..options.len()).any(|setup| estimate(setup, shortest).is_untimed()),
        totals: (0..options.len()).map(totals).collect(),
        ends: (0..options.len()).map(end).collect(),
        prompts,
        crossovers: Vec::new(),
        leads: Vec::new(),
        too_close: Vec::new(),
        uncertain: Vec::new(),
    };
    sweep.find_crossovers(&total);
    sweep.find_leads(&total);
    sweep.too_close = sweep.stretches(Margin::Close);
    sweep.uncertain = sweep.stretches(Margin::Uncertain);
    sweep
}

type Total<'a> = &'a dyn Fn(usize, u32) -> Option<Seconds>;

impl Sweep {
    /// A set-up's total time at each prompt length, up to where its memory ends.
    pub fn points(&self, setup: usize) -> impl Iterator<Item = (u32, Seconds)> {
        let totals = self.totals[setup].iter().map(|total| total.value);
        self.prompts.iter().copied().zip(totals).chain(self.ends[setup])
    }

    fn find_crossovers(&mut self, total: Total) {
        let count = self.totals.len();
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let sampled =
                self.totals[a].iter().zip(&self.totals[b]).map(|(a, b)| (a.value, b.value));
            let end =
                [a, b].into_iter().filter_map(|setup| self.ends[setup]).map(|end| end.0).min();
            let at_end = end.and_then(|end| Some((end, total(a, end).zip(total(b, end))?)));
            let points = self.prompts.iter().copied().zip(sampled).chain(at_end);
            // Set-ups that differ only in memory size tie, and a tie is no crossing.
            let untied = points.filter(|(_, (a, b))| a != b);
            let signs = untied.map(|(prompt, (a, b))| (prompt, a < b));
            for ((from, a_led), (to, _)) in signs.tuple_windows().filter(|(x, y)| x.1 != y.1) {
                let (before, after) = if a_led { (a, b) } else { (b, a) };
                let ahead = |step| total(before, from + step) < total(after, from + step);
                let prompt = from + largest(to - from, ahead);
                let crossover = |total| Crossover { prompt, total, before, after };
                self.crossovers.extend(total(before, prompt).map(crossover));
            }
        }
        self.crossovers.sort_by_key(|crossover| crossover.prompt);
    }

    fn find_leads(&mut self, total: Total) {
        let crossed = self.crossovers.iter().map(|crossover| crossover.prompt + 1);
        let ended = self.ends.iter().flatten().map(|end| end.0 + 1);
        for from in crossed.chain(ended).chain([SHORTEST]).sorted() {
            let times =
                (0..self.totals.len()).filter_map(|setup| Some((setup, total(setup, from)?.0)));
            let Some((setup, _)) = times.min_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
            let previous = self.leads.last().map(|lead| lead.setup);
            if previous != Some(setup) {
                let by_memory = previous.is_some_and(|previous| total(previous, from).is_none());
                self.leads.push(Lead { setup, from, by_memory });
            }
        }
    }

    /// The runs of sampled prompts at which the fastest has this margin over the next.
    fn stretches(&self, margin: Margin) -> Vec<(u32, u32)> {
        let has_margin = |index: usize| {
            let times = self.totals.iter().filter_map(|line| line.get(index));
            let fastest = times.sorted_by(|a, b| a.value.0.total_cmp(&b.value.0)).next_tuple();
            fastest.is_some_and(|(first, second)| first.margin_over(*second) == margin)
        };
        let runs = self.prompts.iter().enumerate().chunk_by(|&(index, _)| has_margin(index));
        let wanted = runs.into_iter().filter(|(has_margin, _)| *has_margin);
        wanted
            .filter_map(|(_, run)| run.map(|(_, &prompt)| prompt).minmax().into_option())
            .collect()
    }
}
