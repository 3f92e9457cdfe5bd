"""Where all subcommands depart from Click's defaults: repeated options, and Ctrl-C."""

import signal
from collections import Counter
from typing import Any

import click

from tagger.system.errors import TaggerError


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse a second value for an option that takes one. Click would drop the first."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                names = " or ".join(sorted(option.opts, key=len))
                raise TaggerError(f"{names} is given {count} times, but takes one value; keep one")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """Ctrl-C gives the status that a shell expects. Click's would be 1, as for an error."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
