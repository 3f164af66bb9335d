"""The parts of scripts/check-engines."""
