"""One module a subject. Each has ``collect(host, record)``, and is listed in snapshot.py."""

NOT_READABLE = "not readable on this system"
LIBRARY_FOLDERS = (
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib/aarch64-linux-gnu",
    "/usr/lib64",
    "/usr/lib",
)
