#!/bin/sh
set -e
simkit sweep manzana --players 2 --vary jokers=0..4 --policy club --deals 50000 --seed 4 --out results/runs/studies/readings/manzana-2-jokers-club
simkit sweep manzana --players 2 --vary jokers=0..4 --policy expert --deals 40000 --seed 4 --out results/runs/studies/readings/manzana-2-jokers-expert
simkit sweep manzana --players 2 --vary max_wilds=0..2 --policy club --deals 50000 --seed 4 --out results/runs/studies/readings/manzana-2-max_wilds-club
simkit sweep manzana --players 2 --vary max_wilds=0..2 --policy expert --deals 40000 --seed 4 --out results/runs/studies/readings/manzana-2-max_wilds-expert
simkit sweep manzana --players 2 --vary upcard=none,any,covered --policy club --deals 50000 --seed 4 --out results/runs/studies/readings/manzana-2-upcard-club
simkit sweep manzana --players 2 --vary upcard=none,any,covered --policy expert --deals 40000 --seed 4 --out results/runs/studies/readings/manzana-2-upcard-expert
simkit sweep manzana --players 2 --vary stall_turns=1,2,4,100 --policy club --deals 50000 --seed 4 --out results/runs/studies/readings/manzana-2-stall_turns-club
simkit sweep manzana --players 2 --vary stall_turns=1,2,4,100 --policy expert --deals 40000 --seed 4 --out results/runs/studies/readings/manzana-2-stall_turns-expert
simkit sweep manzana --players 2 --vary twin_groups=no,yes --policy club --deals 50000 --seed 4 --out results/runs/studies/readings/manzana-2-twin_groups-club
simkit sweep manzana --players 2 --vary twin_groups=no,yes --policy expert --deals 40000 --seed 4 --out results/runs/studies/readings/manzana-2-twin_groups-expert
simkit sweep samba --players 2 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 4 --out results/runs/studies/readings/samba-2-stock_end-club
simkit sweep samba --players 2 --vary stock_end=turn_pile,shuffle_pile,captures --policy expert --deals 40000 --seed 4 --out results/runs/studies/readings/samba-2-stock_end-expert
simkit sweep samba --players 4 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 4 --out results/runs/studies/readings/samba-4-stock_end-club
simkit sweep samba --players 4 --vary stock_end=turn_pile,shuffle_pile,captures --policy expert --deals 40000 --seed 4 --out results/runs/studies/readings/samba-4-stock_end-expert
simkit sweep samba --players 6 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 4 --out results/runs/studies/readings/samba-6-stock_end-club
simkit sweep samba --players 6 --vary stock_end=turn_pile,shuffle_pile,captures --policy expert --deals 40000 --seed 4 --out results/runs/studies/readings/samba-6-stock_end-expert
simkit run samba --policy club --deals 100000 --seed 4 --summary-only --out results/runs/studies/readings/preset-club
simkit run examples/american-samba.toml --policy club --deals 100000 --seed 4 --summary-only --out results/runs/studies/readings/american-club
simkit run samba --policy expert --deals 80000 --seed 4 --summary-only --out results/runs/studies/readings/preset-expert
simkit run examples/american-samba.toml --policy expert --deals 80000 --seed 4 --summary-only --out results/runs/studies/readings/american-expert
