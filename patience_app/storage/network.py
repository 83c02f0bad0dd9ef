"""Whether a file is on another computer, as in a home folder that a care home or a university keeps."""

import ctypes
import sys
from pathlib import Path

_DRIVE_REMOTE = 4
_FILE_SYSTEMS = {"9p", "afpfs", "afs", "ceph", "cifs", "fuse.glusterfs", "fuse.sshfs", "lustre"}
_FILE_SYSTEMS |= {"nfs", "nfs4", "smb3", "smbfs", "webdav"}


def is_on_network(path: Path) -> bool:
    if sys.platform == "win32":
        roots = {path.absolute().anchor, path.resolve().anchor}
        # A root such as \\server\share\ has no drive letter.
        return any(
            ":" not in root or ctypes.windll.kernel32.GetDriveTypeW(root) == _DRIVE_REMOTE for root in roots
        )
    import psutil

    # Of two mounts in one place, the later hides the earlier.
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    return next((kinds[folder] for folder in path.resolve().parents if folder in kinds), "") in _FILE_SYSTEMS
