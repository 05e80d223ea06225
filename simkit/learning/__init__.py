"""Teaching a network to play: deals of practice, and the steps that their results call for."""
