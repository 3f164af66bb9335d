mod answers;
mod evidence;
mod modifiers;
mod properties;
