#include "tool/table.h"

#include "tool/commands/commands.h"

#define FOLDERS                                                                                    \
    "A directory stands for the tests below it: each *.in, and each file with a partner,\n"        \
    "as input1.txt has output1.txt. With no tests, it stands for its *.txt and *.npy.\n"
#define PATHS "No PATH, or -, is standard input.\n" FOLDERS
#define COMPRESSED "A named file may be compressed with gzip, zstd, xz or bzip2.\n"
#define USUAL_EXITS "0 all is well, 1 bad data, 2 usage, 3 the system failed."

// clang-format off
const Command commands[COMMAND_COUNT] = {
    [SOLVE] = {"solve", solve_command, "one answer a grid (the default)",
        "tetro solve [OPTION...] [PATH...]\n\n"
        "Prints the largest sum that one tetromino covers, for each grid of text or .npy.\n"
        COMPRESSED PATHS,
        USUAL_EXITS},
    [SHOW] = {"show", show_command, "draw each grid with its winning piece",
        "tetro show [OPTION...] [PATH...]\n\n"
        "Draws each grid with its winning piece marked, cropped round it when large.\n"
        "Colour is used on a terminal, unless NO_COLOR is set.\n" COMPRESSED PATHS,
        USUAL_EXITS},
    [VERIFY] = {"verify", verify_command, "check the answer files of tests, or write them",
        "tetro verify [OPTION...] PATH...\n\n"
        "Compares each input's answers with its answer file: NAME.ans, NAME.out, NAME.sol or\n"
        "its partner. With none, it uses the answers recorded in the input. A missing answer\n"
        "is a failure.\n" COMPRESSED FOLDERS,
        USUAL_EXITS},
    [VALIDATE] = {"validate", validate_command, "check judge tests byte for byte",
        "tetro validate [OPTION...] [PATH...]\n\n"
        "Checks that each file is one grid within the limits, with single spaces, a final\n"
        "newline and nothing else.\n" COMPRESSED PATHS,
        USUAL_EXITS "\nFor a valid and an invalid test, testlib has 0 and 3, and kattis 42 and 43."},
    [CHECK] = {"check", check_command, "judge a contestant's output, for testlib, Kattis or CMS",
        "tetro check --protocol testlib INPUT OUTPUT ANSWER [REPORT [-appes]]\n"
        "       tetro check --protocol kattis INPUT ANSWER FEEDBACK_DIR [FLAG...] < OUTPUT\n"
        "       tetro check --protocol cms INPUT ANSWER OUTPUT\n\n"
        "Judges a contestant's OUTPUT. It solves INPUT itself, so a wrong ANSWER is the\n"
        "jury's fault. Options go before the paths.\n",
        "testlib 0 accepted, 1 wrong, 2 wrong format; kattis 42 accepted, 43 wrong;\n"
        "cms 0, with the score on standard output. 3 is always the jury's fault."},
    [GEN] = {"gen", gen_command, "write seeded grids, or a judge's whole test set",
        "tetro gen --rows R --cols C [OPTION...]\n"
        "       tetro gen --suite DIR [--seed S] [--sides A..B] [--cells A..B]\n\n"
        "Writes grids. The same arguments give the same bytes, everywhere and always.\n",
        USUAL_EXITS},
    [STRESS] = {"stress", stress_command, "find a small grid that a solution gets wrong, and say why",
        "tetro stress [OPTION...] -- COMMAND [ARG...]\n\n"
        "Runs a solution, with one grid on its standard input each time, until it fails. Then\n"
        "shrinks that grid, and says what the runs showed. COMMAND is run directly, with no\n"
        "shell and no sandbox: it can do whatever you can.\n",
        "0 no failure was found, 1 one was, 2 usage, 3 COMMAND could not be started or the\n"
        "system failed."},
    [PACKAGE] = {"package", package_command, "write a whole problem for a Kattis-format judge or DMOJ",
        "tetro package --judge kattis|dmoj [OPTION...] DIR\n\n"
        "Writes a problem that the judge takes as it stands: statement, samples and tests, and\n"
        "for Kattis also solutions and a validator. DIR must be new or empty.\n",
        "0 all is well, 2 usage, 3 the system failed."},
    [BENCH] = {"bench", bench_command, "measure this machine, and compare it with others",
        "tetro bench [OPTION...] [PATH...]\n\n"
        "Measures how fast this machine solves grids, and checks every result. With a\n"
        "PATH, it times your own files instead. To compare two machines:\n\n"
        "  tetro bench --label laptop -o laptop.jsonl           # on one\n"
        "  tetro bench --label server --compare laptop.jsonl    # on the other\n",
        USUAL_EXITS},
    [WORKER] = {"worker", worker_command, "answer requests on standard input, for a judge in any language",
        "tetro worker [OPTION...]\n\n"
        "Reads requests until its input ends, and answers each with one line of JSON.\n"
        "A request is one of these lines, and then parts of those sizes in bytes:\n\n"
        "  solve N        a batch\n"
        "  validate N     a judge's test\n"
        "  check N M [K]  an input, a contestant's output and perhaps the jury's answer\n"
        "  compare M K    a contestant's output and the jury's answer; nothing is solved\n\n"
        "A verdict's \"message\" is safe for the contestant. Its \"detail\" is for the jury.\n",
        "0 the input ended between requests, 1 within one, 2 usage or a line that is no\n"
        "request, 3 the system failed."},
};

#define ON(command) (1U << (command))
#define SOLVERS (ON(SOLVE) | ON(SHOW) | ON(VERIFY))
#define READERS (SOLVERS | ON(VALIDATE))
#define TEXT_READERS (SOLVERS | ON(CHECK) | ON(BENCH) | ON(WORKER))
#define SUITE_USERS (ON(GEN) | ON(STRESS) | ON(PACKAGE))
#define EVERY (~0U)
#define INTO(kind_, field_) .kind = VALUE_##kind_, .field = offsetof(Options, field_)

const Option option_table[] = {
    {"all", 0, ON(SHOW), NULL, "also each of the 19 orientations, with its own best", INTO(NONE, all)},
    {"grid", 0, ON(SHOW), "K", "only grid K of each file, as errors number them",
        INTO(INTEGER, grid), 1, INT64_MAX},
    {"update", 0, ON(VERIFY), NULL, "write each answer file that is missing or wrong", INTO(NONE, update)},
    {"protocol", 0, ON(VALIDATE), "plain|testlib|kattis", "as a judge's validator, on standard input",
        INTO(CHOICE, protocol)},
    {"protocol", 0, ON(CHECK), "testlib|kattis|cms", "which judge runs it",
        INTO(CHOICE, protocol), .first_choice = PROTOCOL_TESTLIB},
    {"protocol", 0, ON(WORKER), "testlib|kattis", "the rules of check and compare (testlib)",
        INTO(CHOICE, protocol), .first_choice = PROTOCOL_TESTLIB},
    {"testset", 0, ON(VALIDATE) | ON(CHECK), "T", NULL, .kind = VALUE_IGNORED},
    {"group", 0, ON(VALIDATE) | ON(CHECK), "G", NULL, .kind = VALUE_IGNORED},
    {"judge", 0, ON(PACKAGE), "kattis|dmoj", "whose format to write", INTO(CHOICE, judge)},
    {"sides", 0, ON(VALIDATE) | ON(STRESS) | ON(PACKAGE) | ON(WORKER), "A..B", "the limits of rows and columns (4..500)",
        INTO(RANGE, sides), 1},
    {"cells", 0, ON(VALIDATE) | ON(STRESS) | ON(PACKAGE) | ON(WORKER), "A..B", "the limits of a cell (1..1000)",
        INTO(RANGE, cells), INT32_MIN},
    {"crlf", 0, ON(VALIDATE) | ON(WORKER), NULL, "lines must end in CRLF, not LF", INTO(NONE, crlf)},

    {"rows", 0, ON(GEN), "R", "the height of each grid", INTO(INTEGER, rows), 1, TETRO_MAX_ROWS},
    {"cols", 0, ON(GEN), "C", "its width", INTO(INTEGER, cols), 1, TETRO_MAX_COLS},
    {"count", 0, ON(GEN), "T", "how many grids (1)", INTO(INTEGER, count), 1, INT64_MAX},
    {"min", 0, ON(GEN), "A", "the least cell (1)", INTO(INTEGER, min), INT32_MIN, INT32_MAX},
    {"max", 0, ON(GEN), "B", "the greatest (1000)", INTO(INTEGER, max), INT32_MIN, INT32_MAX},
    {"family", 0, ON(GEN), "F", "one of those below (uniform)", INTO(FAMILY, family)},
    {"npy", 0, ON(GEN), NULL, "as a NumPy array, not text", INTO(NONE, npy)},
    {"suite", 0, ON(GEN), "DIR", "a judge's test set, as NAME.in and NAME.ans", INTO(PATH, suite)},
    {"sides", 0, ON(GEN), "A..B", "the suite's limits of rows and columns (4..500)", INTO(RANGE, sides), 1},
    {"cells", 0, ON(GEN), "A..B", "its limits of a cell (1..1000)", INTO(RANGE, cells), INT32_MIN},
    {"seed", 0, SUITE_USERS, "S", "what the random cells follow from (1)", INTO(SEED, seed)},

    {"rounds", 0, ON(STRESS), "N", "small random grids to try after the suite (1000)",
        INTO(INTEGER, rounds), 0, INT64_MAX},
    {"time-limit", 0, ON(STRESS), "SECONDS", "for one run (10)", INTO(SECONDS, time_limit), 0, 86400},
    {"save", 0, ON(STRESS), "FILE", "write the failing grid there, and its .ans beside it", INTO(PATH, save)},

    {"seconds", 0, ON(BENCH), "N", "how long to measure (10)", INTO(SECONDS, seconds), 0, 86400},
    {"label", 0, ON(BENCH), "NAME", "what to call this run (its CPU and architecture)", INTO(TEXT, label)},
    {"from", 0, ON(BENCH), "FILE", "show a saved run, and measure nothing", INTO(PATH, from)},
    {"compare", 0, ON(BENCH), "FILE", "compare with a saved run; give it up to five times",
        INTO(PATHS, compare)},

    {"format", 0, ON(SOLVE), "plain|jsonl|csv",
        "plain sums; or with each place, as JSON Lines or CSV", INTO(CHOICE, format)},
    {"format", 0, ON(BENCH), "plain|jsonl|markdown|svg",
        "a table, a run to save, a table to paste, or a chart;\n"
        "-o NAME.jsonl, NAME.md or NAME.svg also chooses it", INTO(CHOICE, format)},
    {"format", 0, ON(VERIFY) | ON(VALIDATE) | ON(STRESS), "plain|jsonl",
        "plain text, or one JSON object a line", INTO(CHOICE, format)},
    {"output", 'o', READERS | ON(GEN) | ON(BENCH), "FILE", "write there, atomically", INTO(PATH, output)},
    {"keep-going", 'k', ON(SOLVE) | ON(SHOW) | ON(WORKER), NULL,
        "a bad grid gives an error record, and the run goes on", INTO(NONE, keep_going)},
    {"keep-going", 'k', ON(VERIFY) | ON(VALIDATE), NULL, NULL, INTO(NONE, keep_going)},
    {"layout", 0, TEXT_READERS, "rows|tokens|bare|blocks",
        "rows: a line \"ROWS COLS\", then one row a line (the default)\n"
        "tokens: the same numbers, with line breaks anywhere\n"
        "bare: each file is one table, with no header\n"
        "blocks: grids with no headers, and blank lines between them", INTO(CHOICE, solver.layout)},
    {"skip-lines", 0, TEXT_READERS, "N", "with bare: drop N lines, and guess no headings",
        INTO(INTEGER, skip_lines), 0, UINT32_MAX},
    {"skip-cols", 0, TEXT_READERS, "N", "with bare: drop N cells a row, and guess no labels",
        INTO(INTEGER, skip_cols), 0, UINT32_MAX},
    {"all-cells", 0, TEXT_READERS, NULL, "with bare: what looks like labels or totals is cells",
        INTO(NONE, all_cells)},
    {"threads", 'j', ON(STRESS), "N", "runs at once; 0, the default, is one for each usable CPU",
        INTO(INTEGER, threads), 0, INT32_MAX},
    {"threads", 'j', EVERY & ~ON(STRESS), "N", "at most so many; 0, the default, is every usable CPU",
        INTO(INTEGER, threads), 0, INT32_MAX},
    {"isa", 0, EVERY, "NAME", "auto, scalar, sse4, avx2, avx512 or neon; also TETRO_ISA",
        INTO(ISA, solver.isa)},
    {"engine", 0, SOLVERS | ON(CHECK), "simd|transform|dfs", "the last two are plain references",
        INTO(CHOICE, solver.engine)},
    {"stats", 0, READERS, NULL, "totals and throughput on standard error", INTO(NONE, stats)},
    {"quiet", 'q', EVERY, NULL, "no notes and no progress bar; warnings stay", INTO(NONE, quiet)},
    {"help", 'h', EVERY, NULL, "this text; after a command, that command's", INTO(NONE, help)},
    {"version", 'V', EVERY, NULL, "the version, and the instruction sets", INTO(NONE, version)},
    {0},
};
// clang-format on

_Static_assert(COUNT_OF(option_table) <= 64, "Options.given has a bit for each row");

const Options default_options = {.solver = TETRO_OPTIONS_INIT,
                                 .seconds = 10,
                                 .sides = {4, 500},
                                 .cells = {1, 1000},
                                 .count = 1,
                                 .min = 1,
                                 .max = 1000,
                                 .seed = 1,
                                 .rounds = 1000,
                                 .time_limit = 10};
