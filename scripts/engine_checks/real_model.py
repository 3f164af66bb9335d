"""A small real model as a GGUF file, made from its published weights."""

import json
import subprocess
from pathlib import Path

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_real_model(folder: Path, quantize: str) -> Path:
    import gguf
    import numpy as np
    from huggingface_hub import hf_hub_download

    def fetch(name: str) -> Path:
        return Path(hf_hub_download(REPOSITORY, name))

    config, tokenizer, settings = (
        json.loads(fetch(f"{name}.json").read_text())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    wide, narrow = folder / "real-f16.gguf", folder / "real.gguf"
    out = gguf.GGUFWriter(wide, "llama")
    heads = {"q": config["num_attention_heads"], "k": config["num_key_value_heads"]}
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q"])
    out.add_head_count_kv(heads["k"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    merges = tokenizer["model"]["merges"]
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([3 if token in special else 1 for token in tokens])
    out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(settings["chat_template"])

    data = fetch("model.safetensors").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    tensors = json.loads(data[8:start])
    tensors.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in tensors.items():
        first, last = (start + offset for offset in tensor["data_offsets"])
        # numpy has no BF16, which is the upper half of a 32-bit float.
        halves = np.frombuffer(data[first:last], np.uint16).astype(np.uint32)
        weights = (halves << 16).view(np.float32).reshape(tensor["shape"])
        for letter, count in heads.items():
            if f".{letter}_proj." in name:
                # llama.cpp rotates neighbouring rows, and transformers the two halves.
                halved = weights.reshape(count, 2, -1, weights.shape[1])
                weights = halved.swapaxes(1, 2).reshape(weights.shape)
        stored = weights.astype(np.float16 if weights.ndim > 1 else np.float32)
        out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    subprocess.run([quantize, wide, narrow, "Q4_K_M"], check=True, capture_output=True)
    return narrow
