"""Cards as compiled code holds them: in sets, in counts, and shuffled."""
