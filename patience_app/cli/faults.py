"""Faults for someone who has no terminal. It imports little, since an import may be what has failed."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import click

from patience_app.errors import PatienceError
from patience_app.messages import tr, use_catalogue
from patience_app.system.launcher_command import from_launcher

# Seconds until the window closes by itself. Whatever typed a command may be a script that is waiting.
SHOWN_AFTER_LAUNCHER, SHOWN_AFTER_COMMAND = 1800, 15


@dataclass
class Showing:
    """Which faults get a window. It may be changed inside the block."""

    foreseen: bool
    unforeseen: bool


@contextmanager
def shown_in_window(wanted: bool = True) -> Iterator[Showing]:
    """A fault in the block is printed, then shown, and ends the program with status 1."""
    showing = Showing(wanted, wanted)
    try:
        yield showing
    except PatienceError as error:
        if not showing.foreseen:
            raise
        click.ClickException(str(error)).show()
        show_fault(tr("Patience cannot go on"), str(error))
        sys.exit(1)
    except Exception as error:
        if not showing.unforeseen:
            raise
        sys.excepthook(type(error), error, error.__traceback__)
        show_fault(tr("Patience cannot start"), "\n".join([_advice(error), *_logged(error)]))
        sys.exit(1)


def give_up_restarting(arguments: Sequence[str]) -> None:
    """For the guardian, which ends here. The arguments are those that would have resumed the game."""
    from patience_app.folders import log_file
    from patience_app.language.catalogue import read_catalogue
    from patience_app.pack_files import pack_folder

    click.echo(f"Patience keeps crashing. Run `patience doctor`, and see {log_file()}.", err=True)
    options = dict(word.partition("=")[::2] for word in arguments)
    if "--trace" not in options:
        with suppress(PatienceError, KeyError):
            use_catalogue(read_catalogue(pack_folder(options["--lang"])))
        advice = tr(
            "Your game and your words were kept. Restart the computer. If that does not help, "
            "install Patience again."
        )
        show_fault(tr("Patience keeps crashing"), f"{advice}\n{_where_logged()}")
    sys.exit(1)


def show_fault(title: str, text: str) -> None:
    """Returns once it has been closed, or at once with no display. It never raises."""
    seconds = SHOWN_AFTER_LAUNCHER if from_launcher() else SHOWN_AFTER_COMMAND
    text = text.encode(errors="replace").decode()  # A path may not be Unicode.
    try:
        from patience_app.ui.fault_window import show_until_closed

        show_until_closed(title, text, seconds)
    except Exception:  # The drawing library, or our font, is what is broken.
        with suppress(Exception):
            _system_box(title, text, seconds)


def _advice(error: Exception) -> str:
    if isinstance(error, ImportError):
        return tr(
            "A part of Patience is missing or damaged ({part}). Install Patience again. "
            "Your games and your words will be kept.",
            part=error.name or error,
        )
    return tr(
        "Something unexpected went wrong ({kind}). Try again. If it goes on, restart the computer, "
        "or install Patience again. Your games and your words will be kept.",
        kind=type(error).__name__,
    )


def _logged(error: Exception) -> list[str]:
    with suppress(Exception):
        import logging

        from patience_app.logs import keeping_log

        with keeping_log():
            logging.getLogger(__name__).critical("The game did not start", exc_info=error)
        return [_where_logged()]
    return []


def _where_logged() -> str:
    from patience_app.folders import log_file

    return tr("Whoever helps you can find the details in {path}", path=log_file())


def _system_box(title: str, text: str, seconds: int) -> None:
    if sys.platform == "win32":
        import ctypes
        from threading import Thread

        error_in_front = 0x10 | 0x10000
        show = ctypes.windll.user32.MessageBoxW
        box = Thread(target=show, args=(None, text, title, error_in_front), daemon=True)
        box.start()
        box.join(seconds)
        return
    alert = "on run argv\ndisplay alert (item 1 of argv) message (item 2 of argv)\nend run"
    commands = (
        ["osascript", "-e", alert, title, text],
        ["zenity", "--error", "--no-markup", f"--title={title}", f"--text={text}"],
        ["kdialog", "--title", title, "--error", f"{title}\n{text}"],
        ["xmessage", "-center", "-default", "okay", f"{title}\n{text}"],
    )
    if command := next((command for command in commands if shutil.which(command[0])), None):
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
