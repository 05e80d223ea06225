#!/bin/sh
set -e
simkit compare manzana --players 2 master --discards --deals 8000 --seed 202
simkit compare manzana --players 2 master:discard=shrewd master --against master:discard=careful --deals 40000 --seed 204
simkit compare manzana --players 2 master:discard=careful master:discard=shrewd --against master --deals 40000 --seed 204
simkit compare manzana --players 2 master:discard=shrewd master:discard=careful --why --deals 30000 --seed 203
simkit train manzana --against league --deals 4000000 --seed 11 --out results/runs/studies/second/manzana-league
simkit train manzana --from results/runs/studies/second/manzana-league/trained.toml --against handover --deals 1000000 --seed 12 --out results/runs/studies/second/manzana
simkit compare manzana --players 2 results/runs/studies/second/manzana/trained.toml --discards --deals 8000 --seed 202
simkit compare manzana --players 2 results/runs/studies/second/manzana/trained.toml:discard=shrewd results/runs/studies/second/manzana/trained.toml --against results/runs/studies/second/manzana/trained.toml:discard=careful --deals 40000 --seed 204
simkit compare manzana --players 2 results/runs/studies/second/manzana/trained.toml:discard=careful results/runs/studies/second/manzana/trained.toml:discard=shrewd --against results/runs/studies/second/manzana/trained.toml --deals 40000 --seed 204
simkit compare manzana --players 2 club --discards --deals 40000 --seed 202
simkit compare manzana --players 2 club:discard=shrewd club:discard=master --against club:discard=careful --deals 200000 --seed 204
simkit compare manzana --players 2 club:discard=careful club:discard=shrewd club:discard=master --against master --deals 40000 --seed 204
simkit compare manzana --players 2 club:discard=shrewd club:discard=careful --why --deals 150000 --seed 203
simkit compare samba --players 4 master --discards --deals 4000 --seed 202
simkit compare samba --players 4 master:discard=shrewd master --against master:discard=careful --deals 25000 --seed 204
simkit compare samba --players 4 master:discard=careful master:discard=shrewd --against master --deals 25000 --seed 204
simkit compare samba --players 4 master:discard=shrewd master:discard=careful --why --deals 10000 --seed 203
simkit train samba --against league --deals 4000000 --seed 11 --out results/runs/studies/second/samba-league
simkit train samba --from results/runs/studies/second/samba-league/trained.toml --against handover --deals 500000 --seed 12 --out results/runs/studies/second/samba
simkit compare samba --players 4 results/runs/studies/second/samba/trained.toml --discards --deals 4000 --seed 202
simkit compare samba --players 4 results/runs/studies/second/samba/trained.toml:discard=shrewd results/runs/studies/second/samba/trained.toml --against results/runs/studies/second/samba/trained.toml:discard=careful --deals 25000 --seed 204
simkit compare samba --players 4 results/runs/studies/second/samba/trained.toml:discard=careful results/runs/studies/second/samba/trained.toml:discard=shrewd --against results/runs/studies/second/samba/trained.toml --deals 25000 --seed 204
simkit compare samba --players 4 club --discards --deals 20000 --seed 202
simkit compare samba --players 4 club:discard=shrewd club:discard=master --against club:discard=careful --deals 125000 --seed 204
simkit compare samba --players 4 club:discard=careful club:discard=shrewd club:discard=master --against master --deals 25000 --seed 204
simkit compare samba --players 4 club:discard=shrewd club:discard=careful --why --deals 50000 --seed 203
