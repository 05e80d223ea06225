"""How each network of `master` is trained."""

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
