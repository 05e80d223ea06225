import codecs
import io
import sys

import pytest

from simkit import InputError
from simkit.inputs.text import read_lines, read_text
from simkit.inputs.values import parse_boolean, parse_count, parse_integer, parse_integers

TEXT = "café “crème”\nsecond line\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "utf-8-sig"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-32"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, mark, encoding, line_end):
    path = tmp_path / "file"
    path.write_bytes(mark + TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path) == TEXT
    assert list(read_lines(path)) == TEXT.splitlines(keepends=True)


def test_joined_files_lose_every_byte_order_mark(tmp_path):
    (tmp_path / "file").write_bytes("a\n".encode("utf-8-sig") * 2)
    assert read_text(tmp_path / "file") == "a\na\n"


def test_a_dash_reads_standard_input_and_leaves_it_open(monkeypatch):
    stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(TEXT.encode("utf-16"))))
    monkeypatch.setattr(sys, "stdin", stdin)
    assert "".join(read_lines("-")) == TEXT
    assert not stdin.closed


def test_the_size_limit_is_exact(tmp_path):
    (tmp_path / "file").write_bytes(b"line\n" * 20)
    assert len(read_text(tmp_path / "file", limit=100)) == 100
    with pytest.raises(InputError, match="limit of 99 bytes"):
        read_text(tmp_path / "file", limit=99)


def test_streaming_limits_the_line_and_not_the_file(tmp_path):
    (tmp_path / "file").write_text("short\n" * 50 + "long" * 10)
    lines = read_lines(tmp_path / "file", limit=10)
    assert [next(lines) for _ in range(50)] == ["short\n"] * 50
    with pytest.raises(InputError, match="line 51: longer than the limit of 10"):
        next(lines)


def test_what_is_not_text_is_refused(tmp_path):
    (tmp_path / "file").write_bytes(b"PK\x03\x04\x14\x00\x00\x00")
    with pytest.raises(InputError, match="not a text file"):
        read_text(tmp_path / "file")


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("džoker ♠".encode() + b"\xe9", "džoker ♠\ufffd"),
        ("text".encode("utf-16")[:-1], "tex\ufffd"),
    ],
)
def test_a_stray_byte_is_marked_and_spoils_nothing_else(tmp_path, data, text):
    (tmp_path / "file").write_bytes(data)
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize(
    ("name", "cause"), [("", "is a folder"), ("absent", "there is no file"), ("x" * 999, "can't")]
)
def test_a_path_that_cannot_be_read_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_text(tmp_path / name)
    assert str(tmp_path) in str(error.value)


@pytest.mark.parametrize(
    "typed",
    [10**6, 1e6, "1000000", "1_000_000", "1,000,000", "1 000 000", "1e6", "1M", "1m", "1000k"],
)
def test_ways_to_type_a_million(typed):
    assert parse_count(typed) == 1_000_000


def test_large_numbers_are_exact():
    assert parse_integer(str(2**64 - 1)) == 2**64 - 1
    assert parse_integer("1.1B") == 1_100_000_000
    assert parse_integer("−1,500") == -1500


@pytest.mark.parametrize(
    "typed",
    ["", "0", "-5", "1.5", "1,5M", "12,34", "nan", "inf", "1e99", "1e9999999", "9" * 5000, True],
    ids=lambda typed: str(typed)[:10],
)
def test_what_is_no_count_is_refused(typed):
    with pytest.raises(InputError) as error:
        parse_count(typed)
    assert len(str(error.value)) < 120


@pytest.mark.parametrize("typed", ["1.000", "1.500", "1.000.000"])
def test_a_point_that_may_mark_thousands_is_not_guessed(typed):
    with pytest.raises(InputError, match=f"write {typed.replace('.', '')}$"):
        parse_integer(typed)


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("[]", ()),
        ("30", (30,)),
        ("15,50,90,120,150", (15, 50, 90, 120, 150)),
        ("[-500, 1,500, 3,000,]", (-500, 1500, 3000)),
        ("[0, 1 500]", (0, 1500)),
        ("0 1,500 3000", (0, 1500, 3000)),
        ("0;1,500", (0, 1500)),
        ("[0,100, 1500,200]", (0, 100, 1500, 200)),
        (["1,500", 3000.0], (1500, 3000)),
    ],
)
def test_lists_of_numbers(typed, numbers):
    assert parse_integers(typed) == numbers


def test_a_list_whose_commas_do_two_jobs_is_not_guessed():
    with pytest.raises(InputError, match="two ways"):
        parse_integers("0,1,500,3,000")


def test_switches():
    assert [parse_boolean(word) for word in (True, 1, "TRUE", "Yes", " on ")] == [True] * 5
    assert [parse_boolean(word) for word in (False, 0, "False", "NO", "'off'")] == [False] * 5
    with pytest.raises(InputError, match="'maybe' is neither"):
        parse_boolean("maybe")
