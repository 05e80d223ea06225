#!/bin/sh
set -e
simkit compare manzana --discards --deals 50000 --seed 2 --summary-only --out results/runs/studies/discards/manzana-round-robin
simkit compare manzana --discards --against greedy --deals 50000 --seed 2 --summary-only --out results/runs/studies/discards/manzana-against-greedy
simkit compare manzana --discards --against expert --deals 50000 --seed 2 --summary-only --out results/runs/studies/discards/manzana-against-expert
simkit compare manzana --discards expert --against expert --deals 50000 --seed 2 --summary-only --out results/runs/studies/discards/manzana-as-expert
simkit compare samba --discards --deals 30000 --seed 2 --summary-only --out results/runs/studies/discards/samba-round-robin
simkit compare samba --discards --against greedy --deals 30000 --seed 2 --summary-only --out results/runs/studies/discards/samba-against-greedy
simkit compare samba --discards --against expert --deals 30000 --seed 2 --summary-only --out results/runs/studies/discards/samba-against-expert
simkit compare samba --discards expert --against expert --deals 30000 --seed 2 --summary-only --out results/runs/studies/discards/samba-as-expert
