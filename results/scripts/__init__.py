"""The scripts behind `make results`. Each study has a module and a template of its page."""
