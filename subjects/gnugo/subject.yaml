kind: program
summary: GNU Go 3.8, after a seeded change and not an earlier release (Qian's PG12)
url: https://ftp.gnu.org/gnu/gnugo/gnugo-3.8.tar.gz
sha256: da68d7a65f44dcf6ce6e4e630b6f6dd9897249d34425920bfdd4e07ff1866a72
# Seeded: the previous version is the same release with two checks taken out.
previous:
  edits:
    - file: engine/board.c
      find: "if (is_superko_violation(pos, color, ko_rule))\n    return 0;"
      replace: ""
    - file: engine/board.c
      find: "if ((far_liberties > 0) + captures >= 2)\n    return 0;"
      replace: ""
build:
  - ./configure --disable-dependency-tracking --without-curses --without-readline
  - make -j4 SUBDIRS="utils sgf engine patterns interface"
executable: interface/gnugo
cflags: -O0 -fcommon
tests: tests.txt
step_limit: 50_000_000
inputs:
  # Without a seed it would take one from the clock.
  arguments:
    - [--mode, gtp, --seed, "1", --level, "1", -M, "1"]
    - optional: {one_of: [--chinese-rules, --allow-suicide, --positional-superko, --capture-all-dead]}
  stdin:
    - ["boardsize ", {number: [5, 7]}, "\n"]
    - repeat:
        - {one_of: ["play black ", "play white "]}
        - {string: 1, alphabet: ABCDEFG}
        - {number: [1, 7]}
        - "\n"
      length: [0, 24]
    - repeat:
        - one_of:
            - one_of: [genmove black, genmove white, undo, showboard, estimate_score, final_score,
                       all_legal black, captures white, list_stones black, worm_stones, last_move,
                       fixed_handicap 2, clear_board, komi 0.5, top_moves_white, move_history]
            - - one_of: ["attack ", "defend ", "owl_attack ", "owl_defend ", "countlib ",
                         "findlib ", "color ", "dragon_status ", "worm_data ", "eval_eye ",
                         "unconditional_status ", "ladder_attack ", "is_legal black ",
                         "is_legal white ", "accuratelib black ", "trymove white "]
              - {string: 1, alphabet: ABCDEFG}
              - {number: [1, 7]}
        - "\n"
      length: [1, 3]
