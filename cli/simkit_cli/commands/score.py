"""`simkit score`: check and score deal logs."""

import click

from simkit_cli import options, output

ILLEGAL = 1


@click.command("score")
@click.argument("file")
@options.json_option
def command(file: str, as_json: bool) -> None:
    """Check and score the deal logs in FILE (- for standard input).

    Exits with 0 if every deal is legal, with 1 if not, and with 2 if FILE can't be read.
    """
    from simkit.notation.logs.checking import check_deal
    from simkit.notation.logs.reading import read_logs
    from simkit.notation.records.kinds import Kind, TextFile

    opened = TextFile(file)
    opened.expect(Kind.LOGS)
    deals = illegal = 0
    for line, log in read_logs(file, opened.lines):
        verdict = check_deal(log)
        deals += 1
        illegal += not verdict.legal
        if as_json:
            keys = ("legal", "end", "scores") if verdict.legal else ("legal", "turn", "reason")
            output.print_json({key: getattr(verdict, key) for key in keys})
        elif verdict.scores:
            scores = " and ".join(f"{score:,}" for score in verdict.scores)
            output.print_text(f"line {line}: legal, end: {verdict.end}, scores: {scores}")
        else:
            where = "" if verdict.turn is None else f" at turn {verdict.turn}"
            output.print_text(f"line {line}: illegal{where}: {verdict.reason}")
    if deals > 1 and not as_json:
        output.print_text(f"{deals - illegal:,} of {deals:,} deals are legal.")
    if illegal:
        raise click.exceptions.Exit(ILLEGAL)
