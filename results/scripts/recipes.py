"""How each network of `master` and `grandmaster` is trained, and the tables of `blitz`."""

LEAGUE, HANDOVER = ["league"], ["handover"]
# Each stage has its opponents, its deals and its seed.
RECIPES = {
    "manzana-2": [(LEAGUE, 4_000_000, 1), (HANDOVER, 1_000_000, 2)],
    "samba-2": [(LEAGUE, 1_500_000, 1), (HANDOVER, 300_000, 2)],
    "samba-4": [(LEAGUE, 4_000_000, 1), (HANDOVER, 500_000, 2)],
    "samba-6": [(LEAGUE + HANDOVER, 1_000_000, 3)],
    "classic-2": [(LEAGUE, 400_000, 1), (HANDOVER, 300_000, 2)],
    "classic-4": [(LEAGUE, 400_000, 1), (HANDOVER, 300_000, 2)],
}
STARTS = {"samba-6": "samba-4"}

# Each of these starts from `master`'s network for its table, or else from the one named here.
GRANDMASTER_RECIPES = {
    "manzana-2": [(HANDOVER, 2_000_000, 5)],
    "samba-2": [(HANDOVER, 1_000_000, 5)],
    "samba-4": [(HANDOVER, 2_000_000, 5)],
    "samba-6": [(HANDOVER, 200_000, 5)],
    "classic-2": [(HANDOVER, 200_000, 5)],
    "classic-4": [(HANDOVER, 200_000, 5)],
    "samba-international-2": [(LEAGUE + HANDOVER, 150_000, 5)],
    "samba-international-4": [(LEAGUE + HANDOVER, 200_000, 5)],
    "samba-american-2": [(LEAGUE + HANDOVER, 200_000, 5)],
    "samba-american-4": [(LEAGUE + HANDOVER, 250_000, 5)],
    "bolivia-2": [(LEAGUE + HANDOVER, 200_000, 5), (HANDOVER, 120_000, 6)],
    "bolivia-4": [(LEAGUE + HANDOVER, 250_000, 5)],
}
GRANDMASTER_STARTS = {
    f"{game}-{players}": f"{parent}-{players}"
    for game, parent in (
        ("samba-international", "samba"),
        ("samba-american", "samba"),
        ("bolivia", "samba-american"),
    )
    for players in (2, 4)
}

BLITZ_LEAGUE = ["league", "grandmaster"]
BLITZ_RECIPES = {
    "samba-4": [(BLITZ_LEAGUE, 5_000_000, 1)],
    "manzana-2": [(BLITZ_LEAGUE, 1_000_000, 1), (["itself", "grandmaster"], 4_000_000, 2)],
}
BLITZ_RECIPES |= {
    table: [(BLITZ_LEAGUE, 500_000, 1)]
    for table in GRANDMASTER_RECIPES
    if table not in BLITZ_RECIPES
}
# Games without runs start from Samba too, so that they know what to do if a house rule adds them.
BLITZ_STARTS = dict.fromkeys(list(BLITZ_RECIPES)[1:], "samba-4") | GRANDMASTER_STARTS
BLITZ_STEERING = {
    "samba": {"samba_bonus": 1700},
    "manzana": {"clean_bonus": 380, "dirty_bonus": 340},
}
"""The bonuses in training, for a game and those based on it. With the true ones it would make
fewer sambas than `grandmaster` does, and in Manzana more clean canastas."""

JOINS_RECIPES = {
    table: [(LEAGUE + HANDOVER, 150_000, 38)] for table in ("samba-american-2", "bolivia-4")
}
"""`grandmaster`'s own networks are for `joins = all`. These adapt them to their games' value, at
the tables where that gains over 20 points a deal."""
