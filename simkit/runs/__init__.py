"""Playing many deals, storing them, and reading them again."""
