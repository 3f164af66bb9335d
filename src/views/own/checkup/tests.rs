use super::*;
use crate::catalog::{InRam, KvFormat, Split};
use crate::estimate::{Basis, Speed};
use crate::report::prose;
use crate::scenario::saved::{Library, RunsEdit, Saved};
use crate::scenario::{Change, OwnItems, OwnRun, Scenario};
use crate::testing::{LLAMA_8B, assert_near, benchmark, draft, llama_bench, open};
use crate::views::{own, share};

const GPT_OSS_20B: &str = "gpt-oss 20B MXFP4 MoE | 11.27 GiB | 20.91 B";
const GPT_OSS_120B: &str = "gpt-oss 120B MXFP4 MoE | 59.02 GiB | 116.83 B";

fn runs_of(output: &str, link: &str) -> Vec<OwnRun> {
    draft(output, link).runs().unwrap().runs
}

fn on_a_3090(model: &str, columns: &[&str], speeds: [f64; 2]) -> Vec<OwnRun> {
    runs_of(&llama_bench(&["RTX 3090"], model, columns, speeds), "ram-speed=ddr5-2ch")
}

fn on_metal(columns: &[&str]) -> String {
    llama_bench(&[], LLAMA_8B, columns, [400.0, 45.0]).replace("CUDA", "Metal,BLAS")
}

fn checkups(runs: &[OwnRun]) -> Vec<Checkup> {
    runs.iter().map(|own| Checkup::of(own).unwrap()).collect()
}

/// The first machine's speed, with the runs in force and after a trip through the link.
fn speed(link: &str, runs: &[OwnRun]) -> Speed {
    let mut scenario = open(link);
    scenario.add_runs(runs).unwrap();
    let scenario = open(&scenario.link());
    scenario.estimators()[0].estimate(scenario.compare.request).speed.unwrap()
}

const SHORT_ON_A_3090: &str =
    "model=llama-3.1-8b&precision=q4_k_m&prompt=1&answer=128&chips=rtx-3090";

#[test]
fn the_users_runs_correct_the_estimates_for_their_chip() {
    let runs = runs_of(&benchmark("llama-bench.txt"), "");
    let mut scenario = open("chips=rtx-5080,rtx-5090&answer=128");
    scenario.use_runs(&runs).unwrap();
    let decode = |scenario: &Scenario, index: usize| {
        let speed = scenario.estimators()[index].estimate(scenario.compare.request).speed.unwrap();
        (speed.decode.basis, speed.timing.decode_rate())
    };
    let linked = open(&scenario.link());
    assert_eq!([0, 1].map(|index| decode(&linked, index).0), [Basis::Yours(1), Basis::Estimated]);
    assert_near(decode(&linked, 0).1, 100.0, 0.01, "their own run");
    assert_eq!(speed("model=qwen3-4b&chips=rtx-5080", &runs).decode.basis, Basis::YourChip(1));
    assert_eq!(decode(&linked.with([Change::DropRuns]), 0).0, Basis::Estimated);
}

#[test]
fn a_run_of_another_set_up_leaves_one_full_gpu_as_it_was() {
    let two = |columns: &[&str]| llama_bench(&["RTX 3090"; 2], LLAMA_8B, columns, [900.0, 11.0]);
    let others = [
        on_a_3090(LLAMA_8B, &["ngl=10"], [900.0, 11.0]),
        on_a_3090(LLAMA_8B, &["ngl=0"], [900.0, 11.0]),
        on_a_3090(LLAMA_8B, &["dev=none"], [90.0, 9.0]),
        on_a_3090(GPT_OSS_20B, &["ot=exps=CPU"], [300.0, 22.0]),
        on_a_3090(GPT_OSS_120B, &["ngl=-1", "fitt=1024"], [250.0, 20.0]),
        runs_of(&two(&[]), ""),
        runs_of(&two(&["sm=tensor"]), ""),
        runs_of(&benchmark("ollama.txt").replace("qwen3:8b", "llama3.3:70b"), "machine=rtx-3090"),
    ];
    let rates = |runs| {
        let timing = speed(SHORT_ON_A_3090, runs).timing;
        (timing.prefill_rate(), timing.decode_rate())
    };
    for runs in &others {
        assert_eq!(rates(runs), rates(&[]), "{:?}", runs[0].row);
    }
}

#[test]
fn many_users_do_not_set_the_speed_of_one() {
    let runs = runs_of(&benchmark("vllm.txt"), "machine=h100-sxm");
    let link = "model=qwen3-8b&precision=fp8&prompt=1024&answer=256&chips=h100-sxm";
    assert_eq!(speed(link, &runs).timing.decode_rate(), speed(link, &[]).timing.decode_rate());
    assert_eq!(speed(&format!("{link}&users=16"), &runs).decode.basis, Basis::Yours(1));
}

#[test]
fn using_runs_turns_to_their_set_up_and_gives_their_speed() {
    let cases = [
        (&["RTX 3090"][..], GPT_OSS_120B, &["ngl=-1", "fitt=1024"][..], 28.0),
        (&["RTX 3090"; 2], LLAMA_8B, &["sm=tensor", "type_k=q8_0", "type_v=q8_0"], 200.0),
        (&["RTX 3060", "RTX 3090"], LLAMA_8B, &[], 90.0),
    ];
    for (cards, model, columns, writes) in cases {
        let runs = runs_of(&llama_bench(cards, model, columns, [300.0, writes]), "");
        let mut scenario = open("chips=h200&prompt=1&answer=128");
        scenario.use_runs(&runs).unwrap();
        let scenario = open(&scenario.link());
        let speed = scenario.estimators()[1].estimate(scenario.compare.request).speed.unwrap();
        assert_eq!(speed.decode.basis, Basis::Yours(1), "{model}");
        assert_near(speed.timing.decode_rate(), writes, 0.03, model);
    }
}

#[test]
fn a_run_keeps_what_it_left_in_ram() {
    let cases = [
        // The output table is one of the ten.
        (LLAMA_8B, "ngl=10", Some((23, false))),
        (LLAMA_8B, "ngl=33", None),
        (LLAMA_8B, "ot=exps=CPU", None),
        (GPT_OSS_20B, "n_cpu_moe=5", Some((5, true))),
        (GPT_OSS_20B, r"ot=blk\.([0-9]|1[01])\.ffn_.*_exps\.=CPU", Some((12, true))),
        (GPT_OSS_20B, "ot=ffn_(up|down)_exps=CPU", Some((16, true))),
        (GPT_OSS_20B, r"ot=blk\.[0-3]\..*=CUDA0;exps=CPU", Some((20, true))),
        (GPT_OSS_20B, "fitt=1024", None),
    ];
    for (model, column, expected) in cases {
        let run = on_a_3090(model, &[column], [900.0, 11.0]).remove(1).run;
        assert_eq!(run.in_ram.map(|ram| (ram.layers, ram.experts_only)), expected, "{column}");
    }
    let on_a_mac = draft(&on_metal(&["ngl=10"]), "machine=m4-10c");
    assert_eq!(on_a_mac.runs().unwrap().runs[1].run.in_ram.map(|ram| ram.layers), Some(23));
}

#[test]
fn a_servers_run_keeps_its_cache_and_micro_batch() {
    let run = runs_of(&benchmark("llama-server.txt"), "").remove(0).run;
    assert_eq!((run.kv, run.micro_batch), (KvFormat::Q8, Some(1024)));
}

#[test]
fn a_prompt_that_was_read_faster_than_any_chip_can_was_cached() {
    let instant = benchmark("ollama.txt").replace("750ms", "7.5ms").replace("2000.00", "200000.00");
    assert!(runs_of(&instant, "machine=rtx-3060").iter().all(|own| own.run.phase == Phase::Decode));
}

#[test]
fn a_run_above_the_ceiling_or_far_from_the_estimate_is_questioned() {
    // An RTX 3090 streams 936 GB/s, and a token reads 4.6 GB.
    let cases = [
        (140.0, None),
        (110.0, None),
        (60.0, Some(Doubt::FarBelow)),
        (220.0, Some(Doubt::AboveCeiling)),
    ];
    for (writes, doubt) in cases {
        assert_eq!(
            checkups(&on_a_3090(LLAMA_8B, &[], [5000.0, writes]))[1].doubt,
            doubt,
            "{writes}"
        );
    }
    assert_eq!(
        checkups(&on_a_3090(LLAMA_8B, &[], [9500.0, 140.0]))[0].doubt,
        Some(Doubt::FarAbove)
    );
    assert_eq!(
        checkups(&on_a_3090(GPT_OSS_120B, &[], [250.0, 20.0]))[1].doubt,
        Some(Doubt::DoesNotFit)
    );
}

#[test]
fn what_an_output_does_not_say_is_asked() {
    let chat = draft(&benchmark("ollama.txt"), "");
    assert_eq!(chat.gaps(), [Gap::Machine, Gap::Format, Gap::Kv]);
    assert!(matches!(chat.runs(), Err(DraftError::NoMachine)));
    assert_eq!(draft(&benchmark("llama-bench.txt"), "").gaps(), []);

    let mac = format!("ggml_metal_init: GPU name:   Apple M4 Pro\n{}", on_metal(&[]));
    let machine = |link| draft(&mac, link).answers.machine.unwrap().entry();
    // No file is named, and several listed models have the size of Llama 3.1 8B.
    assert_eq!(draft(&mac, "").gaps(), [Gap::Cores, Gap::Model]);
    assert_eq!(
        [machine("machine=m4-pro-16c:24"), machine("machine=m4-max-40c")],
        ["m4-pro-16c:24", "m4-pro-20c"]
    );
}

#[test]
fn timing_lines_alone_are_asked_how_long_the_conversation_was() {
    let log = benchmark("llama-server.txt");
    assert!(!draft(&log, "").gaps().contains(&Gap::Depth));
    let bare: String = log.split_inclusive('\n').filter(|line| !line.starts_with("slot")).collect();
    let mut bare = draft(&bare, "");
    bare.answers.earlier_tokens = 40_000;
    assert!(bare.gaps().contains(&Gap::Depth));
    assert_eq!(bare.runs().unwrap().runs[1].run.depth, 42_000);
}

#[test]
fn an_unlisted_card_is_found_among_the_users_chips() {
    let output = llama_bench(&["RTX 2075"], LLAMA_8B, &[], [2000.0, 60.0]);
    assert!(matches!(draft(&output, "").runs(), Err(DraftError::UnlistedMachine(_))));
    let scenario = crate::testing::with_own_chip("rtx 2075");
    let found = Draft::new(draft(&output, "").bench, &scenario.own, &scenario);
    assert_eq!(found.answers.machine.as_ref(), scenario.compare.setups.last());
}

#[test]
fn answers_that_contradict_the_output_are_refused() {
    let mut on_a_cpu = draft(&llama_bench(&["RTX 3090"], LLAMA_8B, &["dev=none"], [90.0, 9.0]), "");
    on_a_cpu.answers.machine = open("machine=rtx-3090").machine.setup;
    assert!(matches!(on_a_cpu.runs(), Err(DraftError::NeedsProcessor)));
    let mut on_a_mac = draft(&on_metal(&[]), "machine=rtx-3090");
    assert_eq!(on_a_mac.answers.machine, None);
    on_a_mac.answers.machine = on_a_cpu.answers.machine;
    assert!(matches!(on_a_mac.runs(), Err(DraftError::WrongBackend { backend: "Metal", .. })));
    let mut small = draft(&benchmark("llama-bench.txt"), "");
    small.choose_model(Scenario::default().compare.config.model);
    assert!(matches!(small.runs(), Err(DraftError::WrongModel { .. })));
}

#[test]
fn a_cause_is_named_with_what_the_mended_run_would_give() {
    let healthy = checkups(&on_a_3090(LLAMA_8B, &[], [5000.0, 140.0]));
    assert!(healthy.iter().all(|it| it.standing() == Finding::Within && it.causes().is_empty()));
    let offloaded = checkups(&on_a_3090(LLAMA_8B, &["ngl=10"], [900.0, 11.0]))[1].causes()[0];
    assert_eq!(offloaded.fix, Fix::Offload(None));
    assert_near(offloaded.tokens_per_s, healthy[1].estimate.value, 1e-6, "all on the card");

    let first_fix = |model, column, phase: usize, speed| {
        checkups(&on_a_3090(model, &[column], [speed; 2]))[phase].causes()[0].fix
    };
    assert_eq!(first_fix(LLAMA_8B, "n_ubatch=32", 0, 2000.0), Fix::MicroBatch(512));
    let experts = first_fix(GPT_OSS_120B, "ngl=12", 1, 15.0);
    assert!(matches!(experts, Fix::Offload(Some(InRam { experts_only: true, .. }))), "{experts:?}");
    assert!(matches!(first_fix(GPT_OSS_20B, "ngl=99", 1, 70.0), Fix::HiddenOffload(2..20)));
    let pair = llama_bench(
        &["RTX 3090"; 2],
        "llama 70B Q4_K - Medium | 39.59 GiB | 70.55 B",
        &[],
        [520.0, 18.0],
    );
    assert_eq!(checkups(&runs_of(&pair, ""))[1].causes()[0].fix, Fix::Split(Split::Tensor));
}

#[test]
fn the_answer_says_yes_or_no_and_compares_with_others() {
    let answer = |columns: &[&str], speeds| {
        prose::plain(&own::is_it_slow(&checkups(&on_a_3090(LLAMA_8B, columns, speeds))))
    };
    assert!(answer(&[], [5000.0, 140.0]).contains("No. It writes 140 tokens/s, within"));
    assert!(answer(&[], [5000.0, 100.0]).contains("Yes, at writing."));
    assert!(answer(&[], [5000.0, 400.0]).contains("do not match"));
    let held_back = answer(&["ngl=10"], [1200.0, 17.0]);
    assert!(
        held_back.contains("No, but other settings") && held_back.contains("-ngl 999"),
        "{held_back}"
    );

    let published = runs_of(
        &llama_bench(&["RTX 3090"], "llama 7B Q4_0 | 3.56 GiB | 6.74 B", &[], [5000.0, 150.0]),
        "",
    );
    let others = checkups(&published)[1].others.unwrap();
    // The published runs of this very test on an RTX 3090 lie between these.
    assert!(others.are_of_same_model && others.low > 130.0 && others.high < 170.0, "{others:?}");
}

fn experts_in_ram(layers: u32, writes: f64) -> Vec<OwnRun> {
    on_a_3090(GPT_OSS_120B, &[&format!("n_cpu_moe={layers}")], [300.0, writes])
}

/// The scenario of the link that Share gives, once each paste has been used.
fn shared(pastes: &[&[OwnRun]], vouched: &[Question]) -> Scenario {
    let mut scenario = open("chips=rtx-3090");
    pastes.iter().for_each(|runs| scenario.use_runs(&to_keep(runs.to_vec(), vouched)).unwrap());
    open(&scenario.link())
}

fn writing_basis(scenario: &Scenario) -> Basis {
    scenario.estimators()[0].estimate(scenario.compare.request).speed.unwrap().decode.basis
}

#[test]
fn a_slow_runs_diagnosis_stands_once_it_is_used_and_is_shared() {
    let slow = experts_in_ram(26, 12.0);
    let preview = own::is_it_slow(&checkups(&slow));
    let answer = "Yes, at writing. It writes 12 tokens/s, below";
    assert!(prose::plain(&preview).contains(answer), "{}", prose::plain(&preview));
    let vouched = [(Phase::Decode, Some(Doubt::FarBelow))];
    for (vouched, basis) in [(&[][..], Basis::Estimated), (&vouched, Basis::Yours(1))] {
        let scenario = shared(&[&slow], vouched);
        assert!(own::diagnosis(&scenario.own.runs).starts_with(&preview));
        let text = share::markdown(&scenario, None, "");
        assert!(text.contains(answer) && share::json(&scenario, &[]).unwrap().contains(answer));
        assert_eq!(text.contains("correcting no estimate: writing 128"), vouched.is_empty());
        assert_eq!(writing_basis(&scenario), basis);
    }
}

#[test]
fn each_paste_keeps_its_own_diagnosis_and_is_in_force_once() {
    let (healthy, slow) = (experts_in_ram(26, 28.0), experts_in_ram(26, 12.0));
    let mut scenario = shared(&[&healthy, &slow], &[]);
    let text = prose::plain(&own::diagnosis(&scenario.own.runs));
    assert!(text.find("Yes, at writing.").unwrap() < text.find("It writes 28").unwrap(), "{text}");
    scenario.use_runs(&to_keep(slow, &[(Phase::Decode, Some(Doubt::FarBelow))])).unwrap();
    assert_eq!((scenario.own.runs.len(), writing_basis(&scenario)), (4, Basis::Yours(2)));
}

#[test]
fn settings_that_cannot_fit_are_named_and_expect_no_speed() {
    // The experts of 26 of the 36 layers stay on the card, and each layer's take 1.58 GiB.
    let runs = experts_in_ram(10, 12.0);
    let scenario = shared(&[&runs], &[(Phase::Decode, Some(Doubt::DoesNotFit))]);
    assert_near(checkups(&runs)[1].on_the_chips.0 / 2f64.powi(30), 42.6, 0.02, "on the card");
    assert!(scenario.own.runs.iter().all(|own| own.ratio.is_none()));
    let text = prose::plain(&own::diagnosis(&scenario.own.runs));
    assert!(text.contains("These settings do not fit. With -ngl 999 --n-cpu-moe 10,"), "{text}");
    assert!(text.matches("does not fit").count() == 2 && !text.contains("we expect"), "{text}");
    let needed = needed_in_ram(&runs[1].run).unwrap().layers;
    assert!(text.contains(&format!("--n-cpu-moe {needed} fits")), "{text}");
    assert!(checkups(&experts_in_ram(needed, 12.0))[1].fits());

    let sweep =
        prose::plain(&own::is_it_slow(&checkups(&[runs, experts_in_ram(26, 28.0)].concat())));
    assert!(sweep.contains("It writes 28") && sweep.contains("Some of these settings"), "{sweep}");
    let dense = "llama 70B Q4_K - Medium | 39.59 GiB | 70.55 B";
    let fits = |column| checkups(&on_a_3090(dense, &[column], [100.0, 2.0]))[1].fits();
    assert_eq!(["ngl=40", "ngl=60"].map(fits), [true, false]);
}

#[test]
fn using_runs_takes_their_micro_batch_and_the_ram_of_any_that_offload() {
    let whole = on_a_3090(GPT_OSS_120B, &["n_ubatch=2048"], [300.0, 12.0]);
    let scenario = shared(&[&[whole, experts_in_ram(26, 28.0)].concat()], &[]);
    assert_eq!(scenario.compare.config.micro_batch, Some(2048));
    assert_eq!(writing_basis(&scenario), Basis::Yours(1));
}

#[test]
fn speeds_alone_are_asked_for_their_lengths_and_lm_studio_for_its_engine() {
    let mut summary = draft(&benchmark("llama-cli.txt"), "machine=rtx-3060");
    assert_eq!(summary.gaps(), [Gap::Machine, Gap::Kv, Gap::Depth, Gap::Length]);
    summary.answers.answer_tokens = 2000;
    let found = summary.runs().unwrap();
    assert_eq!((found.runs.len(), found.runs[0].run.answer), (1, 2000));
    assert!(own::reservations(&found)[0].contains("whose length is not printed"));

    let mut line = draft(&benchmark("lm-studio.txt"), "machine=m4-10c");
    let open = [Gap::Machine, Gap::Model, Gap::Format, Gap::Engine, Gap::Kv, Gap::Depth];
    assert_eq!(line.gaps(), open);
    line.choose_engine(crate::catalog::Engine::Mlx);
    assert_eq!(line.answers.format.id, "mlx-4bit");
}

#[test]
fn the_next_model_of_a_table_keeps_the_machine_that_was_chosen() {
    let mut first = draft(&benchmark("several-models.txt"), "");
    assert!(own::read_as(&first).ends_with("2 more models follow."));
    first.answers.machine = open("machine=rtx-3090").machine.setup;
    let row = first.next_model(&OwnItems::default()).unwrap().runs().unwrap().runs.remove(0).row;
    assert_eq!([row.chip, row.model, row.quant], ["rtx-3090", "qwen3-8b", "ud-q4_k_xl"]);
}

#[test]
fn a_slow_card_is_told_that_windows_spills_without_an_error() {
    let is_told = |runs: Vec<OwnRun>| {
        prose::plain(&own::is_it_slow(&checkups(&runs))).contains("Windows spills")
    };
    assert!(is_told(on_a_3090(LLAMA_8B, &[], [5000.0, 30.0])));
    assert!(is_told(experts_in_ram(10, 12.0)));
    assert!(!is_told(on_a_3090(LLAMA_8B, &[], [5000.0, 140.0])));
    assert!(!is_told(runs_of(&on_metal(&[]).replace("45", "5"), "machine=m4-max-40c")));
}

#[test]
fn what_a_shared_link_holds_is_offered_until_it_is_saved() {
    let mut theirs = crate::testing::with_own_chip("Garage");
    let unlisted = llama_bench(&[], "other 4B Q8_0 | 4.28 GiB | 4.33 B", &[], [900.0, 90.0]);
    let model = draft(&unlisted, "").answers.model.unwrap();
    theirs.add_runs(&to_keep(experts_in_ram(26, 28.0), &[])).unwrap();
    theirs.use_model(&model);
    let in_use = open(&theirs.link()).own_in_use();
    let offered = own::unsaved(&in_use, &Library::default());
    assert!(matches!(offered[..], [Saved::Chip(_), Saved::Model(_), Saved::Runs { .. }]));
    let stored = |things: &[Saved]| {
        Library::read(Library::default().keep(things).added.into_iter().map(|it| (it.key, it.text)))
    };
    assert_eq!(own::unsaved(&in_use, &stored(&offered)), []);
    // Its author, who saved them before they went through the link, is offered nothing.
    let authors = own::unsaved(&theirs.own_in_use(), &Library::default());
    assert_eq!(own::unsaved(&in_use, &stored(&authors)), []);
}

#[test]
fn the_ram_of_saved_runs_is_corrected_where_they_use_it() {
    let whole = on_a_3090(GPT_OSS_120B, &[], [300.0, 12.0]);
    assert_eq!(RunsEdit::of(&whole).ram_gb_per_s, None);
    let runs = [whole.clone(), experts_in_ram(26, 28.0)].concat();
    let edit = RunsEdit { ram_gb_per_s: Some(25.6), ..RunsEdit::of(&runs) };
    let corrected = edit.applied_to(&runs).unwrap();
    assert_eq!(corrected[..2], whole);
    assert_eq!(corrected[3].run.ram_gb_per_s, Some(25.6));
    assert!(checkups(&corrected)[3].estimate.value < checkups(&runs)[3].estimate.value);
}
