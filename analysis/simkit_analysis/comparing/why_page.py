"""The sections of a comparison's page that say in which situations a margin is won."""

from collections.abc import Iterator

from simkit_analysis.comparing import why_wording
from simkit_analysis.comparing.charts import bars_chart
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.report.sections import Block, Chart, Listing, PageTable, Section

NAMES = ("why", *(f"why_{by}" for by in why_wording.TITLES))
MOST_PAIRINGS = 12  # with charts. The table has all
MOST_HEADLINES = 3  # at the top of the page


def why_sections(comparison: Comparison) -> Iterator[Section]:
    pairings = comparison.pairs["a", "b", "cell"].rows() if comparison.why_verdicts else []
    for (a, b, cell), headline in zip(
        pairings[:MOST_PAIRINGS], comparison.why_verdicts, strict=False
    ):
        suffix = f"_{cell + 1}" if len(pairings) > 1 else ""
        blocks: list[Block] = [f"{headline} {why_wording.METHOD.format(a=a, b=b)}"]
        for by, rows, shown in why_wording.text_tables(comparison.why.filter(a=a, b=b)):
            figure = bars_chart([str(row[0]) for row in shown.rows], rows, a)
            name = f"why_{by}{suffix}"
            blocks.append(Chart(name, shown.title, figure))
            title = "How often they differ there"
            blocks.append(PageTable(name, title, rows, shown.header, shown.rows, folded=True))
        examples = comparison.why_examples.filter(a=a, b=b).to_dicts()
        if examples:
            blocks.append(
                f"These are the first positions in which the two differ {examples[0]['where']}. "
                "Save one as a file, and `simkit advise` weighs its turns."
            )
        for row in examples:
            blocks.append(
                Listing(f"# {a}: {row['a_plays']}\n# {b}: {row['b_plays']}\n{row['position']}")
            )
        if cell == 0:
            blocks.append(PageTable("why", "Every pairing and split", comparison.why))
        title = "In which situations" + (f": {a} against {b}" if len(pairings) > 1 else "")
        yield Section(title, blocks, [headline] if cell < MOST_HEADLINES else [])
