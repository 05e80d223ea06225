"""`simkit score`: check and score deal logs."""

import click

from simkit_cli import options, output

ILLEGAL = 1


@click.command("score")
@click.argument("file", type=options.NAME_OR_PATH)
@options.json_option
def command(file: str, as_json: bool) -> None:
    """Check and score the deal logs in FILE (- for standard input).

    Exits with 0 if every deal is legal, with 1 if not, and with 2 if FILE can't be read.
    """
    from simkit_analysis import score

    deals = illegal = 0
    for deal in score(file):
        deals += 1
        illegal += not deal.verdict.legal
        output.show(deal, as_json)
    if deals > 1 and not as_json:
        output.print_text(f"{deals - illegal:,} of {deals:,} deals are legal.")
    if illegal:
        raise click.exceptions.Exit(ILLEGAL)
