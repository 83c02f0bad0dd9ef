"""Where both executables start.

The game starts its other processes as `python -P -m MODULE`. Here there is no Python to run, so each
executable answers to those arguments itself. The windowed one's children are thus windowed too, and
no console appears.
"""

import multiprocessing
import os
import runpy
import sys
import traceback

IS_CHILD = sys.argv[1:2] in (["-P"], ["--multiprocessing-fork"], ["--close-all-in"])


def launch() -> None:
    match sys.argv[1:]:
        case ["-P", "-m", module, *arguments] if module.startswith("patience_app."):
            sys.argv[1:] = arguments
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["--close-all-in", folder]:
            from closing import close_all_in

            sys.exit(close_all_in(folder))
        case _:
            import patience_app.cli.main

            multiprocessing.freeze_support()  # The training process goes no further.
            patience_app.cli.main.main(prog_name="patience")


def is_watched() -> bool:
    """Whether another process will deal with a failure of this one."""
    guardian = sys.modules.get("patience_app.cli.guardian")
    return IS_CHILD or bool(guardian and guardian.awaits_restart())


# Or PyInstaller would tie each child to this process, which a restarted game has to outlive.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
try:
    launch()
except Exception:
    if not is_watched():
        raise  # PyInstaller shows it in a window, and waits for a click.
    if sys.stderr:
        traceback.print_exc()
    sys.exit(1)
