#!/bin/sh
set -e
simkit run manzana --players 2 --policy master --policy master --matches 60000 --seed 201
simkit train manzana --against league --deals 4000000 --seed 11 --out results/runs/studies/second/manzana-league
simkit train manzana --from results/runs/studies/second/manzana-league/trained.toml --against handover --deals 1000000 --seed 12 --out results/runs/studies/second/manzana
simkit run manzana --players 2 --policy results/runs/studies/second/manzana/trained.toml --policy results/runs/studies/second/manzana/trained.toml --matches 60000 --seed 201
simkit run manzana --players 2 --policy club --policy club --matches 700000 --seed 201
simkit run samba --players 4 --policy master --policy master --matches 40000 --seed 201
simkit train samba --against league --deals 4000000 --seed 11 --out results/runs/studies/second/samba-league
simkit train samba --from results/runs/studies/second/samba-league/trained.toml --against handover --deals 500000 --seed 12 --out results/runs/studies/second/samba
simkit run samba --players 4 --policy results/runs/studies/second/samba/trained.toml --policy results/runs/studies/second/samba/trained.toml --matches 40000 --seed 201
simkit run samba --players 4 --policy club --policy club --matches 560000 --seed 201
simkit run samba --players 2 --policy master --policy master --matches 15000 --seed 201
simkit run samba --players 2 --policy club --policy club --matches 560000 --seed 201
simkit run samba --players 6 --policy master --policy master --matches 15000 --seed 201
simkit run samba --players 6 --policy club --policy club --matches 560000 --seed 201
