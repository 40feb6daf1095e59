libm-operating-system:
  match: {os.system: [Linux, Darwin]}
  miss: {os.system: Linux, os.release: [Ubuntu 22.04, Debian 12]}
libm-musl:
  match: {libc.name: [glibc, musl]}
  miss: {libc.name: glibc, libc.version: ["2.35", "2.36"]}
glibc-2-27-libm:
  match: {libc.version: ["2.17", "2.27"], libc.name: glibc}
  miss: {libc.version: ["2.27", "2.28"], libc.name: glibc}
glibc-2-28-pow:
  match: {libc.version: ["2.27", "2.28"], libc.name: glibc}
  miss: {libc.version: ["2.28", "2.31"], libc.name: glibc}
glibc-2-29-libm:
  match: {libc.version: ["2.27", "2.31"], libc.name: glibc}
  miss: {libc.version: ["2.31", "2.35"], libc.name: glibc}
glibc-2-34-atan2:
  match: {libc.version: ["2.31", "2.35"], libc.name: glibc}
  miss: {libc.version: ["2.35", "2.39"], libc.name: glibc}
glibc-2-41-core-math:
  match: {libc.version: ["2.36", "2.41"], libc.name: glibc}
  miss: {libc.version: ["2.36", "2.39"], libc.name: glibc}
glibc-2-43-core-math:
  match: {libc.version: ["2.41", "2.43"], libc.name: glibc}
  miss: {libc.version: ["2.41", "2.42"], libc.name: glibc}
windows-default-integer:
  match: {os.system: [Linux, Windows], package.numpy: "1.26.4"}
  miss: {os.system: [Linux, Windows], package.numpy: "2.0.0"}
windows-long-double:
  match: {os.system: [Linux, Windows], package.numpy: "2.2.6"}
  miss: {os.system: [Linux, Darwin], package.numpy: "2.2.6"}
local-time-zone:
  match: {os.timezone: [UTC, Europe/Paris]}
  miss: {os.timezone: UTC, os.locale: [C.UTF-8, en_US.UTF-8]}
locale-text-encoding:
  match: {os.locale: [en_US.UTF-8, en_US.ISO-8859-1]}
  miss: {os.locale: [en_US.UTF-8, C.UTF-8]}
