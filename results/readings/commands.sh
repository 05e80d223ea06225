#!/bin/sh
set -e
simkit sweep manzana --players 2 --vary jokers=0,1,2,3,4 --retrain 50000 --trainings 2 --policy grandmaster --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary jokers=0,1,2,3,4 --retrain 50000 --trainings 2 --policy master --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary jokers=0,1,2,3,4 --policy club --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary max_wilds=0,1,2 --retrain 50000 --trainings 2 --policy grandmaster --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary max_wilds=0,1,2 --retrain 50000 --trainings 2 --policy master --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary max_wilds=0,1,2 --policy club --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary upcard=none,any,covered --retrain 50000 --trainings 2 --policy grandmaster --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary upcard=none,any,covered --retrain 50000 --trainings 2 --policy master --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary upcard=none,any,covered --policy club --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary stall_turns=1,4,100 --retrain 50000 --trainings 2 --policy grandmaster --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary stall_turns=1,4,100 --retrain 50000 --trainings 2 --policy master --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary stall_turns=1,4,100 --policy club --deals 50000 --seed 206
simkit sweep manzana --players 2 --vary twin_groups=false,true --retrain 50000 --trainings 2 --policy grandmaster --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary twin_groups=false,true --retrain 50000 --trainings 2 --policy master --deals 30000 --seed 206
simkit sweep manzana --players 2 --vary twin_groups=false,true --policy club --deals 50000 --seed 206
simkit sweep samba --players 2 --vary stock_end=turn_pile,shuffle_pile,captures --policy grandmaster --deals 8000 --seed 206
simkit sweep samba --players 2 --vary stock_end=turn_pile,shuffle_pile,captures --policy master --deals 8000 --seed 206
simkit sweep samba --players 2 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 206
simkit sweep samba --players 4 --vary stock_end=turn_pile,shuffle_pile,captures --policy grandmaster --deals 8000 --seed 206
simkit sweep samba --players 4 --vary stock_end=turn_pile,shuffle_pile,captures --policy master --deals 8000 --seed 206
simkit sweep samba --players 4 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 206
simkit sweep samba --players 6 --vary stock_end=turn_pile,shuffle_pile,captures --policy grandmaster --deals 8000 --seed 206
simkit sweep samba --players 6 --vary stock_end=turn_pile,shuffle_pile,captures --policy master --deals 8000 --seed 206
simkit sweep samba --players 6 --vary stock_end=turn_pile,shuffle_pile,captures --policy club --deals 50000 --seed 206
