#!/bin/sh
set -e
simkit compare manzana --players 2 grandmaster random --matches 800 --seed 213
simkit compare manzana --players 2 grandmaster greedy --matches 800 --seed 213
simkit compare manzana --players 2 grandmaster club --matches 800 --seed 213
simkit compare manzana --players 2 grandmaster expert --matches 800 --seed 213
simkit compare manzana --players 2 grandmaster master --matches 800 --seed 213
simkit compare manzana --players 2 master random --matches 800 --seed 213
simkit compare manzana --players 2 master greedy --matches 800 --seed 213
simkit compare manzana --players 2 master club --matches 800 --seed 213
simkit compare manzana --players 2 master expert --matches 800 --seed 213
simkit compare classic --players 4 grandmaster random --matches 800 --seed 213
simkit compare classic --players 4 grandmaster greedy --matches 800 --seed 213
simkit compare classic --players 4 grandmaster club --matches 800 --seed 213
simkit compare classic --players 4 grandmaster expert --matches 800 --seed 213
simkit compare classic --players 4 grandmaster master --matches 800 --seed 213
simkit compare classic --players 4 master random --matches 800 --seed 213
simkit compare classic --players 4 master greedy --matches 800 --seed 213
simkit compare classic --players 4 master club --matches 800 --seed 213
simkit compare classic --players 4 master expert --matches 800 --seed 213
simkit compare samba --players 4 grandmaster random --matches 800 --seed 213
simkit compare samba --players 4 grandmaster greedy --matches 800 --seed 213
simkit compare samba --players 4 grandmaster club --matches 800 --seed 213
simkit compare samba --players 4 grandmaster expert --matches 800 --seed 213
simkit compare samba --players 4 grandmaster master --matches 800 --seed 213
simkit compare samba --players 4 master random --matches 800 --seed 213
simkit compare samba --players 4 master greedy --matches 800 --seed 213
simkit compare samba --players 4 master club --matches 800 --seed 213
simkit compare samba --players 4 master expert --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all grandmaster random --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all grandmaster greedy --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all grandmaster club --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all grandmaster expert --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all grandmaster master --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all master random --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all master greedy --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all master club --matches 800 --seed 213
simkit compare samba-international --players 4 --rule joins=all master expert --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all grandmaster random --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all grandmaster greedy --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all grandmaster club --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all grandmaster expert --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all grandmaster master --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all master random --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all master greedy --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all master club --matches 800 --seed 213
simkit compare samba-american --players 4 --rule joins=all master expert --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all grandmaster random --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all grandmaster greedy --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all grandmaster club --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all grandmaster expert --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all grandmaster master --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all master random --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all master greedy --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all master club --matches 800 --seed 213
simkit compare bolivia --players 4 --rule joins=all master expert --matches 800 --seed 213
simkit compare manzana --players 2 results/luck/slipping.py:slips=0,as_master=0 results/luck/slipping.py:slips=0.04,as_master=0 --matches 500 --seed 220
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.04,as_master=0 results/luck/slipping.py:slips=0.08,as_master=0 --matches 500 --seed 221
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.08,as_master=0 results/luck/slipping.py:slips=0.14,as_master=0 --matches 500 --seed 222
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.14,as_master=0 results/luck/slipping.py:slips=0.2,as_master=0 --matches 500 --seed 223
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.2,as_master=0 results/luck/slipping.py:slips=0.28,as_master=0 --matches 500 --seed 224
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.28,as_master=0 results/luck/slipping.py:slips=0.36,as_master=0 --matches 500 --seed 225
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.36,as_master=0 results/luck/slipping.py:slips=0.46,as_master=0 --matches 500 --seed 226
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.46,as_master=0 results/luck/slipping.py:slips=0.56,as_master=0 --matches 500 --seed 227
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.56,as_master=0 results/luck/slipping.py:slips=0.66,as_master=0 --matches 500 --seed 228
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.66,as_master=0 results/luck/slipping.py:slips=0.78,as_master=0 --matches 500 --seed 229
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.78,as_master=0 results/luck/slipping.py:slips=0.89,as_master=0 --matches 500 --seed 230
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.89,as_master=0 results/luck/slipping.py:slips=1,as_master=0 --matches 500 --seed 231
simkit compare manzana --players 2 results/luck/slipping.py:slips=0,as_master=1 results/luck/slipping.py:slips=0.04,as_master=1 --matches 500 --seed 220
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.04,as_master=1 results/luck/slipping.py:slips=0.08,as_master=1 --matches 500 --seed 221
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.08,as_master=1 results/luck/slipping.py:slips=0.14,as_master=1 --matches 500 --seed 222
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.14,as_master=1 results/luck/slipping.py:slips=0.2,as_master=1 --matches 500 --seed 223
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.2,as_master=1 results/luck/slipping.py:slips=0.28,as_master=1 --matches 500 --seed 224
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.28,as_master=1 results/luck/slipping.py:slips=0.36,as_master=1 --matches 500 --seed 225
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.36,as_master=1 results/luck/slipping.py:slips=0.46,as_master=1 --matches 500 --seed 226
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.46,as_master=1 results/luck/slipping.py:slips=0.56,as_master=1 --matches 500 --seed 227
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.56,as_master=1 results/luck/slipping.py:slips=0.66,as_master=1 --matches 500 --seed 228
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.66,as_master=1 results/luck/slipping.py:slips=0.78,as_master=1 --matches 500 --seed 229
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.78,as_master=1 results/luck/slipping.py:slips=0.89,as_master=1 --matches 500 --seed 230
simkit compare manzana --players 2 results/luck/slipping.py:slips=0.89,as_master=1 results/luck/slipping.py:slips=1,as_master=1 --matches 500 --seed 231
simkit compare classic --players 4 results/luck/slipping.py:slips=0,as_master=0 results/luck/slipping.py:slips=0.04,as_master=0 --matches 500 --seed 220
simkit compare classic --players 4 results/luck/slipping.py:slips=0.04,as_master=0 results/luck/slipping.py:slips=0.08,as_master=0 --matches 500 --seed 221
simkit compare classic --players 4 results/luck/slipping.py:slips=0.08,as_master=0 results/luck/slipping.py:slips=0.14,as_master=0 --matches 500 --seed 222
simkit compare classic --players 4 results/luck/slipping.py:slips=0.14,as_master=0 results/luck/slipping.py:slips=0.2,as_master=0 --matches 500 --seed 223
simkit compare classic --players 4 results/luck/slipping.py:slips=0.2,as_master=0 results/luck/slipping.py:slips=0.28,as_master=0 --matches 500 --seed 224
simkit compare classic --players 4 results/luck/slipping.py:slips=0.28,as_master=0 results/luck/slipping.py:slips=0.36,as_master=0 --matches 500 --seed 225
simkit compare classic --players 4 results/luck/slipping.py:slips=0.36,as_master=0 results/luck/slipping.py:slips=0.46,as_master=0 --matches 500 --seed 226
simkit compare classic --players 4 results/luck/slipping.py:slips=0.46,as_master=0 results/luck/slipping.py:slips=0.56,as_master=0 --matches 500 --seed 227
simkit compare classic --players 4 results/luck/slipping.py:slips=0.56,as_master=0 results/luck/slipping.py:slips=0.66,as_master=0 --matches 500 --seed 228
simkit compare classic --players 4 results/luck/slipping.py:slips=0.66,as_master=0 results/luck/slipping.py:slips=0.78,as_master=0 --matches 500 --seed 229
simkit compare classic --players 4 results/luck/slipping.py:slips=0.78,as_master=0 results/luck/slipping.py:slips=0.89,as_master=0 --matches 500 --seed 230
simkit compare classic --players 4 results/luck/slipping.py:slips=0.89,as_master=0 results/luck/slipping.py:slips=1,as_master=0 --matches 500 --seed 231
simkit compare classic --players 4 results/luck/slipping.py:slips=0,as_master=1 results/luck/slipping.py:slips=0.04,as_master=1 --matches 500 --seed 220
simkit compare classic --players 4 results/luck/slipping.py:slips=0.04,as_master=1 results/luck/slipping.py:slips=0.08,as_master=1 --matches 500 --seed 221
simkit compare classic --players 4 results/luck/slipping.py:slips=0.08,as_master=1 results/luck/slipping.py:slips=0.14,as_master=1 --matches 500 --seed 222
simkit compare classic --players 4 results/luck/slipping.py:slips=0.14,as_master=1 results/luck/slipping.py:slips=0.2,as_master=1 --matches 500 --seed 223
simkit compare classic --players 4 results/luck/slipping.py:slips=0.2,as_master=1 results/luck/slipping.py:slips=0.28,as_master=1 --matches 500 --seed 224
simkit compare classic --players 4 results/luck/slipping.py:slips=0.28,as_master=1 results/luck/slipping.py:slips=0.36,as_master=1 --matches 500 --seed 225
simkit compare classic --players 4 results/luck/slipping.py:slips=0.36,as_master=1 results/luck/slipping.py:slips=0.46,as_master=1 --matches 500 --seed 226
simkit compare classic --players 4 results/luck/slipping.py:slips=0.46,as_master=1 results/luck/slipping.py:slips=0.56,as_master=1 --matches 500 --seed 227
simkit compare classic --players 4 results/luck/slipping.py:slips=0.56,as_master=1 results/luck/slipping.py:slips=0.66,as_master=1 --matches 500 --seed 228
simkit compare classic --players 4 results/luck/slipping.py:slips=0.66,as_master=1 results/luck/slipping.py:slips=0.78,as_master=1 --matches 500 --seed 229
simkit compare classic --players 4 results/luck/slipping.py:slips=0.78,as_master=1 results/luck/slipping.py:slips=0.89,as_master=1 --matches 500 --seed 230
simkit compare classic --players 4 results/luck/slipping.py:slips=0.89,as_master=1 results/luck/slipping.py:slips=1,as_master=1 --matches 500 --seed 231
simkit compare samba --players 4 results/luck/slipping.py:slips=0,as_master=0 results/luck/slipping.py:slips=0.04,as_master=0 --matches 500 --seed 220
simkit compare samba --players 4 results/luck/slipping.py:slips=0.04,as_master=0 results/luck/slipping.py:slips=0.08,as_master=0 --matches 500 --seed 221
simkit compare samba --players 4 results/luck/slipping.py:slips=0.08,as_master=0 results/luck/slipping.py:slips=0.14,as_master=0 --matches 500 --seed 222
simkit compare samba --players 4 results/luck/slipping.py:slips=0.14,as_master=0 results/luck/slipping.py:slips=0.2,as_master=0 --matches 500 --seed 223
simkit compare samba --players 4 results/luck/slipping.py:slips=0.2,as_master=0 results/luck/slipping.py:slips=0.28,as_master=0 --matches 500 --seed 224
simkit compare samba --players 4 results/luck/slipping.py:slips=0.28,as_master=0 results/luck/slipping.py:slips=0.36,as_master=0 --matches 500 --seed 225
simkit compare samba --players 4 results/luck/slipping.py:slips=0.36,as_master=0 results/luck/slipping.py:slips=0.46,as_master=0 --matches 500 --seed 226
simkit compare samba --players 4 results/luck/slipping.py:slips=0.46,as_master=0 results/luck/slipping.py:slips=0.56,as_master=0 --matches 500 --seed 227
simkit compare samba --players 4 results/luck/slipping.py:slips=0.56,as_master=0 results/luck/slipping.py:slips=0.66,as_master=0 --matches 500 --seed 228
simkit compare samba --players 4 results/luck/slipping.py:slips=0.66,as_master=0 results/luck/slipping.py:slips=0.78,as_master=0 --matches 500 --seed 229
simkit compare samba --players 4 results/luck/slipping.py:slips=0.78,as_master=0 results/luck/slipping.py:slips=0.89,as_master=0 --matches 500 --seed 230
simkit compare samba --players 4 results/luck/slipping.py:slips=0.89,as_master=0 results/luck/slipping.py:slips=1,as_master=0 --matches 500 --seed 231
simkit compare samba --players 4 results/luck/slipping.py:slips=0,as_master=1 results/luck/slipping.py:slips=0.04,as_master=1 --matches 500 --seed 220
simkit compare samba --players 4 results/luck/slipping.py:slips=0.04,as_master=1 results/luck/slipping.py:slips=0.08,as_master=1 --matches 500 --seed 221
simkit compare samba --players 4 results/luck/slipping.py:slips=0.08,as_master=1 results/luck/slipping.py:slips=0.14,as_master=1 --matches 500 --seed 222
simkit compare samba --players 4 results/luck/slipping.py:slips=0.14,as_master=1 results/luck/slipping.py:slips=0.2,as_master=1 --matches 500 --seed 223
simkit compare samba --players 4 results/luck/slipping.py:slips=0.2,as_master=1 results/luck/slipping.py:slips=0.28,as_master=1 --matches 500 --seed 224
simkit compare samba --players 4 results/luck/slipping.py:slips=0.28,as_master=1 results/luck/slipping.py:slips=0.36,as_master=1 --matches 500 --seed 225
simkit compare samba --players 4 results/luck/slipping.py:slips=0.36,as_master=1 results/luck/slipping.py:slips=0.46,as_master=1 --matches 500 --seed 226
simkit compare samba --players 4 results/luck/slipping.py:slips=0.46,as_master=1 results/luck/slipping.py:slips=0.56,as_master=1 --matches 500 --seed 227
simkit compare samba --players 4 results/luck/slipping.py:slips=0.56,as_master=1 results/luck/slipping.py:slips=0.66,as_master=1 --matches 500 --seed 228
simkit compare samba --players 4 results/luck/slipping.py:slips=0.66,as_master=1 results/luck/slipping.py:slips=0.78,as_master=1 --matches 500 --seed 229
simkit compare samba --players 4 results/luck/slipping.py:slips=0.78,as_master=1 results/luck/slipping.py:slips=0.89,as_master=1 --matches 500 --seed 230
simkit compare samba --players 4 results/luck/slipping.py:slips=0.89,as_master=1 results/luck/slipping.py:slips=1,as_master=1 --matches 500 --seed 231
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0,as_master=0 results/luck/slipping.py:slips=0.04,as_master=0 --matches 500 --seed 220
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.04,as_master=0 results/luck/slipping.py:slips=0.08,as_master=0 --matches 500 --seed 221
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.08,as_master=0 results/luck/slipping.py:slips=0.14,as_master=0 --matches 500 --seed 222
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.14,as_master=0 results/luck/slipping.py:slips=0.2,as_master=0 --matches 500 --seed 223
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.2,as_master=0 results/luck/slipping.py:slips=0.28,as_master=0 --matches 500 --seed 224
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.28,as_master=0 results/luck/slipping.py:slips=0.36,as_master=0 --matches 500 --seed 225
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.36,as_master=0 results/luck/slipping.py:slips=0.46,as_master=0 --matches 500 --seed 226
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.46,as_master=0 results/luck/slipping.py:slips=0.56,as_master=0 --matches 500 --seed 227
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.56,as_master=0 results/luck/slipping.py:slips=0.66,as_master=0 --matches 500 --seed 228
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.66,as_master=0 results/luck/slipping.py:slips=0.78,as_master=0 --matches 500 --seed 229
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.78,as_master=0 results/luck/slipping.py:slips=0.89,as_master=0 --matches 500 --seed 230
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.89,as_master=0 results/luck/slipping.py:slips=1,as_master=0 --matches 500 --seed 231
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0,as_master=1 results/luck/slipping.py:slips=0.04,as_master=1 --matches 500 --seed 220
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.04,as_master=1 results/luck/slipping.py:slips=0.08,as_master=1 --matches 500 --seed 221
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.08,as_master=1 results/luck/slipping.py:slips=0.14,as_master=1 --matches 500 --seed 222
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.14,as_master=1 results/luck/slipping.py:slips=0.2,as_master=1 --matches 500 --seed 223
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.2,as_master=1 results/luck/slipping.py:slips=0.28,as_master=1 --matches 500 --seed 224
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.28,as_master=1 results/luck/slipping.py:slips=0.36,as_master=1 --matches 500 --seed 225
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.36,as_master=1 results/luck/slipping.py:slips=0.46,as_master=1 --matches 500 --seed 226
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.46,as_master=1 results/luck/slipping.py:slips=0.56,as_master=1 --matches 500 --seed 227
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.56,as_master=1 results/luck/slipping.py:slips=0.66,as_master=1 --matches 500 --seed 228
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.66,as_master=1 results/luck/slipping.py:slips=0.78,as_master=1 --matches 500 --seed 229
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.78,as_master=1 results/luck/slipping.py:slips=0.89,as_master=1 --matches 500 --seed 230
simkit compare samba-international --players 4 --rule joins=all results/luck/slipping.py:slips=0.89,as_master=1 results/luck/slipping.py:slips=1,as_master=1 --matches 500 --seed 231
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0,as_master=0 results/luck/slipping.py:slips=0.04,as_master=0 --matches 500 --seed 220
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.04,as_master=0 results/luck/slipping.py:slips=0.08,as_master=0 --matches 500 --seed 221
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.08,as_master=0 results/luck/slipping.py:slips=0.14,as_master=0 --matches 500 --seed 222
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.14,as_master=0 results/luck/slipping.py:slips=0.2,as_master=0 --matches 500 --seed 223
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.2,as_master=0 results/luck/slipping.py:slips=0.28,as_master=0 --matches 500 --seed 224
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.28,as_master=0 results/luck/slipping.py:slips=0.36,as_master=0 --matches 500 --seed 225
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.36,as_master=0 results/luck/slipping.py:slips=0.46,as_master=0 --matches 500 --seed 226
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.46,as_master=0 results/luck/slipping.py:slips=0.56,as_master=0 --matches 500 --seed 227
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.56,as_master=0 results/luck/slipping.py:slips=0.66,as_master=0 --matches 500 --seed 228
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.66,as_master=0 results/luck/slipping.py:slips=0.78,as_master=0 --matches 500 --seed 229
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.78,as_master=0 results/luck/slipping.py:slips=0.89,as_master=0 --matches 500 --seed 230
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.89,as_master=0 results/luck/slipping.py:slips=1,as_master=0 --matches 500 --seed 231
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0,as_master=1 results/luck/slipping.py:slips=0.04,as_master=1 --matches 500 --seed 220
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.04,as_master=1 results/luck/slipping.py:slips=0.08,as_master=1 --matches 500 --seed 221
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.08,as_master=1 results/luck/slipping.py:slips=0.14,as_master=1 --matches 500 --seed 222
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.14,as_master=1 results/luck/slipping.py:slips=0.2,as_master=1 --matches 500 --seed 223
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.2,as_master=1 results/luck/slipping.py:slips=0.28,as_master=1 --matches 500 --seed 224
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.28,as_master=1 results/luck/slipping.py:slips=0.36,as_master=1 --matches 500 --seed 225
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.36,as_master=1 results/luck/slipping.py:slips=0.46,as_master=1 --matches 500 --seed 226
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.46,as_master=1 results/luck/slipping.py:slips=0.56,as_master=1 --matches 500 --seed 227
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.56,as_master=1 results/luck/slipping.py:slips=0.66,as_master=1 --matches 500 --seed 228
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.66,as_master=1 results/luck/slipping.py:slips=0.78,as_master=1 --matches 500 --seed 229
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.78,as_master=1 results/luck/slipping.py:slips=0.89,as_master=1 --matches 500 --seed 230
simkit compare samba-american --players 4 --rule joins=all results/luck/slipping.py:slips=0.89,as_master=1 results/luck/slipping.py:slips=1,as_master=1 --matches 500 --seed 231
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0,as_master=0 results/luck/slipping.py:slips=0.04,as_master=0 --matches 500 --seed 220
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.04,as_master=0 results/luck/slipping.py:slips=0.08,as_master=0 --matches 500 --seed 221
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.08,as_master=0 results/luck/slipping.py:slips=0.14,as_master=0 --matches 500 --seed 222
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.14,as_master=0 results/luck/slipping.py:slips=0.2,as_master=0 --matches 500 --seed 223
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.2,as_master=0 results/luck/slipping.py:slips=0.28,as_master=0 --matches 500 --seed 224
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.28,as_master=0 results/luck/slipping.py:slips=0.36,as_master=0 --matches 500 --seed 225
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.36,as_master=0 results/luck/slipping.py:slips=0.46,as_master=0 --matches 500 --seed 226
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.46,as_master=0 results/luck/slipping.py:slips=0.56,as_master=0 --matches 500 --seed 227
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.56,as_master=0 results/luck/slipping.py:slips=0.66,as_master=0 --matches 500 --seed 228
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.66,as_master=0 results/luck/slipping.py:slips=0.78,as_master=0 --matches 500 --seed 229
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.78,as_master=0 results/luck/slipping.py:slips=0.89,as_master=0 --matches 500 --seed 230
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.89,as_master=0 results/luck/slipping.py:slips=1,as_master=0 --matches 500 --seed 231
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0,as_master=1 results/luck/slipping.py:slips=0.04,as_master=1 --matches 500 --seed 220
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.04,as_master=1 results/luck/slipping.py:slips=0.08,as_master=1 --matches 500 --seed 221
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.08,as_master=1 results/luck/slipping.py:slips=0.14,as_master=1 --matches 500 --seed 222
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.14,as_master=1 results/luck/slipping.py:slips=0.2,as_master=1 --matches 500 --seed 223
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.2,as_master=1 results/luck/slipping.py:slips=0.28,as_master=1 --matches 500 --seed 224
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.28,as_master=1 results/luck/slipping.py:slips=0.36,as_master=1 --matches 500 --seed 225
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.36,as_master=1 results/luck/slipping.py:slips=0.46,as_master=1 --matches 500 --seed 226
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.46,as_master=1 results/luck/slipping.py:slips=0.56,as_master=1 --matches 500 --seed 227
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.56,as_master=1 results/luck/slipping.py:slips=0.66,as_master=1 --matches 500 --seed 228
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.66,as_master=1 results/luck/slipping.py:slips=0.78,as_master=1 --matches 500 --seed 229
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.78,as_master=1 results/luck/slipping.py:slips=0.89,as_master=1 --matches 500 --seed 230
simkit compare bolivia --players 4 --rule joins=all results/luck/slipping.py:slips=0.89,as_master=1 results/luck/slipping.py:slips=1,as_master=1 --matches 500 --seed 231
