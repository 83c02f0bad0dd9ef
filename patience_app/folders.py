"""Where files go, in each platform's usual places. Asking for a folder does not create it."""

import os
from pathlib import Path

import platformdirs

_USUAL = platformdirs.PlatformDirs("patience", appauthor=False)


def data_folder() -> Path:
    """Profiles and settings. PATIENCE_HOME overrides it."""
    return _home() or _USUAL.user_data_path


def cache_folder() -> Path:
    """Speech models, which every PATIENCE_HOME shares."""
    return _USUAL.user_cache_path


def log_file() -> Path:
    home = _home()
    return (home / "logs" if home else _USUAL.user_log_path) / "patience.log"


def _home() -> Path | None:
    home = os.environ.get("PATIENCE_HOME")
    return Path(home).expanduser().absolute() if home else None
