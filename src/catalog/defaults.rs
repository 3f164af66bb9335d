//! What a link means where it names no model or no chips, which never changes. `build.rs` reads
//! this file too.

pub const DEFAULT_MODEL: &str = "llama-3.3-70b";
pub const DEFAULT_CHIPS: [&str; 7] = [
    "m4-pro-20c",
    "m3-ultra-80c",
    "m5-ultra-80c",
    "ryzen-ai-max-395",
    "dgx-spark",
    "rtx-5090",
    "h100-sxm",
];
