use crate::catalog::{Chip, Engine, Model, Rating, RatingScale, Setup, Traits};
use crate::estimate::{Fit, longest_context};
use crate::scenario::{Change, Scenario};
use crate::search::merit::DATED_BELOW;
use crate::search::{Assessment, Candidate, Group, Merit, Ranked, Ranking};
use crate::testing::{open_machine, seeded};
use crate::views::machine;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

const JOBS: [&str; 4] = ["work=chat", "work=agent", "work=request", "prompt=96k"];

fn rank(link: &str) -> Ranking {
    machine::ranking(&open_machine(link))
}

fn merit(ranking: &Ranking) -> Option<Merit> {
    ranking.pick().map(|pick| pick.merit)
}

fn way_of<'a>(ranking: &'a Ranking, id: &str) -> &'a Assessment {
    &ranking.find(&Model::find(id, &[]).unwrap()).unwrap().way
}

#[test]
fn more_memory_never_gives_a_worse_pick() {
    let chips = Chip::all().iter().filter(|chip| chip.memory_options.len() > 1);
    for (chip, job) in chips.cartesian_product(JOBS) {
        let sizes = chip.memory_options.iter().copied().sorted_by(f64::total_cmp);
        let links = sizes.map(|size| format!("machine={}:{size}&{job}", chip.id));
        let merits = links.map(|link| merit(&rank(&link))).collect_vec();
        assert!(merits.is_sorted(), "{} with {job}: {merits:?}", chip.id);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn more_system_ram_never_gives_a_worse_pick(
        card in select(Chip::all().iter().filter(|chip| chip.is_card()).collect_vec()),
        job in select(&JOBS[..]),
    ) {
        let link = |ram| format!("machine={}&offload={ram}&{job}", card.id);
        let merits = [0, 16, 32, 64, 256].map(|ram| merit(&rank(&link(ram))));
        prop_assert!(merits.is_sorted(), "{}: {merits:?}", link(0));
    }

    #[test]
    fn the_three_choices_keep_their_promises(chip in select(Chip::all()), job in select(&JOBS[..])) {
        let scenario = open_machine(job);
let ranking = machine::ranking(&scenario.with([Change::Hardware(scenario.machine.with_chips(Setup::single(chip)))]));
        let Some(pick) = ranking.pick() else { return Ok(()) };
        let timing = pick.way.timing().unwrap();
        prop_assert!(timing.writing_rate() >= 15.0 && timing.ttft() <= ranking.space.job.rule.wait);
        // A tie may be above the pick, which then needs no 3-bit file or raised limit.
        prop_assert!(ranking.advisable(Group::RunsWell).all(|other| other.merit <= pick.merit || other.merit.ties_with(pick.merit)));
        if let Some(Ranked { way, .. }) = ranking.faster() {
            prop_assert!(way.time() < pick.way.time());
        }
        if let Some(Ranked { way, merit, .. }) = ranking.stronger() {
            prop_assert!(way.estimate.starts && *merit > pick.merit);
        }
    }
}

#[test]
fn a_12_gb_card_gains_from_experts_in_ram() {
    let [alone, with_ram] =
        ["", "&offload=64"].map(|ram| rank(&format!("machine=rtx-3060:12{ram}")));
    let Assessment { estimate, candidate: Candidate { config, .. }, .. } =
        &with_ram.pick().unwrap().way;
    assert!(matches!(estimate.memory.fit, Fit::Offload { .. }));
    assert!(config.model.shape.experts.active_share() < 0.2);
    assert!(merit(&with_ram) > merit(&alone));
}

#[test]
fn a_small_machine_gets_a_recent_model_at_4_bits_or_more() {
    let ranking = rank("machine=m2-8c:8");
    let Ranked { way, merit, .. } = ranking.pick().or(ranking.nearest()).unwrap();
    assert!(matches!(merit, Merit::Recent(_) | Merit::Rated(_)), "{}", way.model().id);
    assert!(way.format().layer_bits.0 >= 4.0 && way.runs());
}

#[test]
fn a_wide_format_is_chosen_only_where_it_costs_nothing_that_matters() {
    let bits = |link, model| way_of(&rank(link), model).format().layer_bits.0;
    assert!(bits("machine=rtx-4090", "qwen3-8b") >= 8.0);
    assert!(bits("machine=rtx-4090", "qwen3-32b") < 5.0);
    // There is room for 8 bits here, but not the speed.
    assert!(bits("machine=dgx-spark", "qwen3-32b") < 5.0);
}

#[test]
fn three_bits_are_chosen_for_their_size_and_never_to_scrape_past_the_rule() {
    let bits = |link, model| way_of(&rank(link), model).format().layer_bits.0;
    assert!(bits("machine=dgx-spark", "deepseek-v4-flash-0731") < 4.0);
    assert!(bits("machine=ryzen-ai-max-395", "qwen3.8-27b") >= 4.0);
}

#[test]
fn a_tie_goes_to_the_model_that_needs_no_raised_limit() {
    let ranking = rank("machine=m3-ultra-80c:512");
    let [pick, next] = [0, 1].map(|place| ranking.advisable(Group::RunsWell).nth(place).unwrap());
    assert_eq!([pick, next].map(|it| it.way.fit()), [Fit::Yes, Fit::RaiseLimit]);
    assert!(next.merit > pick.merit && next.merit.ties_with(pick.merit));
}

#[test]
fn the_context_of_a_file_in_vram_does_not_count_on_system_ram() {
    let ranking = rank("machine=rtx-3090&offload=64");
    let way = way_of(&ranking, "qwen3.8-27b");
    let alone = rank("machine=rtx-3090");
    let expected = way_of(&alone, "qwen3.8-27b").context();
    assert_eq!(way.context(), expected);
    assert!(expected < longest_context(&way.deployment(), 1));
}

#[test]
fn a_model_is_ruled_out_by_its_own_context_and_not_by_the_machine() {
    let ranking = rank("machine=rtx-pro-6000&prompt=96k");
    assert_eq!(way_of(&ranking, "phi-4").group(), Group::RuledOut);
    assert_eq!(way_of(&ranking, "deepseek-v3").group(), Group::NeedsMemory);
    let lacking = ranking.in_group(Group::NeedsMemory).map(|it| it.way.fit().shortfall().0);
    assert!(lacking.is_sorted());
}

#[test]
fn the_rule_moves_with_its_thresholds() {
    let [loose, usual, strict] = [3, 15, 100]
        .map(|speed| rank(&format!("machine=ryzen-ai-max-395&work=request&wait=60&speed={speed}")));
    let [loose, usual, strict] = [loose, usual, strict].map(|ranking| merit(&ranking).unwrap());
    assert!(!usual.is_clearly_above(loose) && usual.is_clearly_above(strict));
    let none = rank("machine=ryzen-ai-max-395&speed=5000");
    assert!(none.pick().is_none() && none.nearest().unwrap().way.runs());
}

#[test]
fn filters_keep_only_what_is_known_to_pass() {
    let ranking = rank("machine=rtx-3090&use=vision&licence=permissive&since=2026");
    assert!(!ranking.models.is_empty());
    for Ranked { way, .. } in &ranking.models {
        let traits = Traits::of(way.model()).unwrap();
        assert!(traits.uses.contains(&crate::catalog::Use::Vision) && traits.is_permissive());
        assert!(traits.released.unwrap().year >= 2026);
    }
}

#[test]
fn an_engine_that_was_asked_for_ranks_every_model() {
    let ranking = rank("machine=m4-max-40c&engine=ollama");
    assert!(ranking.models.iter().all(|ranked| ranked.way.engine == Engine::Ollama));
}

#[test]
fn a_rating_is_not_lent_to_a_checkpoint_of_the_same_shape() {
    let [rated, sibling] = ["qwen3-32b", "qwen3-30b-a3b"].map(|id| Model::find(id, &[]).unwrap());
    assert!(Rating::main_score(&rated).is_some() && Rating::main_score(&sibling).is_some());
    let coder = Model::find("qwen3-coder-30b-a3b", &[]).unwrap();
    assert_eq!((&coder.shape_id, Merit::of(&coder).score()), (&sibling.id, None));
}

/// The verdict says this of them.
#[test]
fn every_dated_rating_is_of_a_model_over_a_year_old() {
    let a_year_ago = RatingScale::main().date.a_year_before();
    let is_dated = |model: &&_| Rating::main_score(model).is_some_and(|score| score < DATED_BELOW);
    let dated = Model::all().iter().map(|model| &**model).filter(is_dated).collect_vec();
    assert!(!dated.is_empty());
    for model in dated {
        assert!(Traits::of(model).unwrap().released.unwrap() < a_year_ago, "{}", model.id);
    }
}

#[test]
fn an_upgrade_is_asked_of_what_to_buy_with_the_owners_machine() {
    let ranking = rank("machine=rtx-3060&offload=64&ram-speed=ddr4-2ch");
    let changes = machine::NextSteps::of(way_of(&ranking, "qwen3.6-27b")).upgrade.changes;
    let buy = Scenario::default().with(changes).buy;
    assert!(buy.machine() == Some(ranking.machine) && buy.config.model.is_any());
}
