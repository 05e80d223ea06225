"""Tables and pictures as the bytes of their files."""

import re

import polars as pl
import polars.selectors as cs

# A spreadsheet runs a cell that starts like this as a formula. An apostrophe keeps it text.
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
SVG_FRAME = re.compile(rb'height="[\d.]+pt" viewBox="0 [\d.]+ ([\d.]+) ([\d.]+)"')


def csv(frame: pl.DataFrame) -> bytes:
    """A frame as a file in which a spreadsheet finds no formula."""

    def guarded(text: pl.Expr) -> pl.Expr:
        return text.str.replace(_FORMULA, "'$1")

    names = pl.select(guarded(pl.lit(pl.Series(frame.columns)))).to_series()
    safe = frame.with_columns(guarded(cs.string(include_categorical=True).cast(pl.String)))
    safe = safe.with_columns(cs.string().replace("", None))
    text = safe.rename(dict(zip(frame.columns, names, strict=True))).write_csv()
    # Excel reads UTF-8 only after a byte-order mark, which other readers may trip over.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def without_top(svg: bytes, inches: float) -> bytes:
    """The same picture, less a strip along its top."""

    def cropped(match: re.Match[bytes]) -> bytes:
        top = 72 * inches
        height = float(match[2]) - top
        return b'height="%.2fpt" viewBox="0 %.2f %s %.2f"' % (height, top, match[1], height)

    return SVG_FRAME.sub(cropped, svg, count=1)
