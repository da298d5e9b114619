"""`python -m checks`, also installed as `regret-check`."""

from collections.abc import Sequence

from theory.errors import exit_status


def main(arguments: Sequence[str] | None = None) -> int:
    def check() -> int:
        from checks.command import run  # here, so that a crash while importing has status 4 too

        return run(arguments)

    return exit_status(check)
