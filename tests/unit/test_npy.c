/* .npy input: every type and order, the spellings of a header, and the errors for bad arrays. */
#include "support.h"

static Text input;
static Text expected;

static void write_header(uint8_t version, const char *dictionary) {
    const uint32_t length = (uint32_t)strlen(dictionary);
    text_append(&input, NPY_MAGIC, NPY_MAGIC_SIZE);
    text_append(&input, (const uint8_t[]){version, 0}, 2);
    text_append(&input, &length, version == 1 ? 2 : 4);
    text_append(&input, dictionary, length);
}

/* Writes `all` as a stack of grids, each of which has `rows` of its rows. */
static void write_array(TestGrid all, size_t rows, const char *type, bool fortran) {
    static Text dictionary;
    const size_t grids = all.rows / rows;
    const size_t size = (size_t)(type[2] - '0');
    text_clear(&dictionary);
    text_printf(&dictionary, "{'descr': '%s', 'fortran_order': %s, 'shape': (", type,
                fortran ? "True" : "False");
    if (grids > 1 || draw(0, 1)) {
        text_printf(&dictionary, "%zu, ", grids);
    }
    text_printf(&dictionary, "%zu, %zu), }%*s\n", rows, all.cols, (int)draw(0, 9), "");
    write_header((uint8_t)draw(1, 3), dictionary.bytes);
    for (size_t i = 0; i < all.rows * all.cols; i++) {
        const size_t index =
            fortran ? (i % grids * rows + i / grids % rows) * all.cols + i / all.rows : i;
        for (size_t byte = 0; byte < size; byte++) {
            const size_t shift = 8 * (type[0] == '>' ? size - 1 - byte : byte);
            text_append(&input, &(uint8_t){(uint8_t)((uint64_t)all.cells[index] >> shift)}, 1);
        }
    }
}

TEST(npy_of_every_type_and_order_one_after_another) {
    static const char *const types[] = {"|i1", "|u1", "<i2", ">i2", "<u2", ">u2", "<i4",
                                        ">i4", "<u4", ">u4", "<i8", ">i8", "<u8", ">u8"};
    for (size_t round = 0; round < 4 * COUNT_OF(types); round++) {
        text_clear(&input);
        text_clear(&expected);
        for (size_t array = 0, number = 1; array < 2; array++) {
            const char *const type = types[(round + 5 * array) % COUNT_OF(types)];
            const int32_t greatest = type[2] == '1'   ? INT8_MAX
                                     : type[2] == '2' ? INT16_MAX
                                                      : INT32_MAX;
            const size_t rows = draw_size(2, 9);
            const TestGrid all = random_grid(rows * draw_size(1, 3), draw_size(2, 20),
                                             type[1] == 'i' && draw(0, 1) ? -greatest - 1 : 0,
                                             draw(0, 1) ? greatest : 100);
            write_array(all, rows, type, round / COUNT_OF(types) % 2);
            for (size_t top = 0; top < all.rows; top += rows) {
                write_expected(&expected, number++, 0,
                               (TestGrid){rows, all.cols, all.cells + top * all.cols});
            }
        }
        text_printf(&expected, "end: no error\n");
        CHECK_TEXT(solve_every_way(TETRO_LAYOUT_ROWS, TETRO_FIND_PLACE, input.bytes, input.size),
                   expected.bytes);
    }
}

TEST(npy_cut_short_at_any_byte_keeps_the_whole_grids) {
    text_clear(&input);
    write_array(random_grid(4, 2, 5, 5), 2, "<i2", false);
    const size_t first_end = input.size;
    write_array(random_grid(2, 2, 6, 6), 2, ">i4", true);
    CHECK_TEXT(solve_every_split(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size),
               "1@0 2x2 = 20\n2@0 2x2 = 20\n3@0 2x2 = 24\nend: no error\n");
    for (size_t size = NPY_MAGIC_SIZE; size < input.size; size++) {
        const char *const transcript = solve_every_way(TETRO_LAYOUT_ROWS, 0, input.bytes, size);
        const char *const ending = size < first_end - 8 ? "1@0 error 0:0 the input is cut short"
                                   : size < first_end   ? "20\n2@0 error 0:0 the input is cut short"
                                   : size == first_end  ? "20\nend: no error"
                                                       : "20\n3@0 error 0:0 the input is cut short";
        CHECK_CONTAINS(transcript, ending);
    }
}

TEST(npy_headers_may_be_spelt_in_any_way_that_numpy_reads) {
    static const char *const cases[][2] = {
        {"{u'descr':\tu'<h',\r\n\fu\"fortran_order\": False, u'shape': (2L,\t2L)}\r\n", "= 2\n"},
        {"{'descr': 'int16', 'fortran_order': False, 'shape': (2, 2)}", "= 2\n"},
        {"{'descr': '>H', 'fortran_order': False, 'shape': (2, 2)}", "= 66303\n"},
        {"{'descr': '<i', 'fortran_order': False, 'shape': (2, 2)}", "lacks 8 of its 16"},
        {"{'descr': '<l', 'fortran_order': False, 'shape': (2, 2)}", "is not read"},
        {"{'descr': 'int', 'fortran_order': False, 'shape': (2, 2)}", "is not read"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_clear(&input);
        write_header(1, cases[i][0]);
        text_append(&input, BYTES("\1\0\1\0\1\0\xFF\xFF"));
        CHECK_CONTAINS(solve_every_way(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size), cases[i][1]);
    }
}

TEST(npy_with_a_last_side_of_one_warns_once_an_array) {
#define CHANNEL_WARNING                                                                            \
    "warning 0:0 the array is read as 2 grids of one column; if it is one grid with a channel "    \
    "axis, save array[:, :, 0]\n"
    text_clear(&input);
    write_array(random_grid(8, 1, 1, 1), 4, "<i2", false);
    write_array(random_grid(8, 1, 2, 2), 4, "<i2", true);
    write_header(1, "{'descr': '|u1', 'fortran_order': False, 'shape': (4, 1)}");
    text_append(&input, BYTES("\3\3\3\3"));
    CHECK_TEXT(solve_every_split(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size),
               CHANNEL_WARNING "1@0 4x1 = 4\n2@0 4x1 = 4\n" CHANNEL_WARNING
                               "3@0 4x1 = 8\n4@0 4x1 = 8\n5@0 4x1 = 12\nend: no error\n");
}

TEST(npy_bad_headers_name_their_cause) {
#define DICTIONARY(descr, shape) "{'descr': " descr ", 'fortran_order': False, 'shape': " shape "}"
    static const char *const cases[][2] = {
        {DICTIONARY("'<f2'", "(2, 2)"), "type \"<f2\" is not read; save integers"},
        {DICTIONARY("'<c8'", "(2, 2)"), "type \"<c8\" is not read"},
        {DICTIONARY("'<i16'", "(2, 2)"), "is not read"},
        {DICTIONARY("[('a', '<i4')]", "(2, 2)"), "is not read"},
        {DICTIONARY("'<i2'", "()"), "has 0 dimensions"},
        {DICTIONARY("'<i2'", "(8,)"), "has 1 dimension;"},
        {DICTIONARY("'<i2'", "(2, 2, 2, 2)"), "has 4 dimensions"},
        {DICTIONARY("'<i2'", "(1, 3)"), "too small"},
        {DICTIONARY("'<i2'", "(0, 4, 4)"), "are not another array"},
        {DICTIONARY("'<i2'", "(2, -2)"), "is malformed"},
        {DICTIONARY("'<i2'", "(2, 2)") "x", "is malformed"},
        {DICTIONARY("'<i2'", "(2, 2), 'shape': (4, 4)"), "is malformed"},
        {DICTIONARY("'<i2'", "(4, 1048577)"), "limit of 1048576"},
        {DICTIONARY("'<i2'", "(18446744073709551618, 2)"), "limit of 2147483647"},
        {DICTIONARY("'<i8'", "(99999999999999, 999999, 999999)"), "more data than a file can hold"},
        {"{'descr': '<i8', 'fortran_order': True, 'shape': (2000000000, 1000000)}", "cut short"},
        {DICTIONARY("'<i2'", "(2, 2)") "\r", "ends in CR; write and copy the file in binary mode"},
        {"{'descr': '<i2', 'shape': (2, 2)}", "is malformed"},
        {"", "is malformed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_clear(&input);
        write_header(1, cases[i][0]);
        text_append(&input, BYTES("\1\0\1\0\1\0\1\0"));
        CHECK_CONTAINS(solve_every_split(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size),
                       cases[i][1]);
    }
    CHECK_CONTAINS(solve_every_split(TETRO_LAYOUT_ROWS, 0, BYTES(NPY_MAGIC "\4\0")), "version 4.0");
    CHECK_CONTAINS(solve_every_split(TETRO_LAYOUT_ROWS, 0, BYTES(NPY_MAGIC "\2\0\xFF\xFF\xFF\xFF")),
                   "longer than the limit");
}

TEST(npy_headers_as_other_writers_spell_them) {
    text_clear(&input);
    write_header(1, "{\"shape\":(2L,2L,),\"fortran_order\":False,\"descr\":\"=u1\"}");
    text_append(&input, BYTES("\1\2\3\xFF"));
    CHECK_TEXT(solve_every_split(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size),
               "1@0 2x2 = 261\nend: no error\n");
}

TEST(npy_names_the_first_cell_past_32_bits) {
    static const char *const types[] = {"<u4", "<i8", "<u8"};
    for (size_t round = 0; round < 30; round++) {
        const char *const type = types[round % 3];
        const size_t size = (size_t)(type[2] - '0');
        const size_t cell = draw_size(0, 98);
        text_clear(&input);
        write_array(random_grid(60, 5, 1, 1), 20, type, false);
        input.bytes[input.size - (200 - cell - 1) * size - 1] = (char)0x80;
        input.bytes[input.size - 100 * size - 1] = (char)0x80;
        text_clear(&expected);
        text_printf(&expected,
                    "1@0 20x5 = 4\n2@0 error 0:0 row %zu, cell %zu is out of the 32-bit range; the "
                    "rest of the input is given up\nend: bad data\n",
                    cell / 5 + 1, cell % 5 + 1);
        CHECK_TEXT(solve_every_way(TETRO_LAYOUT_ROWS, TETRO_KEEP_GOING, input.bytes, input.size),
                   expected.bytes);
    }
}

static const char *solve_floats(const char *shape, const double values[8], bool fortran) {
    static Text dictionary;
    text_clear(&dictionary);
    text_printf(&dictionary, "{'descr': 'f8', 'fortran_order': %s, 'shape': %s}",
                fortran ? "True" : "False", shape);
    text_clear(&input);
    write_header(1, dictionary.bytes);
    text_append(&input, values, 8 * sizeof *values);
    return solve_every_split(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size);
}

TEST(npy_of_whole_floats_and_bools) {
    const double whole[8] = {INT32_MAX, INT32_MAX, INT32_MAX, -0.0, INT32_MIN, 1, 2, 3};
    CHECK_TEXT(solve_floats("(2, 2, 2)", whole, false),
               "1@0 2x2 = 6442450941\n2@0 2x2 = -2147483642\nend: no error\n");
    text_clear(&input);
    write_header(1, "{'descr': '>f4', 'fortran_order': False, 'shape': (1, 4)}");
    text_append(&input, BYTES("\x3F\x80\0\0\xC0\0\0\0\x4B\x80\0\0\0\0\0\0")); /* 1, -2, 2^24, 0 */
    write_header(1, "{'descr': '|b1', 'fortran_order': False, 'shape': (1, 4)}");
    text_append(&input, BYTES("\1\0\2\xFF"));
    CHECK_TEXT(solve_every_split(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size),
               "1@0 1x4 = 16777215\n2@0 1x4 = 3\nend: no error\n");
}

TEST(npy_names_the_index_of_an_invalid_float) {
    static const struct {
        double value;
        const char *cause;
    } cases[] = {
        {2.5, "not a whole number"},
        {1e-300, "not a whole number"},
        {__builtin_nan(""), "not a whole number"},
        {2147483648.0, "out of the 32-bit range"},
        {-2147483649.0, "out of the 32-bit range"},
        {-__builtin_inf(), "out of the 32-bit range"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double values[8] = {1, 1, 1, 1, 1, cases[i].value, 1, 1};
        CHECK_CONTAINS(solve_floats("(2, 4)", values, false), cases[i].cause);
        CHECK_CONTAINS(solve_floats("(2, 4)", values, false), "at index [1, 1] is ");
        CHECK_CONTAINS(solve_floats("(2, 4)", values, true), "at index [1, 2] is ");
        CHECK_CONTAINS(solve_floats("(2, 2, 2)", values, false),
                       "= 4\n2@0 error 0:0 row 1, cell 2");
        CHECK_CONTAINS(solve_floats("(2, 2, 2)", values, false), "at index [1, 0, 1] is ");
        CHECK_CONTAINS(solve_floats("(2, 2, 2)", values, true), "at index [1, 0, 1] is ");
    }
}
