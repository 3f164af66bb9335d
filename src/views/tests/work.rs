//! Advice for real work, and the recipe that goes with it.

use crate::catalog::{Engine, Model, Rating, Sampling, Traits};
use crate::command::Command;
use crate::report::{Block, prose};
use crate::search::{Assessment, Group, Ranking, Unsuited};
use crate::testing::{assert_near, benchmark, open_machine};
use crate::views::machine::{self, Section, Task};
use crate::views::recipe::check_speed;
use itertools::Itertools;

fn rank(link: &str) -> Ranking {
    machine::ranking(&open_machine(link))
}

fn pick(link: &str) -> Assessment {
    rank(link).pick().expect(link).way.clone()
}

/// The way of the row that the link opens.
fn opened(link: &str) -> Assessment {
    let scenario = open_machine(link);
    machine::chosen_way(&machine::ranking(&scenario), scenario.machine.open.as_ref().unwrap())
        .unwrap()
}

fn recipe(link: &str) -> Command {
    opened(link).command().expect(link)
}

fn advised(link: &str) -> Command {
    pick(link).command().expect(link)
}

const MACHINES: [&str; 8] = [
    "rtx-3060&offload=32",
    "rtx-3090&offload=64",
    "rtx-4060-ti&offload=32&os=windows",
    "m4-10c:16",
    "m4-pro-20c:48",
    "ryzen-ai-max-395",
    "dgx-spark",
    "h100-sxm",
];

#[test]
fn an_agent_on_an_rtx_3090_gets_room_for_its_whole_task_on_the_card() {
    let way = pick("machine=rtx-3090&offload=64&work=agent");
    assert!(way.context() >= 65_536 && !way.is_offloaded() && way.format().layer_bits.0 < 5.5);
    assert!(way.timeline().stop.is_none() && way.timeline().turns.len() == 27);
}

#[test]
fn an_agent_reads_most_of_its_input_from_the_cache() {
    let way = pick("machine=m4-10c:16&work=agent&speed=8");
    assert!(way.model().shape.total_parameters() > 3e9);
    // Its few saved states may not reach back to where the thinking is dropped, twice in the task.
    assert!(way.timeline().tokens_read() < 0.2 * 27.0 * f64::from(way.request.prompt));
}

#[test]
fn every_pick_has_a_whole_recipe_and_a_headline_that_is_true_of_its_table() {
    for (machine, work) in MACHINES.iter().cartesian_product(["chat", "agent", "documents"]) {
        let link = format!("machine={machine}&work={work}");
        let ranking = rank(&link);
        let Some(pick) = ranking.pick() else { continue };
        let (command, verdict) = (pick.way.command().unwrap(), machine::verdict(&ranking).text());
        assert!(!command.has_placeholder() && command.lines()[0].contains("install"), "{link}");
        assert!(command.context >= pick.way.workload().peak_tokens(pick.way.model()), "{link}");
        assert_eq!(verdict.contains("in RAM"), pick.way.is_offloaded(), "{verdict}");
        assert_eq!(verdict.contains("3-bit"), pick.way.format().layer_bits.0 < 4.2, "{verdict}");
        assert_eq!(work == "agent", !command.for_agents.is_empty());
        assert!(work != "agent" || Traits::calls_tools(pick.way.model()));
        if machine::reason(&ranking).unwrap().text().starts_with("It is the best-rated") {
            let meets_the_rule =
                ranking.models.iter().filter(|it| it.way.runs() && it.way.slowness() <= 1.0);
            let best = meets_the_rule
                .filter_map(|it| Rating::main_score(it.way.model()))
                .fold(0.0, f64::max);
            assert_eq!(pick.merit.score(), Some(best), "{link}");
        }
        let strip = Task::of(&ranking).unwrap().strip;
        assert_near(strip.last().unwrap().to, 1.0, 1e-9, &link);
    }
}

#[test]
fn an_agent_needs_tools_and_the_filter_for_code_keeps_general_models() {
    let ranking = rank("machine=rtx-3090&work=agent&use=code");
    assert_eq!(
        ranking.pick().unwrap().way.model().id,
        pick("machine=rtx-3090&work=agent").model().id
    );
    let gemma = opened("machine=rtx-3090&work=agent&open=gemma-3-12b");
    assert_eq!((gemma.group(), gemma.unsuited), (Group::RuledOut, Some(Unsuited::NoTools)));
    let rows = Section::of(&ranking, Group::RunsWell, false, None).rows;
    assert!(rows[0].extras.iter().any(|(_, figure)| figure.caveat == "code 61"));
}

#[test]
fn a_machine_that_can_run_no_agent_is_told_so() {
    let ranking = rank("machine=cpu-ddr4-2ch:16&work=agent&speed=200");
    let verdict = machine::verdict(&ranking).text();
    assert!(ranking.pick().is_none() && verdict.contains("The nearest is"), "{verdict}");
}

#[test]
fn a_chat_with_a_model_that_thinks_gets_32k_where_that_costs_little() {
    let way = pick("machine=rtx-3060&offload=32");
    assert!(way.is_offloaded() && way.thinking_tokens() > 0 && way.context() >= 32_768);
}

#[test]
fn an_earlier_version_is_folded_only_under_one_that_runs_as_well() {
    let is_listed = |link, shows_all| {
        Section::of(&rank(link), Group::RunsWell, shows_all, None)
            .rows
            .iter()
            .any(|row| row.id == "qwen3.6-27b")
    };
    assert!(!is_listed("machine=rtx-3090", false) && is_listed("machine=rtx-3090", true));
    let small = rank("machine=rtx-4060-ti:8");
    for earlier in small.models.iter().filter(|it| it.superseded_by.is_some()) {
        assert!(
            small.find(earlier.superseded_by.as_ref().unwrap()).unwrap().group <= earlier.group
        );
    }
    for model in Model::all() {
        let line = Traits::successors(model).take(20).collect_vec();
        assert!(
            line.len() < 20 && line.iter().all(|id| Model::find(id, &[]).is_some()),
            "{}",
            model.id
        );
    }
}

#[test]
fn less_thinking_has_each_engines_own_flag() {
    for (link, flag) in [
        ("machine=rtx-3090&open=qwen3-8b::llama.cpp", " --reasoning off"),
        ("machine=rtx-3090&open=qwen3-8b::ollama", " --think=false"),
        (
            "machine=m4-max-40c&open=qwen3-8b::mlx",
            r#" --chat-template-args '{"enable_thinking":false}'"#,
        ),
        (
            "machine=h100-sxm&open=qwen3-8b::vllm",
            r#" --default-chat-template-kwargs '{"enable_thinking":false}'"#,
        ),
        (
            "machine=rtx-3090&open=gpt-oss-20b::llama.cpp",
            r#" --chat-template-kwargs '{"reasoning_effort":"low"}'"#,
        ),
        (
            "machine=rtx-3090&open=gpt-oss-20b::llama.cpp&os=windows",
            r#" --chat-template-kwargs '{\"reasoning_effort\":\"low\"}'"#,
        ),
        ("machine=rtx-3090&open=gpt-oss-20b::ollama", " --think=low"),
    ] {
        let less = format!("{link}&thinking=0");
        assert!(recipe(&less).line.contains(flag), "{}", recipe(&less).line);
        assert!(!recipe(link).line.contains(flag) && opened(&less).time() < opened(link).time());
    }
}

#[test]
fn a_server_leaves_thinking_off_where_the_template_does() {
    let thought = |more: &str| {
        opened(&format!("machine=h100-sxm&open=gemma-4-31b::{more}")).thinking_tokens()
    };
    assert_eq!(
        [thought("llama.cpp"), thought("vllm"), thought("vllm&thinking=900")],
        [1500, 0, 900]
    );
    assert!(
        recipe("machine=h100-sxm&open=gemma-4-31b::vllm&thinking=900")
            .line
            .contains(r#""enable_thinking":true"#)
    );
}

#[test]
fn the_sampling_settings_follow_the_work() {
    let line = |more| recipe(&format!("machine=rtx-3090&open=qwen3.5-9b&{more}")).line;
    assert!(line("").contains("--temp 1 --top-p 0.95 --top-k 20 --presence-penalty 1.5"));
    assert!(line("work=agent").contains("--temp 0.6 --top-p 0.95 --top-k 20 --presence-penalty 0"));
    assert!(line("thinking=0").contains("--temp 0.7 --top-p 0.8"));
    assert!(Sampling::all().iter().all(|it| Model::find(&it.model, &[]).is_some()));
}

#[test]
fn a_draft_head_is_used_only_where_the_download_is_known_to_have_one() {
    assert!(recipe("machine=rtx-3090&open=qwen3.8-27b").line.contains("--spec-type draft-mtp"));
    for link in [
        "machine=rtx-3090&open=qwen3.6-27b",
        "machine=rtx-5090&open=qwen3.8-27b::llama.cpp&users=3",
    ] {
        assert!(!recipe(link).line.contains("--spec-type"), "{link}");
    }
}

#[test]
fn windows_gets_powershell_and_less_vram() {
    for engine in ["llama.cpp", "ollama"] {
        let link =
            format!("machine=rtx-3090+rtx-3060&work=agent&kv=q8_0&open=qwen3.5-9b::{engine}");
        let [linux, windows] = ["linux", "windows"].map(|os| opened(&format!("{link}&os={os}")));
        assert_near(
            (linux.estimate.memory.usable - windows.estimate.memory.usable).gib(),
            1.5,
            1e-9,
            &link,
        );
        let command = windows.command().unwrap();
        for line in command.steps().chain(command.for_agents.clone()).filter_map(|step| step.line) {
            let starts_with_a_variable =
                line.split(' ').next().unwrap().contains('=') && !line.starts_with("$env:");
            assert!(
                !starts_with_a_variable
                    && ["&&", "printf", "sudo", "| sh"].iter().all(|it| !line.contains(it)),
                "{line}"
            );
        }
    }
    assert_eq!(
        recipe("machine=rtx-3090&os=windows&open=qwen3-8b::vllm").lines()[0],
        "wsl --install"
    );
    assert_eq!(recipe("machine=m4-max-40c&os=windows&open=qwen3-8b").os.name(), "macOS");
}

#[test]
fn ollama_is_set_up_through_the_app_that_is_running() {
    let plain = recipe("machine=rtx-3090&offload=64&open=llama-3.1-8b::ollama");
    assert!(plain.lines().len() == 2 && !plain.line.contains("ollama serve"), "{plain:?}");
    assert!(plain.line.contains(&format!("PARAMETER num_ctx {}", plain.context)));
    let on_a_mac = recipe("machine=m4-max-40c&kv=q8_0&open=qwen3.6-27b:q4_k_m:ollama");
    assert!(on_a_mac.lines()[1].contains("launchctl setenv OLLAMA_KV_CACHE_TYPE q8_0"));
    assert!(
        on_a_mac.explanation().contains("qwen3.6:27b-nvfp4")
            && !plain.explanation().contains("MLX")
    );
}

#[test]
fn an_agents_snippets_name_the_servers_own_address_model_and_context() {
    for engine in [Engine::LlamaCpp, Engine::Ollama, Engine::Vllm, Engine::Sglang] {
        let command = recipe(&format!("machine=h100-sxm&work=agent&open=qwen3.6-27b::{engine}"));
        let [opencode, claude] = [1, 2].map(|step| command.for_agents[step].line.clone().unwrap());
        let (config, name): (serde_json::Value, _) =
            (serde_json::from_str(&opencode).unwrap(), &command.model_name);
        let provider = &config["provider"]["local"];
        assert_eq!(provider["options"]["baseURL"], format!("{}/v1", command.address));
        assert_eq!(provider["models"][name]["limit"]["context"], command.context);
        assert!(
            command.line.contains(&format!(" {name}")) && !name.contains('/'),
            "{}",
            command.line
        );
        assert!(claude.starts_with(&format!("ANTHROPIC_BASE_URL={} ", command.address)));
    }
}

#[test]
fn lm_studio_gets_the_same_file_context_and_offload() {
    let command = recipe("machine=rtx-3060&offload=32&open=qwen3.6-35b-a3b:q4_k_m");
    let text = command.in_lm_studio.iter().map(|step| &step.purpose).join(" ");
    let after = |flag| command.line.split(' ').skip_while(|word| *word != flag).nth(1).unwrap();
    assert!(
        text.contains(after("-hf").trim_end_matches(":Q4_K_M")) && text.contains("its Q4_K_M file"),
        "{text}"
    );
    assert!(text.contains(&format!("MoE weights onto CPU: {};", after("--n-cpu-moe"))), "{text}");
    assert!(
        text.replace(',', "").contains(&format!("Context Length: {};", command.context)),
        "{text}"
    );
}

#[test]
fn a_speed_is_checked_as_it_is_typed_or_as_a_benchmark_prints_it() {
    let command = recipe("machine=rtx-5080&open=llama-3.1-8b:q4_k_m");
    let said = |text: &str| check_speed(&command, text).map(|blocks| Block::headline(&blocks));
    for slow in [
        "7 tokens/s",
        "7",
        " 7,5 tok/s ",
        "7.02 T/S",
        "eval rate:   7.02 tokens/s",
        "7.41 tok/sec • 512 tokens • 0.84s to first token",
    ] {
        assert!(said(slow).unwrap().starts_with("That is slow."), "{slow}");
    }
    assert!(said("140 tokens/s").unwrap().starts_with("That is as it should be."));
    for bad in ["", "fast", "-3 tokens/s", "7 GB", "1e999"] {
        assert!(said(bad).unwrap_err().contains("neither a speed"), "{bad}");
    }
    let blocks = check_speed(&command, &benchmark("llama-bench.txt")).unwrap();
    assert!(prose::plain(&blocks).contains("Is my machine slow?"));
}

#[test]
fn a_speed_without_the_recipes_drafts_is_not_called_slow() {
    let command = advised("machine=rtx-3090&work=agent&os=windows&thinking=0");
    assert!(command.candidate.config.speculation.is_on());
    let said = Block::headline(&check_speed(&command, "38.5 t/s").unwrap());
    assert!(said.starts_with("That is as it should be."), "{said}");
}

#[test]
fn a_recipe_suits_its_machine_and_carries_its_thinking_to_the_agent() {
    assert!(advised("machine=rtx-3090&work=chat&os=macos").title().ends_with("Linux"));
    let chat = advised("machine=m4-pro-20c:48&work=chat&engine=mlx").last.line.unwrap();
    assert!(chat.starts_with("mlx_lm.chat --model "), "{chat}");
    let agents = advised("machine=rtx-4090&work=agent&engine=ollama&thinking=0").for_agents;
    assert!(agents[1].line.as_ref().unwrap().contains(r#""reasoningEffort": "none""#));
}
