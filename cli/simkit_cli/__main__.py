"""`python -m simkit_cli` is `simkit`."""

from simkit_cli.main import main

if __name__ == "__main__":
    main(prog_name="simkit")
