//! The nearest changes with which a candidate would start and hold the model.

use super::{Candidate, MAX_SUGGESTED, Variation, engines};
use crate::catalog::{Format, KvFormat, MAX_CHIPS, Runtime, Setup};
use crate::estimate::{Deployment, Request, Speculation, largest};
use itertools::Itertools;

/// A pass this short needs little memory, and still reads at a fair speed.
const SHORT_PASS: u32 = 512;

/// A candidate that does not start, and its request.
struct Stuck<'a> {
    candidate: &'a Candidate,
    request: Request,
}

/// Each remedy is variations that are made together, and the likeliest come first. Where the engine
/// refuses and the model would not fit either, each mends both.
pub fn remedies(candidate: &Candidate, request: Request) -> Vec<Vec<Variation>> {
    let stuck = Stuck { candidate, request };
    if stuck.is_allowed_with(&[]) {
        return stuck.for_memory().into_iter().map(|variation| vec![variation]).collect();
    }
    let allowed = stuck.for_rules();
    let enough = allowed.iter().filter(|remedy| stuck.runs_with(remedy)).cloned().collect_vec();
    match allowed.first() {
        Some(first) if enough.is_empty() => {
            let (candidate, request) = candidate.varied(request, first);
            let more = Stuck { candidate: &candidate, request }.for_memory().into_iter();
            more.map(|variation| first.iter().cloned().chain([variation]).collect()).collect()
        }
        _ => enough,
    }
}

impl Stuck<'_> {
    fn runs_with(&self, variations: &[Variation]) -> bool {
        let (candidate, request) = self.candidate.varied(self.request, variations);
        candidate.runs(request)
    }

    fn is_allowed_with(&self, variations: &[Variation]) -> bool {
        self.candidate.varied(self.request, variations).0.deployments()[0].is_allowed()
    }

    /// Those after which no rule refuses it, whether it then fits or not.
    fn for_rules(&self) -> Vec<Vec<Variation>> {
        let (Candidate { setup, config }, split) =
            (self.candidate, self.candidate.deployments()[0].split());
        let helps = |variation: &Variation| self.is_allowed_with(std::slice::from_ref(variation));
        let usual = Variation::Format(Format::usual(config.format.layer_bits.0 as u8));
        let no_drafts = Variation::Drafts(Speculation { draft: 0, ..config.speculation });
        let by_distance =
            (1..=MAX_SUGGESTED).sorted_by_key(|&count| (count.abs_diff(setup.count), count));
        let counts = by_distance.filter(|_| split.is_some() && !setup.is_mixed());
        let mut recounted = counts.map(|count| Variation::Setup(Setup { count, ..setup.clone() }));
        let single = [
            split.map(|split| Variation::Split(Some(split.other()))).filter(helps),
            [KvFormat::Fp8, KvFormat::Q8, KvFormat::F16].into_iter().map(Variation::Kv).find(helps),
            Some(usual.clone()).filter(helps),
            engines(setup).map(|engine| Variation::Engine(Some(engine))).find(helps),
            recounted.find(|variation| self.runs_with(std::slice::from_ref(variation))),
            Some(no_drafts.clone()).filter(helps),
        ];
        let mut remedies =
            single.into_iter().flatten().map(|variation| vec![variation]).collect_vec();
        let mut plain = vec![
            Variation::Engine(None),
            Variation::Split(None),
            Variation::Kv(KvFormat::F16),
            usual,
            no_drafts,
        ];
        plain.retain(|it| {
            self.candidate.varied(self.request, std::slice::from_ref(it)).0 != *self.candidate
        });
        if remedies.is_empty() && self.is_allowed_with(&plain) {
            remedies.push(plain);
        }
        remedies
    }

    /// Those with which an allowed candidate fits.
    fn for_memory(&self) -> Vec<Variation> {
        let (Candidate { setup, config }, request) = (self.candidate, self.request);
        let works = |variation: &Variation| self.runs_with(std::slice::from_ref(variation));
        let (deployments, machine) = (self.candidate.deployments(), self.candidate.machine());
        let runs = |request| deployments.iter().any(|deployment| deployment.runs(request));
        let Deployment { runtime, shape, .. } = deployments[0];

        let users = largest(request.users, |users| runs(Request { users, ..request }));
        let prompt = 1024
            * largest(request.prompt / 1024, |thousands| {
                let shorter = Request { prompt: thousands * 1024, ..request };
                !shape.is_exceeded_by(shorter.context()) && runs(shorter)
            });
        let other_split = config
            .split
            .filter(|_| setup.chips() > 1)
            .map(|split| Variation::Split(Some(split.other())));
        let other_kinds =
            engines(setup).filter(|engine| engine.backend(&setup.chip).runtime() != runtime);
        let more_ram = machine.more_ram().map(Variation::Ram).find(works);
        let is_at_home = setup.suits_a_desk();
        // What costs nothing comes first, then a smaller job, and then hardware.
        let remedies = [
            (runtime == Runtime::Server).then_some(Variation::GpuShare(0.95)).filter(works),
            Some(Variation::MicroBatch(SHORT_PASS)).filter(works),
            other_split.filter(works),
            other_kinds.map(|engine| Variation::Engine(Some(engine))).find(works),
            (users > 0).then_some(Variation::Users(users)),
            (prompt > 0).then_some(Variation::Prompt(prompt)),
            Some(Candidate::small_cache(runtime)).filter(works),
            machine.larger_sizes().map(Variation::Setup).find(works),
            more_ram.clone().filter(|_| is_at_home),
            chips_needed(self.candidate, request).filter(|new| new != setup).map(Variation::Setup),
            config.format.narrower().map(Variation::Format).find(works),
            more_ram.filter(|_| !is_at_home),
        ];
        remedies.into_iter().flatten().collect()
    }
}

/// The fewest linked chips that start and hold the model: up to eight, or thousands of SRAM chips.
/// Of unlike cards, there are more or fewer of the first.
pub fn chips_needed(Candidate { setup, config }: &Candidate, request: Request) -> Option<Setup> {
    let linked = |count| Setup { count, ..setup.clone() };
    let runs = |count| Candidate { setup: linked(count), config: config.clone() }.runs(request);
    let count = if setup.chip.is_sram() {
        Some(largest(MAX_CHIPS, |count| !runs(count)) + 1).filter(|&count| count <= MAX_CHIPS)
    } else {
        let most = if setup.chip.is_linkable() { MAX_SUGGESTED } else { 1 };
        (1..=most.saturating_sub(setup.chips() - setup.count)).find(|&count| runs(count))
    };
    count.map(linked)
}
