"""The `simkit` command line: each command parses, calls the library and prints."""
