"""How many wilds does a canasta of each rank hold? From a run to a figure of one's own."""

import matplotlib.pyplot as plt

import simkit
from simkit_analysis import estimate, style

run = simkit.run("manzana", deals=20_000, seed=1, out="canastas")
canastas = run.melds.filter(canasta=True).sort("rank").collect()
# The canastas of one deal share its wilds, so the interval has to know their unit.
wilds = {
    rank: estimate(rows["wilds"], rows["unit"])
    for (rank,), rows in canastas.group_by("rank", maintain_order=True)
}

with style():
    figure, axes = plt.subplots()
    names = [{11: "J", 12: "Q", 13: "K", 14: "A"}.get(rank, str(rank)) for rank in wilds]
    means, lows, highs = zip(*wilds.values(), strict=True)
    axes.vlines(names, lows, highs)
    axes.plot(names, means, "o")
    axes.set(title="Wilds in a canasta, with 95% intervals", xlabel="Rank", ylabel="Wilds")
    figure.savefig("wilds_in_canastas.png")
