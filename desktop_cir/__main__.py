"""The program's start."""

import gc


def main() -> None:
    # Modules never become garbage, and looking through them takes a tenth of a short command.
    gc.disable()
    from desktop_cir import cli

    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()
