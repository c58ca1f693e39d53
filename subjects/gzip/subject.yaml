kind: program
summary: GNU gzip 1.13, after 1.12
url: https://ftp.gnu.org/gnu/gzip/gzip-1.13.tar.xz
sha256: 7454eb6935db17c6655576c2e1b0fabefd38b4d0936e0f87f48cd062ce91a057
previous:
  url: https://ftp.gnu.org/gnu/gzip/gzip-1.12.tar.xz
  sha256: ce5e03e519f637e1f814011ace35c4f87b33c0bbabeec35baf5fbd3479e91956
build:
  - ./configure --disable-dependency-tracking
  - make -j4
executable: gzip
cflags: -O0
tests: tests.txt
step_limit: 10_000_000
inputs:
  arguments:
    - repeat:
        one_of: [-c, -d, -f, -k, -l, -n, -N, -q, -r, -t, -v, --rsyncable, --synchronous,
                 "-1", "-3", "-6", "-9", --suffix=.z, --suffix=, -L, -x]
      length: [0, 4]
    - repeat: {one_of: [plain, packed.gz, packed, missing, ., "-"]}
      length: [0, 2]
  stdin: {bytes: [0, 160]}
  files:
    plain: {optional: {bytes: [0, 160]}}
    packed.gz: {optional: {bytes: [0, 160]}}
