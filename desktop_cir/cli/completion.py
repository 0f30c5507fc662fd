import click
from click.shell_completion import get_completion_class

from desktop_cir.cli.root import cli


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that makes a shell complete commands and options.

    Example: eval "$(desktop-cir completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(cli, {}, "desktop-cir", "_DESKTOP_CIR_COMPLETE").source())
