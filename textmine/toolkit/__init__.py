"""Public helpers for plugins: arrays, text, spelling, files and models."""
