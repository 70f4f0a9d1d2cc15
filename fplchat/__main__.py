import signal

from fplchat.tuning import tune_for_imports


def main() -> None:
    # Until something has been started, Ctrl-C can simply end the process, with no traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    tune_for_imports()
    from fplchat.cli import run_command_line

    run_command_line()


if __name__ == "__main__":
    main()
