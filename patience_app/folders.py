"""Where files go, in each platform's usual places. Asking for a folder does not create it."""

import os
import sys
from pathlib import Path

import platformdirs

_USUAL = platformdirs.PlatformDirs("patience", appauthor=False)


def data_folder() -> Path:
    """Profiles and settings. PATIENCE_HOME overrides it."""
    return _home() or _USUAL.user_data_path


def cache_folder() -> Path:
    """Speech models, which every PATIENCE_HOME shares."""
    return _USUAL.user_cache_path


def model_folder(name: str) -> Path:
    """The copy that the Windows installer brought, or else the place that a download goes to."""
    bundled = bundled_models()
    return bundled / name if bundled and (bundled / name).is_dir() else cache_folder() / "models" / name


def bundled_models() -> Path | None:
    runtime = getattr(sys, "_MEIPASS", None)  # PyInstaller sets it.
    return Path(runtime, "models") if runtime else None


def log_file() -> Path:
    home = _home()
    return (home / "logs" if home else _USUAL.user_log_path) / "patience.log"


def _home() -> Path | None:
    home = os.environ.get("PATIENCE_HOME")
    return Path(home).expanduser().absolute() if home else None
