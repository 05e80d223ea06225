"""Playing a run into its folder, from the start or from where it stopped."""
