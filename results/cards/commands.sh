#!/bin/sh
set -e
simkit compare manzana grandmaster:discard=results/cards/manzana-discard.toml grandmaster:discard=careful grandmaster:discard=shrewd grandmaster:discard=wary grandmaster:discard=blitz results/cards/manzana-whole.toml club expert blitz --against grandmaster --deals 60000 --seed 4002
simkit compare manzana master:discard=results/cards/manzana-discard.toml master:discard=careful master:discard=shrewd master:discard=wary master:discard=blitz results/cards/manzana-whole.toml club expert blitz --against master --deals 60000 --seed 4002
simkit compare samba grandmaster:discard=results/cards/samba-discard.toml grandmaster:discard=careful grandmaster:discard=shrewd grandmaster:discard=wary grandmaster:discard=blitz results/cards/samba-whole.toml club expert blitz --against grandmaster --deals 40000 --seed 4002
simkit compare samba master:discard=results/cards/samba-discard.toml master:discard=careful master:discard=shrewd master:discard=wary master:discard=blitz results/cards/samba-whole.toml club expert blitz --against master --deals 40000 --seed 4002
