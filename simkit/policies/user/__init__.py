"""Users' policy files: reading, compiling and explaining them."""
