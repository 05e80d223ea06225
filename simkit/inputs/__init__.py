"""Reading what users save and type: text, numbers, names, TOML and JSON."""
