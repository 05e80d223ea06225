"""What a result says, and its forms: for the terminal, a page, JSON and a notebook."""
