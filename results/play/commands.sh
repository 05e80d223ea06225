#!/bin/sh
set -e
simkit run manzana --players 2 --policy grandmaster --policy grandmaster --deals 40000 --seed 209
simkit run manzana --players 2 --policy master --policy master --deals 40000 --seed 209
simkit run manzana --players 2 --policy club --policy club --deals 40000 --seed 209
simkit run samba --players 4 --policy grandmaster --policy grandmaster --deals 12000 --seed 209
simkit run samba --players 4 --policy master --policy master --deals 12000 --seed 209
simkit run samba --players 4 --policy club --policy club --deals 12000 --seed 209
simkit compare manzana --players 2 club club:open_turn=30 club:open_wilds=0 club:min_group=4 club:discard=shrewd club:open_turn=30,open_wilds=0,min_group=4,discard=shrewd --against grandmaster --deals 40000 --seed 210
simkit compare manzana --players 2 club club:open_turn=30 club:open_wilds=0 club:min_group=4 club:discard=shrewd club:open_turn=30,open_wilds=0,min_group=4,discard=shrewd --against master --deals 40000 --seed 210
simkit compare manzana --players 2 club:open_turn=30 club:open_wilds=0 club:min_group=4 club:discard=shrewd club:open_turn=30,open_wilds=0,min_group=4,discard=shrewd --against club --deals 40000 --seed 210
simkit compare samba --players 4 club club:open_wilds=0 club:min_run=4 club:discard=shrewd club:open_wilds=0,min_run=4,discard=shrewd --against grandmaster --deals 20000 --seed 210
simkit compare samba --players 4 club club:open_wilds=0 club:min_run=4 club:discard=shrewd club:open_wilds=0,min_run=4,discard=shrewd --against master --deals 20000 --seed 210
simkit compare samba --players 4 club:open_wilds=0 club:min_run=4 club:discard=shrewd club:open_wilds=0,min_run=4,discard=shrewd --against club --deals 20000 --seed 210
