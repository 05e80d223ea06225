#!/bin/sh
set -e
simkit run manzana --players 2 --policy grandmaster --policy grandmaster --matches 30000 --seed 201
simkit run manzana --players 2 --policy master --policy master --matches 30000 --seed 201
simkit run manzana --players 2 --policy club --policy club --matches 300000 --seed 201
simkit run samba --players 4 --policy grandmaster --policy grandmaster --matches 25000 --seed 201
simkit run samba --players 4 --policy master --policy master --matches 25000 --seed 201
simkit run samba --players 4 --policy club --policy club --matches 300000 --seed 201
simkit run samba --players 2 --policy grandmaster --policy grandmaster --matches 6000 --seed 201
simkit run samba --players 2 --policy master --policy master --matches 6000 --seed 201
simkit run samba --players 2 --policy club --policy club --matches 300000 --seed 201
simkit run samba --players 6 --policy grandmaster --policy grandmaster --matches 6000 --seed 201
simkit run samba --players 6 --policy master --policy master --matches 6000 --seed 201
simkit run samba --players 6 --policy club --policy club --matches 300000 --seed 201
