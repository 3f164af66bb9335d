mod answers;
mod engines;
mod evidence;
mod memory;
mod modifiers;
mod orders;
mod properties;
