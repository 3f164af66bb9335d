mod answers;
mod engines;
mod evidence;
mod files;
mod memory;
mod modifiers;
mod orders;
mod properties;
