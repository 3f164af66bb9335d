//! What earlier releases wrote still works: their links, ids and JSON fields. Figures are not
//! compared, since they may be corrected. `tests/e2e/own.spec.js` opens what they stored.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used)]

mod common;

use common::json;
use serde_json::Value;

#[test]
fn released_links_open_whole_and_are_written_the_same() {
    for link in include_str!("data/released/links.txt").lines() {
        assert_eq!(json(&["estimate", link])["link"], link);
    }
}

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
        // A key may be added at the end, as `view` is for a conversation.
        let [link, released] =
            [&document, &case["document"]].map(|document| document["link"].as_str().unwrap());
        assert!(link == released || link.starts_with(&format!("{released}&")), "{link}");
        assert_has_fields(&document, &case["document"], "");
    }
}

fn assert_has_fields(now: &Value, released: &Value, path: &str) {
    match released {
        Value::Object(fields) => {
            for (name, value) in fields {
                assert!(now.get(name).is_some(), "{path}/{name} is missing");
                assert_has_fields(&now[name], value, &format!("{path}/{name}"));
            }
        }
        Value::Array(items) => {
            assert!(now.is_array(), "{path} is no longer a list");
            // An effect leaves this list once runs back it.
            for (index, item) in items.iter().enumerate().filter(|_| !path.ends_with("/untested")) {
                assert_has_fields(&now[index], item, &format!("{path}/{index}"));
            }
        }
        // What was unknown may have become known, and a list may now begin with an unpriced chip.
        Value::Null => {}
        _ if now.is_null() && ["price_kind", "usd"].iter().any(|name| path.contains(name)) => {}
        _ => {
            let kind = |value: &Value| (std::mem::discriminant(value), value.is_u64());
            assert_eq!(kind(now), kind(released), "{path} was {released}, and is {now}");
        }
    }
}
