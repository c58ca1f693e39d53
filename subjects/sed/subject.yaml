kind: program
summary: GNU sed 4.9, after 4.7 (Qian's PG10)
url: https://ftp.gnu.org/gnu/sed/sed-4.9.tar.xz
sha256: 6e226b732e1cd739464ad6862bd1a1aba42d7982922da7a53519631d24975181
previous:
  url: https://ftp.gnu.org/gnu/sed/sed-4.7.tar.xz
  sha256: 2885768cd0a29ff8d58a6280a270ff161f6a3deb5690b2be6c49f46d4c67bd6a
# The options keep the program the same whatever libraries a machine has.
build:
  - ./configure --disable-dependency-tracking --disable-nls --disable-acl --without-selinux
    --with-included-regex
  - make -j4 SUBDIRS=.
executable: sed/sed
cflags: -O0
tests: tests.txt
step_limit: 1_000_000
output_megabytes: 1
inputs:
  arguments:
    - repeat: {one_of: [-n, -E, -s, -z, -u, -i, -i.bak, -l5, --posix, --debug, --sandbox]}
      length: [0, 2]
    - one_of:
        - tokens: [s/, y/, /, /g, /p, /I, /M, /2, "/w out", /e, ;, "\n", " ", ",", "!", "~", +,
                   "0", "1", "2", "3", $, ^, ., "*", "?", "|", "&", "{", "}", (, ), "[", "]", "-",
                   \, \(, \), \1, \n, \U, \L, \u, \E, \w, \b, \x41, "[[:digit:]]", "[[:alpha:]]",
                   a, b, c, d, e, g, h, i, l, n, o, p, q, r, t, w, x, z, D, F, G, H, N, P, Q, R,
                   T, W, "=", ":", "#", one, two, data, out]
          length: [1, 24]
        - string: [1, 48]
    - optional: {one_of: [data, "-", missing]}
  stdin:
    one_of:
      - tokens: [one, two, three, a, b, c, A, "1", "42", " ", "\t", "\n"]
        length: [0, 24]
      - bytes: [0, 48]
  files:
    data: {optional: {string: [0, 32]}}
