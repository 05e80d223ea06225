"""The time that is left comes from the pace of play, and not from compiling."""

from types import SimpleNamespace

from simkit_cli import playing


def test_neither_a_compile_nor_an_earlier_pass_counts_in_the_pace(monkeypatch, capsys):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(playing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    first_pass = [(0, 0), (30, 10), (40, 60), (48, 100)]
    second_pass = [(48, 0), (90, 3), (95, 8), (100, 13)]
    with playing._lines("pairs") as progress:
        for clock.now, done in first_pass + second_pass:
            progress(done, 100)
    assert capsys.readouterr().err.splitlines() == [
        "60 of 100 pairs (60%), 0:00:08 to go",
        "13 of 100 pairs (13%), 0:01:27 to go",
    ]
