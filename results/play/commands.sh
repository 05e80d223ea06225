#!/bin/sh
set -e
simkit run manzana --players 2 --policy master --policy master --deals 40000 --seed 209
simkit train manzana --against league --deals 4000000 --seed 11 --out results/runs/studies/second/manzana-league
simkit train manzana --from results/runs/studies/second/manzana-league/trained.toml --against handover --deals 1000000 --seed 12 --out results/runs/studies/second/manzana
simkit run manzana --players 2 --policy results/runs/studies/second/manzana/trained.toml --policy results/runs/studies/second/manzana/trained.toml --deals 40000 --seed 209
simkit run manzana --players 2 --policy club --policy club --deals 40000 --seed 209
simkit run samba --players 4 --policy master --policy master --deals 16000 --seed 209
simkit train samba --against league --deals 4000000 --seed 11 --out results/runs/studies/second/samba-league
simkit train samba --from results/runs/studies/second/samba-league/trained.toml --against handover --deals 500000 --seed 12 --out results/runs/studies/second/samba
simkit run samba --players 4 --policy results/runs/studies/second/samba/trained.toml --policy results/runs/studies/second/samba/trained.toml --deals 16000 --seed 209
simkit run samba --players 4 --policy club --policy club --deals 16000 --seed 209
simkit compare manzana --players 2 club club:open_turn=30 club:open_wilds=0 club:min_group=4 club:discard=shrewd club:open_turn=30,open_wilds=0,min_group=4,discard=shrewd --against master --deals 40000 --seed 210
simkit compare manzana --players 2 club club:open_turn=30 club:open_wilds=0 club:min_group=4 club:discard=shrewd club:open_turn=30,open_wilds=0,min_group=4,discard=shrewd --against results/runs/studies/second/manzana/trained.toml --deals 40000 --seed 210
simkit compare manzana --players 2 club:open_turn=30 club:open_wilds=0 club:min_group=4 club:discard=shrewd club:open_turn=30,open_wilds=0,min_group=4,discard=shrewd --against club --deals 40000 --seed 210
simkit compare samba --players 4 club club:open_wilds=0 club:min_run=4 club:discard=shrewd club:open_wilds=0,min_run=4,discard=shrewd --against master --deals 20000 --seed 210
simkit compare samba --players 4 club club:open_wilds=0 club:min_run=4 club:discard=shrewd club:open_wilds=0,min_run=4,discard=shrewd --against results/runs/studies/second/samba/trained.toml --deals 20000 --seed 210
simkit compare samba --players 4 club:open_wilds=0 club:min_run=4 club:discard=shrewd club:open_wilds=0,min_run=4,discard=shrewd --against club --deals 20000 --seed 210
