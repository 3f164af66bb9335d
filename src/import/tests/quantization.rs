//! Widths are worked by hand for the made-up config: 12 layers, of which the first is dense.

use super::{import, with};
use crate::catalog::Parts;
use crate::import::Imported;
use crate::testing::assert_near;
use serde_json::{Value, json};

/// Four bits, and a 16-bit scale and 4-bit zero point for every 128.
const INT4: f64 = 4.15625;

fn read(more: &str, settings: Value) -> Imported {
    import(with(&format!(r#"{more} "quantization_config": {settings}"#))).unwrap()
}

fn bits(settings: Value) -> Parts<f64> {
    let imported = read("", settings);
    assert_eq!(imported.warnings, [""; 0]);
    imported.model.shape.files[0].bits.map(|bits| bits.0)
}

fn fp8_without(modules: impl Into<Value>) -> Value {
    json!({"quant_method": "fp8", "modules_to_not_convert": modules.into()})
}

fn group(targets: &[&str], weights: Value) -> Value {
    json!({"targets": targets, "weights": weights})
}

#[test]
fn an_exclusion_widens_the_matrices_that_it_names_and_no_others() {
    let each_layer = |name| (0..12).map(|n| format!("model.layers.{n}.{name}")).collect::<Vec<_>>();
    // Queries and outputs are 0.4 of attention each, and keys and values 0.1.
    let cases = [
        (json!(["model.layers.*.self_attn"]), [16.0, 8.0]),
        (json!(["re:.*attn.*"]), [16.0, 8.0]),
        (json!(each_layer("self_attn*")), [16.0, 8.0]),
        (json!(each_layer("self_attn.k_proj")), [8.8, 8.0]),
        (json!(each_layer("self_attn.indexers_proj")), [8.0, 8.0]),
        (json!(each_layer("linear_attn.A_log")), [8.0, 8.0]),
        (
            json!([r"re:.*layers\.1\.self_attn.*", r"re:.*layers\.2\..*_attn"]),
            [8.0 + 16.0 / 12.0, 8.0],
        ),
        (json!(["qkv_proj"]), [12.8, 8.0]),
        (json!(["gate", "shared_expert", "linear_attn", "model.layers.12.eh_proj"]), [8.0, 8.0]),
        (json!(["vision_tower.encoder.layers.0.self_attn.q_proj", "re:.*visual.*"]), [8.0, 8.0]),
        (
            json!(["model.layers.1.", "model.layers.2", "model.layers.3*"]),
            [10.0, 8.0 + 24.0 / 11.0],
        ),
        (json!([r"re:language_model\.model\.layers\.[1-3]\..*"]), [10.0, 8.0 + 24.0 / 11.0]),
        (json!([r"re:.*mlp\.(gate|up|gate_up|down)_proj.*"]), [8.0, 8.0]),
        (json!(each_layer("block_sparse_moe.experts.0.w2")[1..]), [8.0, 8.0 + 8.0 / 3.0]),
    ];
    for (modules, [mixers, experts]) in cases {
        assert_eq!(read("", fp8_without(modules.clone())).model.own_format().unwrap().id, "fp8");
        let (what, bits) = (modules.to_string(), bits(fp8_without(modules)));
        assert_near(bits.mixers, mixers, 1e-4, &what);
        assert_near(bits.experts, experts, 1e-4, &what);
    }
}

#[test]
fn attention_and_recurrent_layers_are_excluded_apart() {
    let hybrid = r#""full_attention_interval": 2, "linear_num_value_heads": 8, "linear_num_key_heads": 8,
        "linear_key_head_dim": 128, "linear_value_head_dim": 128, "linear_conv_kernel_dim": 4,"#;
    let shape = read(hybrid, fp8_without(["self_attn", "re:.*conv.*"])).model.shape;
    let (attention, convolution, projections) = (5_242_880.0, 12_288.0, 5_259_264.0);
    let wide = attention + convolution;
    let mean = (16.0 * wide + 8.0 * projections) / (wide + projections);
    assert_near(shape.files[0].bits.mixers.0, mean, 1e-4, "mixers");
}

#[test]
fn gptq_follows_its_dynamic_rules() {
    let dynamic = json!({"lm_head": {}, "-:.*attn.*": {}, "-:.*shared_expert.*": {}, r"+:.*\.0\.mlp.*": {"bits": 8}});
    let settings =
        json!({"quant_method": "gptq", "bits": 4, "group_size": 128, "dynamic": dynamic});
    assert_eq!(read("", settings.clone()).model.own_format().unwrap().id, "gptq-4bit");
    let bits = bits(settings);
    assert_eq!([bits.mixers, bits.output], [16.0, 16.0]);
    assert_near(bits.experts, INT4, 1e-4, "experts");
    let (dense, routers) = (3.0 * 4096.0, 11.0 * 64.0);
    assert_near(bits.dense, (dense * 8.1875 + routers * INT4) / (dense + routers), 1e-4, "dense");
}

#[test]
fn groups_narrow_their_targets_and_symmetric_integers_have_no_zero_point() {
    let float = |bits: u32| json!({"type": "float", "num_bits": bits, "group_size": 16});
    let groups = json!({
        "a": group(&["re:.*mlp.*(gate|up|down)_proj$"], float(4)),
        "b": group(&["Linear"], float(8)),
    });
    let mixed = bits(json!({"config_groups": groups}));
    assert_eq!([mixed.mixers, mixed.experts, mixed.output], [8.0, 4.5, 16.0]);
    for (symmetric, width) in [(true, 4.5), (false, 4.625)] {
        let weights =
            json!({"type": "int", "num_bits": 4, "group_size": 32, "symmetric": symmetric});
        assert_eq!(
            bits(json!({"config_groups": {"a": group(&["Linear"], weights)}})).experts,
            width
        );
    }
}

#[test]
fn in_compressed_tensors_a_name_leaves_out_its_children_and_the_first_group_wins() {
    let float = |bits: u32| json!({"type": "float", "num_bits": bits});
    let parents = [
        "model.layers.1",
        "model.layers.2.self_attn",
        "model.layers.3.mlp.experts.0",
        "model.layers.0*",
    ];
    let groups = json!({
        "a": group(&[r"re:.*layers\.1\.mlp.*"], float(8)),
        "b": group(&["re:.*_proj$"], float(4)),
        "c": group(&["re:.*cache"], Value::Null),
    });
    let settings =
        json!({"quant_method": "compressed-tensors", "config_groups": groups, "ignore": parents});
    let bits = bits(settings);
    assert_near(bits.mixers, 4.5 + 11.5 / 12.0, 1e-4, "only the glob's layer is left alone");
    assert_near(bits.experts, 4.5 + 3.5 / 11.0, 1e-4, "experts");
}

#[test]
fn each_writers_way_to_say_what_is_quantized_is_read() {
    let untargeted = json!({"config_groups": {"a": {"weights": {"type": "float", "num_bits": 8}}}});
    assert_eq!(bits(untargeted.clone()).mixers, 8.0);
    let older = import(with(&format!(r#""compression_config": {untargeted}"#))).unwrap();
    assert_eq!(older.model.own_format().unwrap().id, "fp8");
    let converted = read(r#""quantization": {"bits": 3},"#, untargeted);
    assert_eq!(converted.model.own_format().unwrap().id, "mlx-3bit");
    let only = [["mlp.experts.0.up_proj", "mlp.experts.0.gate_proj"], ["down_proj", "up_proj"]];
    let listed =
        bits(json!({"quant_method": "gptq", "bits": 4, "modules_in_block_to_quantize": only}));
    assert_eq!([listed.mixers, listed.experts], [16.0, 4.0]);
    let extra = json!({"model.layers.0.self_attn": {"bits": 16}});
    assert_eq!(bits(json!({"quant_method": "gptq", "bits": 4, "extra_config": extra})).mixers, 5.0);
    let mut gemma = json!({"bits": 8, "model.layers.1.router.proj": {"bits": 4}});
    gemma["model.layers.1.experts.switch_glu.up_proj"] = json!({"bits": 4});
    assert_eq!(read(r#""enable_moe_block": true,"#, gemma).warnings, [""; 0]);
}

#[test]
fn mlx_follows_its_mode_and_each_modules_own_width() {
    let modes = [
        ("affine", 4, 64, 4.5),
        ("mxfp4", 4, 32, 4.25),
        ("nvfp4", 4, 16, 4.5),
        ("mxfp8", 8, 32, 8.25),
    ];
    for (mode, width, size, each) in modes {
        let settings = json!({"mode": mode, "bits": width, "group_size": size});
        assert_eq!(bits(settings), Parts::uniform(each), "{mode}");
    }
    let mut settings = json!({"bits": 8, "group_size": 64, "lm_head": false});
    for layer in 1..12 {
        settings[format!("model.layers.{layer}.mlp.switch_mlp")] = json!({"bits": 3});
    }
    assert_eq!(read("", settings.clone()).model.own_format().unwrap().id, "mlx-3bit");
    assert_eq!(bits(settings), Parts { experts: 3.5, output: 16.0, ..Parts::uniform(8.5) });
}

#[test]
fn a_size_in_doubt_gets_a_warning() {
    let unmatched = group(&["re:.*novel.*"], json!({"type": "float", "num_bits": 4}));
    let endless: Vec<_> = (0..20_000).map(|n| format!("re:.*layers.{n}.*x")).collect();
    let cases = [
        (json!({"quant_method": "novel"}), "“novel”"),
        (fp8_without(["re:(?!.*experts).*"]), "not understood, “re:(?!"),
        (fp8_without(["model.layers.3.novel_proj"]), "not understood, “model.layers.3.novel"),
        (fp8_without(["model.layers.[0-3].mlp"]), "not understood"),
        (fp8_without(endless), "not understood"),
        (json!({"config_groups": {"a": unmatched}}), "16 bits a weight"),
        (json!({"quant_method": "gptq", "bits": 3}), "3 bits a weight"),
    ];
    for (settings, words) in cases {
        assert!(read("", settings).warnings.concat().contains(words), "{words}");
    }
    assert_eq!(read("", json!({"quant_method": "novel"})).model.own_format(), None);
}
