use super::{GGUF, Memory, assert_refused, import, import_files};
use crate::catalog::{KvFormat, Runtime, Shape};
use crate::testing::{assert_near, open};

fn string(text: &str) -> Vec<u8> {
    [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat()
}

fn entry(key: &str, kind: u32, value: &[u8]) -> Vec<u8> {
    [&string(key), &kind.to_le_bytes()[..], value].concat()
}

fn array(kind: u32, count: u64) -> Vec<u8> {
    [&kind.to_le_bytes()[..], &count.to_le_bytes()].concat()
}

/// A header whose tensors are 8-bit matrices of `rows` by 8,192.
pub fn header(entries: &[Vec<u8>], tensors: &[(&str, u64)]) -> Vec<u8> {
    header_of_type(8, entries, tensors)
}

fn header_of_type(kind: u32, entries: &[Vec<u8>], tensors: &[(&str, u64)]) -> Vec<u8> {
    let counts = [tensors.len() as u64, entries.len() as u64].map(u64::to_le_bytes).concat();
    let tensor = |&(name, rows): &(&str, u64)| {
        let sizes = [8192, rows].map(u64::to_le_bytes).concat();
        [&string(name), &2u32.to_le_bytes()[..], &sizes, &kind.to_le_bytes(), &[0; 8]].concat()
    };
    let tensors: Vec<u8> = tensors.iter().flat_map(tensor).collect();
    [b"GGUF\x03\0\0\0", &counts[..], &entries.concat(), &tensors].concat()
}

pub fn number(key: &str, value: u32) -> Vec<u8> {
    entry(key, 4, &value.to_le_bytes())
}

fn bytes(key: &str, values: &[u8]) -> Vec<u8> {
    entry(key, 9, &[&array(0, values.len() as u64), values].concat())
}

/// A model of twelve layers with these further keys, which are given without their prefix.
fn shape(architecture: &str, numbers: &[(&str, u32)], lists: &[(&str, &[u8])]) -> Shape {
    let full = |key: &str| format!("{architecture}.{key}");
    let numbers = numbers.iter().map(|&(key, value)| number(&full(key), value));
    let more = numbers.chain(lists.iter().map(|(key, values)| bytes(&full(key), values)));
    let tensors = [("blk.0.ffn_up.weight", 1200), ("blk.0.ssm_f_a.weight", 128)];
    let tensors = &tensors[..if architecture.starts_with("kimi") { 2 } else { 1 }];
    let imported = import(header(&model(architecture, more.collect()), tensors)).unwrap();
    assert_eq!(imported.warnings, [""; 0]);
    imported.model.shape
}

pub fn gemma(more: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    model("gemma3", more)
}

/// The first entry under a key counts, so those of `more` replace the usual ones.
fn model(architecture: &str, more: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let numbers = [
        ("block_count", 12),
        ("embedding_length", 8192),
        ("attention.head_count", 64),
        ("attention.head_count_kv", 8),
        ("attention.sliding_window", 1024),
    ];
    let numbers = numbers.map(|(key, value)| number(&format!("{architecture}.{key}"), value));
    [vec![entry("general.architecture", 8, &string(architecture))], more, numbers.into()].concat()
}

#[test]
fn a_file_from_the_formats_own_writer_gives_its_name_format_and_sizes() {
    let imported = import(GGUF).unwrap();
    let (shape, format) = (&imported.model.shape, imported.model.own_format().unwrap());
    assert_eq!((&*imported.model.name, &*format.id), ("Tiny Experts", "q4_0"));
    assert_eq!(shape.total_parameters(), 107_200.0);
    assert_near(shape.size(shape.bits(format, Runtime::Ggml)).0, 83_968.0, 1e-6, "bytes");
    assert_eq!(shape.cache_per_token(KvFormat::F16).0, (2.0 + 1.0) * 64.0 * 2.0);
    assert_eq!(shape.experts.active_share(), 0.25);
}

#[test]
fn the_architecture_is_named_as_in_transformers_where_the_header_tells() {
    let of = |name: &str, more| {
        let bytes = header(&model(name, more), &[("blk.0.ffn_up.weight", 1200)]);
        import(bytes).unwrap().model.shape.architecture.clone()
    };
    let names = ["qwen35moe", "gpt-oss", "llama", "deepseek2", "novel", "a b"];
    let types = ["qwen3_5_moe", "gpt_oss", "llama", "deepseek2", "novel", ""];
    assert_eq!(names.map(|name| of(name, vec![])), types);
    assert_eq!(of("llama", vec![number("llama.expert_count", 8)]), "mixtral");
}

#[test]
fn each_file_type_has_its_own_name_and_width_and_runs_on_llama_cpp() {
    let cases = [
        (21, 10, "Q2_K_S", 2.625),
        (36, 34, "TQ1_0", 1.6875),
        (37, 35, "TQ2_0", 2.0625),
        (39, 40, "NVFP4", 4.5),
        (40, 41, "Q1_0", 1.125),
        (41, 42, "Q2_0", 2.25),
        (42, 43, "F8_E4M3", 8.0),
    ];
    for (file_type, tensor_type, name, bits) in cases {
        let entries = gemma(vec![number("general.file_type", file_type)]);
        let file = header_of_type(tensor_type, &entries, &[("blk.0.ffn_up.weight", 1200)]);
        let imported = import(file).unwrap();
        let file = imported.model.shape.files[0];
        assert_eq!((&*file.format.name, file.bits.dense.0), (name, bits));
        let mut scenario = open("chips=h200");
        scenario.use_model(&imported.model.clone().into());
        assert_eq!(scenario.estimators()[0].deployment.engine.name(), "llama.cpp", "{name}");
    }
}

#[test]
fn a_window_applies_only_where_the_architecture_has_a_pattern() {
    let full_layers = |name| shape(name, &[], &[]).cache_per_token(KvFormat::F16).0 / 4096.0;
    assert_eq!(["afmoe", "exaone-moe", "gpt-oss", "llama"].map(full_layers), [3.0, 3.0, 6.0, 12.0]);
}

const LATENT: [(&str, u32); 2] = [("attention.kv_lora_rank", 512), ("rope.dimension_count", 64)];

#[test]
fn only_the_layers_listed_with_an_indexer_cache_its_keys() {
    let indexer = [("attention.indexer.head_count", 32), ("attention.indexer.key_length", 128)];
    let types: &[u8] = &[1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0];
    let shape =
        shape("glm-dsa", &[LATENT, indexer].concat(), &[("attention.indexer.types", types)]);
    assert_eq!(shape.cache_per_token(KvFormat::F16).0, (12.0 * 576.0 + 4.0 * 128.0) * 2.0);
}

#[test]
fn kimis_delta_attention_has_a_state_for_each_head() {
    let delta = [("kda.head_dim", 128), ("ssm.conv_kernel", 4)];
    let kv_heads: &[u8] = &[0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1];
    let shape =
        shape("kimi-k3", &[LATENT, delta].concat(), &[("attention.head_count_kv", kv_heads)]);
    assert_eq!(shape.recurrent.state_bytes().0, 64.0 * 128.0 * (128.0 + 3.0 * 3.0) * 4.0);
    assert_eq!(shape.cache_per_token(KvFormat::F16).0, 11.0 * 576.0 * 2.0);
}

#[test]
fn experts_with_a_tensor_each_are_still_experts() {
    let counts = vec![number("gemma3.expert_count", 2), number("gemma3.expert_used_count", 1)];
    let tensors = [("blk.0.ffn_up.0.weight", 1200), ("blk.0.ffn_up.1.weight", 1200)];
    let shape = import(header(&gemma(counts), &tensors)).unwrap().model.shape;
    assert_eq!(shape.active_parameters(), 1200.0 * 8192.0);
}

#[test]
fn a_file_in_a_format_that_all_engines_have_still_runs_on_llama_cpp() {
    let engine = |file_type, link| {
        let entries = gemma(vec![number("general.file_type", file_type)]);
        let mut scenario = open(link);
        scenario.use_model(
            &import(header(&entries, &[("blk.0.ffn_up.weight", 1200)])).unwrap().model.into(),
        );
        scenario.estimators()[0].deployment.engine.name()
    };
    // F16, Q8_0 and MXFP4.
    for file_type in [1, 7, 38] {
        assert_eq!(engine(file_type, "chips=h200"), "llama.cpp");
    }
    assert_eq!(engine(1, "chips=h200&engine=ollama"), "Ollama");
}

#[test]
fn only_the_header_of_a_400_gb_file_is_read() {
    let tokens: Vec<u8> = (0..250_000).flat_map(|index| string(&format!("token{index}"))).collect();
    let vocabulary = entry("tokenizer.ggml.tokens", 9, &[array(8, 250_000), tokens].concat());
    let bytes = header(&gemma(vec![vocabulary]), &[("blk.0.ffn_up.weight", 46_000_000)]);
    let files = [Memory { size: 401_000_000_000, ..Memory::new(&bytes) }];
    let imported = import_files(&files).unwrap();
    let shape = &imported.model.shape;
    assert_near(shape.size(shape.files[0].bits).gb(), 400.4, 0.001, "size");
    // Every sixth layer is global.
    assert_eq!(shape.cache_per_token(KvFormat::F16).0, 2.0 * 8.0 * 256.0 * 2.0);
    assert!(files[0].read.get() < bytes.len() + (2 << 20));
}

#[test]
fn shards_are_added_up_and_one_alone_is_named() {
    let split = |index| vec![number("split.no", index), number("split.count", 2)];
    let first = header(&gemma(split(0)), &[("blk.0.ffn_up.weight", 1200)]);
    let second = header(&split(1), &[("blk.1.ffn_up.weight", 2400)]);
    assert_refused(import(&second), "shard 2 of 2");
    let whole = import_files(&[Memory::new(&second), Memory::new(&first)]).unwrap();
    assert_eq!(whole.model.shape.total_parameters(), 3600.0 * 8192.0);
}

#[test]
fn counts_lengths_and_nesting_past_the_limits_are_refused_unread() {
    let one = |entry: Vec<u8>| header(&[entry], &[]);
    let cases = [
        ([b"GGUF\x03\0\0\0", &[0xff; 16][..]].concat(), "tensors; the limit"),
        (one([0xff; 8].into()), "bytes in a name"),
        (one(entry("a", 8, &[0xff; 8])), "bytes in a string"),
        (one(entry("a", 9, &array(4, 1 << 60))), "items in an array"),
        (one(entry("a", 9, &array(9, 1).repeat(20))), "nested arrays"),
        (one(entry("a", 99, &[])), "type 99"),
        (b"GGUF\0\0\0\x03".into(), "big-endian"),
    ];
    for (bytes, cause) in cases {
        let files = [Memory { size: 1 << 40, ..Memory::new(&bytes) }];
        assert_refused(import_files(&files), cause);
        assert!(files[0].read.get() < 2 << 20, "{cause}");
    }
    assert_refused(import(&GGUF[..500]), "cut short");
}
