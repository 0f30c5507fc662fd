"""The command group, in which anything that is not a verb opens the window."""

import difflib
import os

import click
from click_default_group import DefaultGroup


class Verbs(DefaultGroup):  # type: ignore[misc]
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:  # A shell is completing, so a missing verb is yet to be typed.
            return click.Group.parse_args(self, ctx, args)
        # `--library DIR index` means `index --library DIR`.
        option_length = 0 if not args else 2 if args[0] == "--library" else 1
        if args and args[0].partition("=")[0] == "--library":
            option, rest = args[:option_length], args[option_length:]
            if rest and rest[0] in self.commands:
                args = [*rest, *option]
        is_word = args and not args[0].startswith("-")
        if is_word and args[0] not in self.commands and not os.path.exists(args[0]):  # noqa: PTH110
            for verb in difflib.get_close_matches(args[0], self.commands, n=1):
                raise click.UsageError(f"There is no command {args[0]!r}. Try {verb!r}.", ctx)
            if args[0].isalpha():
                raise click.UsageError(f"There is no command or folder {args[0]!r}.", ctx)
        return list(super().parse_args(ctx, args))


@click.group(cls=Verbs, default="window", default_if_no_args=True)
@click.version_option(package_name="desktop-cir")
def cli() -> None:
    """Search your own pictures by showing one and saying what should differ.

    With no command, or with just a FOLDER to add, the window opens.
    """
