//! What earlier releases wrote still works: their ids and JSON fields. `scenario/tests.rs` opens their links. Figures are not
//! compared, since they may be corrected. `tests/e2e/own.spec.js` opens what they stored.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used)]

mod common;

use common::json;
use serde_json::Value;

/// `CHANGELOG.md` says what to read in their place.
const REMOVED: [&str; 4] =
    ["usd", "price_kind", "usd_per_million_tokens", "api_usd_per_million_tokens"];

/// A chip's entry leaves out its default memory size, so this also holds those defaults.
#[test]
fn released_ids_and_memory_sizes_are_still_known() {
    for setting in include_str!("data/released/ids.txt").lines() {
        let written = json(&["estimate", setting])["link"].as_str().unwrap().to_owned();
        assert!(written.split(['?', '&']).any(|pair| pair == setting), "{setting} is {written}");
    }
}

#[test]
fn released_documents_keep_every_field_and_its_type() {
    for line in include_str!("data/released/documents.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let document = json(&["command", "link"].map(|key| case[key].as_str().unwrap()));
        assert_has_fields(&document, &case["document"], "");
    }
}

fn assert_has_fields(now: &Value, released: &Value, path: &str) {
    match released {
        Value::Object(fields) => {
            for (name, value) in fields.iter().filter(|(name, _)| !REMOVED.contains(&name.as_str()))
            {
                assert!(now.get(name).is_some(), "{path}/{name} is missing");
                assert_has_fields(&now[name], value, &format!("{path}/{name}"));
            }
        }
        Value::Array(items) => {
            assert!(now.is_array(), "{path} is no longer a list");
            // An effect leaves this list once runs back it.
            for (index, item) in items.iter().enumerate().filter(|_| !path.ends_with("/untested")) {
                // Advice may be corrected, so a machine is held against its own entry, or else against the fields of another.
                let is_same = |it: &&Value| it["chip"] == item["chip"];
                match now
                    .as_array()
                    .unwrap()
                    .iter()
                    .skip(if item["chip"].is_string() { 0 } else { index })
                    .find(is_same)
                {
                    Some(same) => assert_has_fields(same, item, &format!("{path}/{index}")),
                    None => assert_has_fields(
                        &now[index],
                        &without_values(item),
                        &format!("{path}/{index}"),
                    ),
                }
            }
        }
        // What was unknown may have become known.
        Value::Null => {}
        _ => {
            let kind = |value: &Value| (std::mem::discriminant(value), value.is_u64());
            assert_eq!(kind(now), kind(released), "{path} was {released}, and is {now}");
        }
    }
}

fn without_values(machine: &Value) -> Value {
    machine.as_object().unwrap().keys().map(|name| (name.clone(), Value::Null)).collect()
}
