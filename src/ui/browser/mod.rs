//! The browser's APIs, one to a file.

pub mod address;
pub mod clipboard;
pub mod download;
pub mod file;
pub mod graphics;
pub mod hub;
pub mod media;
pub mod network;
pub mod scroll;
pub mod size;
pub mod typing;
