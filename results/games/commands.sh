#!/bin/sh
set -e
simkit run manzana --players 2 --policy club --seed 1 --summary-only --matches 2000 --out results/runs/studies/games/manzana-2-club
simkit resume results/runs/studies/games/manzana-2-club --matches 642960
simkit run manzana --players 2 --policy expert --seed 1 --summary-only --matches 2000 --out results/runs/studies/games/manzana-2-expert
simkit resume results/runs/studies/games/manzana-2-expert --matches 67327
simkit run samba --players 2 --policy club --seed 1 --summary-only --matches 2000 --out results/runs/studies/games/samba-2-club
simkit resume results/runs/studies/games/samba-2-club --matches 421164
simkit run samba --players 2 --policy expert --seed 1 --summary-only --matches 2000 --out results/runs/studies/games/samba-2-expert
simkit resume results/runs/studies/games/samba-2-expert --matches 46388
simkit run samba --players 4 --policy club --seed 1 --summary-only --matches 2000 --out results/runs/studies/games/samba-4-club
simkit resume results/runs/studies/games/samba-4-club --matches 489388
simkit run samba --players 4 --policy expert --seed 1 --summary-only --matches 2000 --out results/runs/studies/games/samba-4-expert
simkit resume results/runs/studies/games/samba-4-expert --matches 58841
simkit run samba --players 6 --policy club --seed 1 --summary-only --matches 2000 --out results/runs/studies/games/samba-6-club
simkit resume results/runs/studies/games/samba-6-club --matches 623563
simkit run samba --players 6 --policy expert --seed 1 --summary-only --matches 2000 --out results/runs/studies/games/samba-6-expert
simkit resume results/runs/studies/games/samba-6-expert --matches 68925
