"""A bare Wine prefix that belongs to a user with accents in her name, on a virtual screen and microphone."""

import queue
import shutil
import subprocess
import threading
from contextlib import ExitStack, suppress

import psutil
from PIL import ImageGrab

from tests.support.speech import TIMEOUT
from tests.support.speech_desk import Desk, VirtualMicrophone
from tools.installer.wine import WINE, Wine


class Computer(ExitStack):
    def __init__(self, folder, user):
        super().__init__()
        self.desk = self.enter_context(Desk(self.enter_context(VirtualMicrophone()), "", folder))
        ours = ("PATIENCE_HOME", "PATIENCE_MODEL", "PATIENCE_ENCODER", "SDL_VIDEODRIVER", "PYTHON", "XDG_")
        given = {name: value for name, value in self.desk.environment.items() if not name.startswith(ours)}
        # Wine would link her desktop to the real one in HOME.
        self.wine = self.enter_context(Wine(folder / "prefix", given | {"USER": user, "HOME": str(folder)}))
        self.user = self.wine.prefix / "drive_c" / "users" / user
        assert self.user.is_dir()

    def add_c_runtime(self, python):
        """Every Windows since 10 has Microsoft's. Wine's own lacks the complex numbers that NumPy needs."""
        library = self.wine.prefix / "drive_c/windows/system32/ucrtbase.dll"
        library.unlink()  # Wine's services have it open.
        shutil.copyfile(python / library.name, library)

    def path(self, file):
        return "C:\\" + "\\".join(file.relative_to(self.wine.prefix / "drive_c").parts)

    def open(self, file, *arguments):
        """As a double click does: no console, and nothing to write to."""
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        command = [WINE, "start", "/unix", file, *arguments]
        subprocess.run(command, env=self.wine.environment, check=True, timeout=TIMEOUT, **quiet)

    def status(self, file, *arguments):
        """Its exit status, with no wait for programs that it leaves running."""
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        return subprocess.run(
            [WINE, file, *arguments], env=self.wine.environment, timeout=600, **quiet
        ).returncode

    def start(self, file, *arguments):
        """Returns a function that waits for the next line that it prints."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = subprocess.Popen(
            [WINE, file, *arguments], env=self.wine.environment, encoding="utf-8", **streams
        )
        lines = queue.SimpleQueue()

        def read():
            with process:
                for line in process.stdout:
                    lines.put(line.strip())

        threading.Thread(target=read, daemon=True).start()
        return lambda: lines.get(timeout=TIMEOUT)

    def photograph(self, file):
        ImageGrab.grab(xdisplay=self.desk.environment["DISPLAY"]).save(file, compress_level=1)

    def running(self, *texts):
        """This prefix's processes, and no others, with all those texts in their command lines."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                line = " ".join(process.cmdline())
                if all(text in line for text in texts):
                    found += [process] if process.environ().get("WINEPREFIX") == str(self.wine.prefix) else []
        return found
