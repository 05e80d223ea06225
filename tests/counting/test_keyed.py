"""The table of keyed sums keeps its keys apart."""

from simkit.counting.keyed import KEY_BITS, WIDE, Keyed, add


def test_keys_that_share_a_home_have_sums_of_their_own():
    keyed = Keyed.new()
    keys = [number << 20 for number in range(-500, 500)]
    wanted = {(measure, key): key >> 20 for measure in (1, WIDE) for key in keys}
    for keyed.unit in (1, 2):
        for (measure, key), value in wanted.items():
            add(keyed, measure, 0, key, value, 1)
    slots = keyed.memory["slots"][0][keyed.used[: keyed.size]]
    found = [
        ((code % (1 << KEY_BITS) >> 2, code >> KEY_BITS), total)
        for code, total in slots[["code", "total"]].tolist()
    ]
    assert found == [(name, 2 * value) for name, value in wanted.items()]
