//! The browser's APIs, one to a file.

pub mod clipboard;
pub mod download;
pub mod event;
pub mod file;
pub mod history;
pub mod network;
pub mod observe;
pub mod scroll;
