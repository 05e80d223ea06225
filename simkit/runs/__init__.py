"""Playing many deals: the runner, over the folder that stores them and the workers that play."""
