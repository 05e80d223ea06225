"""How a run and its folder's manifest are made from each other."""
