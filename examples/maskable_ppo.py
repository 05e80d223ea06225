"""Train sb3-contrib's MaskablePPO at Manzana against `club`, and judge it before and after.

pip install ".[rl]" sb3-contrib
python examples/maskable_ppo.py
"""

import time

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecNormalize

from simkit_analysis import compare_agent

STEPS = 491_520  # 60 rounds of 128 steps at each table
TABLES = 64  # they take the seeds from 1 to 64
JUDGING_SEED = 1000


class Scaled(FlattenExtractor):
    """An observation has counts of one or two beside points in the hundreds."""

    def forward(self, observations):
        return observations.sign() * observations.abs().log1p()


torch.set_num_threads(1)
tables = make_vec_env("simkit.env:simkit/Manzana-v0", TABLES, env_kwargs={"opponent": "club"})
model = MaskablePPO(
    "MlpPolicy",
    VecNormalize(tables, norm_obs=False),  # rewards are in the thousands
    n_steps=128,
    batch_size=512,
    n_epochs=3,
    learning_rate=1e-3,
    policy_kwargs={"features_extractor_class": Scaled},
    seed=1,
    device="cpu",
)


def agent(observations, masks):
    return model.predict(observations, action_masks=masks, deterministic=True)[0]


def judge(name):
    for policy in ("random", "club"):
        print(compare_agent("manzana", agent, policy, name=name, seed=JUDGING_SEED).verdict)


judge("the untrained agent")
start = time.process_time()
model.learn(STEPS)
print(f"{model.num_timesteps:,} steps took {time.process_time() - start:.0f} s of processor time.")
judge("the trained agent")
