"""The kernel's mount table: which file systems hold a vault, and whether inotify sees all their changes."""

import os
import re
import select
from pathlib import Path

from everkeep.vault.paths import ROOT, VaultPath

MOUNT_TABLE = Path("/proc/self/mountinfo")

# On any other kind (NFS, SMB, FUSE, 9p, virtiofs and whatever comes next), files may change elsewhere.
_LOCAL_KINDS = frozenset(
    {"bcachefs", "btrfs", "erofs", "exfat", "ext2", "ext3", "ext4", "f2fs", "hfsplus", "iso9660", "jfs"}
    | {"msdos", "ntfs3", "overlay", "ramfs", "rootfs", "squashfs", "tmpfs", "ubifs", "vfat", "xfs", "zfs"}
)


class MountTable:
    """Raises OSError on a system that has none."""

    def __init__(self, path: Path = MOUNT_TABLE) -> None:
        self._file = path.open("rb", buffering=0)
        self._poller = select.poll()
        self._poller.register(self._file, select.POLLPRI)

    def has_changed(self) -> bool:
        """Whether anything was mounted or unmounted since the last call."""
        return bool(self._poller.poll(0))

    def of(self, root: Path) -> dict[VaultPath, tuple[bytes, bool]]:
        """The id of the mount at the root and of each one below it, and whether it is local."""
        real = root.resolve()
        self._file.seek(0)
        mounts = {}
        deepest = 0
        for line in self._file.read().split(b"\n")[:-1]:
            fields = line.split(b" ")
            unescaped = re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), fields[4])
            mount_point = Path(os.fsdecode(unescaped))
            mount = fields[0], os.fsdecode(fields[fields.index(b"-") + 1]) in _LOCAL_KINDS
            if real.is_relative_to(mount_point):
                if len(mount_point.parts) >= deepest:
                    deepest, mounts[ROOT] = len(mount_point.parts), mount
            elif mount_point.is_relative_to(real):
                mounts[VaultPath(mount_point.relative_to(real).parts)] = mount
        return mounts

    def close(self) -> None:
        self._file.close()
