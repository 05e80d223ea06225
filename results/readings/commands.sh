#!/bin/sh
set -e
simkit sweep manzana --players 2 --vary jokers=0,1,2,3,4 --retrain 80000 --policy master --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary jokers=0,1,2,3,4 --policy club --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary max_wilds=0,1,2 --retrain 80000 --policy master --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary max_wilds=0,1,2 --policy club --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary upcard=none,any,covered --retrain 80000 --policy master --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary upcard=none,any,covered --policy club --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary stall_turns=1,4,100 --retrain 80000 --policy master --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary stall_turns=1,4,100 --policy club --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary twin_groups=false,true --retrain 80000 --policy master --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary twin_groups=false,true --policy club --deals 50000 --seed 206
simkit sweep samba --players 2 --vary stock_end=turn_pile,shuffle_pile,captures --retrain 25000 --policy master --deals 12000 --seed 206
simkit sweep samba --players 2 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 206
simkit sweep samba --players 4 --vary stock_end=turn_pile,shuffle_pile,captures --retrain 25000 --policy master --deals 12000 --seed 206
simkit sweep samba --players 4 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 206
simkit sweep samba --players 6 --vary stock_end=turn_pile,shuffle_pile,captures --retrain 25000 --policy master --deals 12000 --seed 206
simkit sweep samba --players 6 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 206
simkit run samba --players 4 --policy master --policy master --deals 40000 --seed 208
simkit run samba-american --players 4 --policy master --policy master --deals 40000 --seed 208
