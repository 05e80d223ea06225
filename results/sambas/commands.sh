#!/bin/sh
set -e
simkit run samba --players 4 --policy grandmaster --matches 3000 --summary-only --seed 208
simkit run samba --players 4 --policy grandmaster --deals 5000 --seed 211
simkit compare samba --players 4 club club:min_run=4 club:min_group=4 club:open_wilds=0 club:canasta_wilds=0 club:runs_first=no club:min_pile=6 club:discard=shrewd --against grandmaster --deals 5000 --seed 212
simkit run samba --players 4 --policy master --matches 3000 --summary-only --seed 208
simkit run samba --players 4 --policy master --deals 5000 --seed 211
simkit compare samba --players 4 club club:min_run=4 club:min_group=4 club:open_wilds=0 club:canasta_wilds=0 club:runs_first=no club:min_pile=6 club:discard=shrewd --against master --deals 5000 --seed 212
simkit run samba-international --players 4 --policy grandmaster --matches 3000 --summary-only --seed 208
simkit run samba-international --players 4 --policy grandmaster --deals 5000 --seed 211
simkit compare samba-international --players 4 club club:min_run=4 club:min_group=4 club:open_wilds=0 club:canasta_wilds=0 club:runs_first=no club:min_pile=6 club:discard=shrewd --against grandmaster --deals 5000 --seed 212
simkit run samba-international --players 4 --policy master --matches 3000 --summary-only --seed 208
simkit run samba-international --players 4 --policy master --deals 5000 --seed 211
simkit compare samba-international --players 4 club club:min_run=4 club:min_group=4 club:open_wilds=0 club:canasta_wilds=0 club:runs_first=no club:min_pile=6 club:discard=shrewd --against master --deals 5000 --seed 212
simkit run samba-american --players 4 --policy grandmaster --matches 3000 --summary-only --seed 208
simkit run samba-american --players 4 --policy grandmaster --deals 5000 --seed 211
simkit compare samba-american --players 4 club club:min_run=4 club:min_group=4 club:open_wilds=0 club:canasta_wilds=0 club:runs_first=no club:min_pile=6 club:discard=shrewd --against grandmaster --deals 5000 --seed 212
simkit run samba-american --players 4 --policy master --matches 3000 --summary-only --seed 208
simkit run samba-american --players 4 --policy master --deals 5000 --seed 211
simkit compare samba-american --players 4 club club:min_run=4 club:min_group=4 club:open_wilds=0 club:canasta_wilds=0 club:runs_first=no club:min_pile=6 club:discard=shrewd --against master --deals 5000 --seed 212
simkit run bolivia --players 4 --policy grandmaster --matches 3000 --summary-only --seed 208
simkit run bolivia --players 4 --policy grandmaster --deals 5000 --seed 211
simkit compare bolivia --players 4 club club:min_run=4 club:min_group=4 club:open_wilds=0 club:canasta_wilds=0 club:runs_first=no club:min_pile=6 club:discard=shrewd --against grandmaster --deals 5000 --seed 212
simkit run bolivia --players 4 --policy master --matches 3000 --summary-only --seed 208
simkit run bolivia --players 4 --policy master --deals 5000 --seed 211
simkit compare bolivia --players 4 club club:min_run=4 club:min_group=4 club:open_wilds=0 club:canasta_wilds=0 club:runs_first=no club:min_pile=6 club:discard=shrewd --against master --deals 5000 --seed 212
