#!/bin/sh
set -e
simkit compare manzana --players 2 grandmaster --discards --deals 6000 --seed 202
simkit compare manzana --players 2 grandmaster:discard=shrewd grandmaster --against grandmaster:discard=careful --deals 30000 --seed 204
simkit compare manzana --players 2 grandmaster:discard=careful grandmaster:discard=shrewd --against grandmaster --deals 30000 --seed 204
simkit compare manzana --players 2 grandmaster:discard=shrewd grandmaster:discard=careful --why --deals 20000 --seed 203
simkit compare manzana --players 2 master --discards --deals 6000 --seed 202
simkit compare manzana --players 2 master:discard=shrewd master --against master:discard=careful --deals 30000 --seed 204
simkit compare manzana --players 2 master:discard=careful master:discard=shrewd --against master --deals 30000 --seed 204
simkit compare manzana --players 2 club --discards --deals 30000 --seed 202
simkit compare manzana --players 2 club:discard=shrewd club:discard=grandmaster --against club:discard=careful --deals 150000 --seed 204
simkit compare manzana --players 2 club:discard=careful club:discard=shrewd club:discard=grandmaster --against grandmaster --deals 30000 --seed 204
simkit compare manzana --players 2 club:discard=shrewd club:discard=careful --why --deals 100000 --seed 203
simkit compare samba --players 4 grandmaster --discards --deals 2500 --seed 202
simkit compare samba --players 4 grandmaster:discard=shrewd grandmaster --against grandmaster:discard=careful --deals 20000 --seed 204
simkit compare samba --players 4 grandmaster:discard=careful grandmaster:discard=shrewd --against grandmaster --deals 20000 --seed 204
simkit compare samba --players 4 grandmaster:discard=shrewd grandmaster:discard=careful --why --deals 6000 --seed 203
simkit compare samba --players 4 master --discards --deals 2500 --seed 202
simkit compare samba --players 4 master:discard=shrewd master --against master:discard=careful --deals 20000 --seed 204
simkit compare samba --players 4 master:discard=careful master:discard=shrewd --against master --deals 20000 --seed 204
simkit compare samba --players 4 club --discards --deals 12500 --seed 202
simkit compare samba --players 4 club:discard=shrewd club:discard=grandmaster --against club:discard=careful --deals 100000 --seed 204
simkit compare samba --players 4 club:discard=careful club:discard=shrewd club:discard=grandmaster --against grandmaster --deals 20000 --seed 204
simkit compare samba --players 4 club:discard=shrewd club:discard=careful --why --deals 30000 --seed 203
