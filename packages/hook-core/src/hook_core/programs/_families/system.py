"""Programs that look at this machine, or change it."""

from hook_core.programs._effects import Effect
from hook_core.programs._families.common import lists, looks_up
from hook_core.programs._rows import Row, When, Wraps

_SETS = "changes this machine's services or settings"
_LOOKS = "looks at system services"
_PROCESSES = "lists running processes"
_HOLDS_SECRETS = "works with stored credentials"

# fmt: off
ROWS = (
    Row("whoami id groups uname nproc uptime free cal tty locale getconf sw_vers"),
    Row("dircolors|gdircolors path_helper", does="prints settings for a shell", sets_up_shell=True),
    Row("sleep", does="waits"),
    Row("date|gdate", valued="-d|--date -r", obscure="-s|--s.*|-f|--f.*"),
    Row("hostname", forms=[When(Effect.SYSTEM, _SETS, operand=".+", example="a")]),
    Row("pgrep pidof", does=_PROCESSES),
    Row("ps", does=_PROCESSES, valued="-o -p -u -C --sort",
        forms=[When(Effect.READS_SECRETS, "lists processes with their environment variables",
                    operand="[a-z]*e[a-z]*", example="auxe")]),
    Row("lsof ss netstat", does="lists open files and ports", obscure="-D|-K|--kill"),
    Row("printenv", Effect.READS_SECRETS, "prints environment variables"),
    Row("kill pkill killall", Effect.STOPS_PROCESSES, bundles=False),
    Row("open xdg-open", Effect.RUNS_CODE, "opens a file or a URL in another program"),
    Row("gdb lldb expect osascript", Effect.RUNS_CODE | Effect.UNKNOWN),

    Row("apt apt-get dnf yum apk zypper brew snap port", valued="-o -c -t", actions=[
        Row("install reinstall add remove uninstall purge upgrade autoremove del cleanup",
            Effect.SYSTEM, "installs or removes software on this machine"),
        looks_up("update search info outdated"),
        lists("list|ls"),
        Row("services", Effect.SYSTEM, _SETS),
    ]),
    Row("systemctl", Effect.SYSTEM, _SETS, valued="-H|--host -M|--machine -t|--type",
        actions=[Row("status is-active is-enabled list-units list-timers", does=_LOOKS)]),
    Row("journalctl", does=_LOOKS, valued="-u|--unit -n --since"),
    Row("crontab", Effect.SYSTEM, _SETS, forms=[
        When(Effect.DESTROYS, "deletes every scheduled job", option="-r"),
        When(Effect.NONE, "lists scheduled jobs", option="-l"),
    ]),
    Row("launchctl service mount umount iptables ufw useradd userdel usermod passwd",
        Effect.SYSTEM, _SETS),
    Row("defaults", actions=[Row("write delete", Effect.SYSTEM, _SETS)]),
    Row("shutdown reboot halt poweroff", Effect.SYSTEM, "shuts this machine down or restarts it"),
    Row("mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs "
        "mkfs.exfat wipefs fdisk sfdisk parted", Effect.DESTROYS, "erases or repartitions a disk"),
    Row("diskutil", actions=[
        Row("eraseDisk eraseVolume partitionDisk zeroDisk secureErase", Effect.DESTROYS,
            "erases or repartitions a disk"),
    ]),

    Row("pass gopass bw security sops gpg ssh-keygen vault", Effect.READS_SECRETS | Effect.UNKNOWN,
        _HOLDS_SECRETS),
    Row("op", Effect.READS_SECRETS | Effect.UNKNOWN, _HOLDS_SECRETS,
        actions=[Row("run", wraps=Wraps(), valued="--env-file", example="-- tool")]),
    Row("openssl", Effect.UNKNOWN | Effect.OVERWRITES, bundles=False, reads="-in -inkey -key",
        writes="-out -keyout", example="rsa -in a -out b"),
    Row("ffmpeg", Effect.UNKNOWN | Effect.OVERWRITES, bundles=False),
)
# fmt: on
