#!/bin/sh
set -e
simkit compare manzana grandmaster blitz card=results/cards/manzana-discard.toml 'whole card=results/cards/manzana-whole.toml' --discards --deals 6000 --seed 202 --summary-only
simkit compare manzana --players 2 grandmaster:discard=shrewd grandmaster --against grandmaster:discard=careful --deals 30000 --seed 204
simkit compare manzana --players 2 grandmaster:discard=careful grandmaster:discard=shrewd --against grandmaster --deals 30000 --seed 204
simkit compare manzana --players 2 grandmaster:discard=shrewd grandmaster:discard=careful --deals 20000 --why --seed 203
simkit compare manzana master blitz card=results/cards/manzana-discard.toml 'whole card=results/cards/manzana-whole.toml' --discards --deals 6000 --seed 202 --summary-only
simkit compare manzana --players 2 master:discard=shrewd master --against master:discard=careful --deals 30000 --seed 204
simkit compare manzana --players 2 master:discard=careful master:discard=shrewd --against master --deals 30000 --seed 204
simkit compare manzana club blitz card=results/cards/manzana-discard.toml 'whole card=results/cards/manzana-whole.toml' --discards --deals 30000 --seed 202 --summary-only
simkit compare manzana --players 2 club:discard=shrewd club:discard=grandmaster --against club:discard=careful --deals 150000 --seed 204
simkit compare manzana --players 2 club:discard=careful club:discard=shrewd club:discard=grandmaster --against grandmaster --deals 30000 --seed 204
simkit compare manzana --players 2 club:discard=shrewd club:discard=careful --deals 100000 --why --seed 203
simkit compare samba grandmaster blitz card=results/cards/samba-discard.toml 'whole card=results/cards/samba-whole.toml' --discards --deals 2500 --seed 202 --summary-only
simkit compare samba --players 4 grandmaster:discard=shrewd grandmaster --against grandmaster:discard=careful --deals 20000 --seed 204
simkit compare samba --players 4 grandmaster:discard=careful grandmaster:discard=shrewd --against grandmaster --deals 20000 --seed 204
simkit compare samba --players 4 grandmaster:discard=shrewd grandmaster:discard=careful --deals 6000 --why --seed 203
simkit compare samba master blitz card=results/cards/samba-discard.toml 'whole card=results/cards/samba-whole.toml' --discards --deals 2500 --seed 202 --summary-only
simkit compare samba --players 4 master:discard=shrewd master --against master:discard=careful --deals 20000 --seed 204
simkit compare samba --players 4 master:discard=careful master:discard=shrewd --against master --deals 20000 --seed 204
simkit compare samba club blitz card=results/cards/samba-discard.toml 'whole card=results/cards/samba-whole.toml' --discards --deals 12500 --seed 202 --summary-only
simkit compare samba --players 4 club:discard=shrewd club:discard=grandmaster --against club:discard=careful --deals 100000 --seed 204
simkit compare samba --players 4 club:discard=careful club:discard=shrewd club:discard=grandmaster --against grandmaster --deals 20000 --seed 204
simkit compare samba --players 4 club:discard=shrewd club:discard=careful --deals 30000 --why --seed 203
