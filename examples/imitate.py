"""Train a small scikit-learn network to play Manzana as `club` does, until it beats `random`.

pip install scikit-learn
python examples/imitate.py
"""

import numpy as np
from sklearn.neural_network import MLPClassifier

from simkit.env import ACTIONS, choices_of
from simkit_analysis import compare_agent

model = MLPClassifier(hidden_layer_sizes=(128,), learning_rate_init=0.003, random_state=0)


def scaled(observations):
    return np.sign(observations) * np.log1p(np.abs(observations), dtype=np.float32)


def agent(observations, masks):
    """The likeliest of the allowed actions."""
    chances = model.predict_proba(scaled(observations))
    return np.where(masks, chances, -1).argmax(axis=1)


for lesson in range(1, 31):
    shown = choices_of("manzana", "club", deals=1000, seed=lesson)
    unforced = shown.masks.sum(axis=1) > 1
    seen, chosen = scaled(shown.observations[unforced]), shown.actions[unforced]
    for _ in range(3):
        model.partial_fit(seen, chosen, classes=range(len(ACTIONS)))
    trial = compare_agent("manzana", agent, "random", deals=300, seed=100 + lesson)
    print(f"After {1000 * lesson:,} deals: {trial.verdict}")
    if trial.low > 0:
        break

# The trials chose when to stop, so the verdict needs cards of its own.
print("On fresh cards:", compare_agent("manzana", agent, "random", seed=1000).verdict)
