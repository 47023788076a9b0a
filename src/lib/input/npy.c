/* Parses the header of a .npy array, with only as much of Python's syntax as headers use. */
#include "lib/input/npy.h"

#include "lib/core/text.h"

#include <string.h>

/* Only arrays with named fields have longer dictionaries, and tetro does not read those. */
enum { VERSION_END = NPY_MAGIC_SIZE + 2, LARGEST_DICTIONARY = 65535 };

/* Version 1 gives the dictionary's length in two bytes, and later ones in four. */
static size_t dictionary_start(const uint8_t *header) {
    return VERSION_END + (header[NPY_MAGIC_SIZE] == 1 ? 2 : 4);
}

bool npy_header_size(const uint8_t *header, size_t size, size_t *needed, Fault *fault) {
    if (memcmp(header, NPY_MAGIC, MIN(size, NPY_MAGIC_SIZE)) != 0) {
        return fault_at(fault, 0, 0, "the bytes after the last .npy array are not another array");
    }
    *needed = VERSION_END;
    if (size < *needed) {
        return true;
    }
    const uint8_t major = header[NPY_MAGIC_SIZE];
    const uint8_t minor = header[NPY_MAGIC_SIZE + 1];
    if (major < 1 || major > 3 || minor != 0) {
        return fault_at(fault, 0, 0, ".npy version %d.%d is unknown; 1.0 to 3.0 are read", major,
                        minor);
    }
    *needed = dictionary_start(header);
    if (size < *needed) {
        return true;
    }
    uint32_t length = 0;
    memcpy(&length, header + VERSION_END, *needed - VERSION_END);
    *needed += length;
    return length <= LARGEST_DICTIONARY ||
           fault_at(fault, 0, 0, "the .npy header is longer than the limit of %d bytes",
                    LARGEST_DICTIONARY);
}

/* Skips white space, and then takes `word` from the start of the literal if it is there. */
static bool take(Span *literal, const char *word) {
    while (literal->start < literal->end &&
           (*literal->start == ' ' || (*literal->start >= '\t' && *literal->start <= '\r'))) {
        literal->start++;
    }
    if (!starts_with(*literal, word)) {
        return false;
    }
    literal->start += strlen(word);
    return true;
}

static bool take_string(Span *literal, Span *contents) {
    (void)(take(literal, "u") || take(literal, "U")); /* as Python 2 wrote Unicode strings */
    if (!take(literal, "'") && !take(literal, "\"")) {
        return false;
    }
    const uint8_t *const close = memchr(literal->start, literal->start[-1], span_size(*literal));
    if (!close) {
        return false;
    }
    *contents = (Span){literal->start, close};
    literal->start = close + 1;
    return true;
}

static bool equals(Span string, const char *word) {
    return span_size(string) == strlen(word) && starts_with(string, word);
}

typedef struct {
    Span descr;
    bool has_order;
    bool fortran_order;
    bool has_shape;
    size_t dimensions;
    int64_t shape[3];
} Dictionary;

static bool take_shape(Span *literal, Dictionary *dictionary) {
    bool more = take(literal, "(");
    while (more && !take(literal, ")")) {
        const uint8_t *const start = literal->start;
        int64_t length = 0;
        for (; literal->start < literal->end && is_digit(*literal->start); literal->start++) {
            length = MIN(length, INT64_MAX / 100) * 10 + (*literal->start - '0');
        }
        if (literal->start == start) {
            return false;
        }
        dictionary->shape[MIN(dictionary->dimensions, 2)] = length;
        dictionary->dimensions++;
        take(literal, "L"); /* as Python 2 wrote long integers */
        if (!take(literal, ",")) {
            return take(literal, ")");
        }
    }
    return more;
}

static bool take_entry(Span *literal, Dictionary *dictionary) {
    Span key;
    if (!take_string(literal, &key) || !take(literal, ":")) {
        return false;
    }
    if (equals(key, "descr") && !dictionary->descr.start) {
        dictionary->descr = *literal; /* if no string follows, the error quotes this */
        return take_string(literal, &dictionary->descr);
    }
    if (equals(key, "fortran_order") && !dictionary->has_order) {
        dictionary->has_order = true;
        dictionary->fortran_order = take(literal, "True");
        return dictionary->fortran_order || take(literal, "False");
    }
    if (equals(key, "shape") && !dictionary->has_shape) {
        dictionary->has_shape = true;
        return take_shape(literal, dictionary);
    }
    return false;
}

static bool take_dictionary(Span literal, Dictionary *dictionary) {
    bool more = take(&literal, "{");
    while (more && !take(&literal, "}")) {
        if (!take_entry(&literal, dictionary)) {
            return false;
        }
        if (!take(&literal, ",")) {
            more = take(&literal, "}");
            break;
        }
    }
    take(&literal, "");
    return more && literal.start == literal.end && dictionary->descr.start &&
           dictionary->has_order && dictionary->has_shape;
}

/* A type such as "<i2", "<h" or "int16". With no byte order, it is this machine's. Names such as
 * "l" and "int" are left out, since their size depends on the platform that wrote them. */
static bool parse_type(Span descr, CellFormat *format) {
    enum { MOST_NAMES = 5 };
    static const struct {
        tetro_type type;
        const char *names[MOST_NAMES];
    } types[] = {{TETRO_INT8, {"i1", "b", "int8", "byte"}},
                 {TETRO_UINT8, {"u1", "B", "uint8", "ubyte"}},
                 {TETRO_INT16, {"i2", "h", "int16", "short"}},
                 {TETRO_UINT16, {"u2", "H", "uint16", "ushort"}},
                 {TETRO_INT32, {"i4", "i", "int32", "intc"}},
                 {TETRO_UINT32, {"u4", "I", "uint32", "uintc"}},
                 {TETRO_INT64, {"i8", "q", "int64", "longlong"}},
                 {TETRO_UINT64, {"u8", "Q", "uint64", "ulonglong"}},
                 {TETRO_FLOAT32, {"f4", "f", "float32", "single"}},
                 {TETRO_FLOAT64, {"f8", "d", "float64", "double", "float"}},
                 {TETRO_BOOL, {"b1", "?", "bool", "bool_"}}};
    const bool swapped = take(&descr, ">");
    (void)(swapped || take(&descr, "<") || take(&descr, "=") || take(&descr, "|"));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (size_t name = 0; name < MOST_NAMES && types[i].names[name]; name++) {
            if (equals(descr, types[i].names[name])) {
                *format = (CellFormat){(int32_t)types[i].type, swapped, false};
                return true;
            }
        }
    }
    return false;
}

bool npy_parse_header(const uint8_t *header, size_t size, NpyArray *array, Fault *fault) {
    Dictionary dictionary = {0};
    const Span text = {header + dictionary_start(header), header + size};
    const bool well_formed = take_dictionary(text, &dictionary);
    const Span descr = dictionary.descr;
    if (descr.start && !parse_type(descr, &array->format)) {
        return fault_at(
            fault, 0, 0,
            "the .npy type %s is not read; save integers, bools, or floats of 4 or 8 bytes",
            quote(descr.start, span_size(descr)).text);
    }
    if (!well_formed) {
        return fault_at(fault, 0, 0, "the .npy header %s is malformed",
                        quote(text.start, span_size(text)).text);
    }
    /* A copy in text mode turns the final LF into CR LF, which shifts every cell by one byte. */
    if (text.end[-1] == '\r') {
        return fault_at(fault, 0, 0,
                        "the .npy header ends in CR; write and copy the file in binary mode");
    }
    if (dictionary.dimensions != 2 && dictionary.dimensions != 3) {
        return fault_at(fault, 0, 0,
                        "the .npy array has %zu dimension%s; a grid has 2, and a stack of grids 3",
                        dictionary.dimensions, plural(dictionary.dimensions));
    }
    const int64_t *const sides = dictionary.shape + (dictionary.dimensions - 2);
    if (!check_shape(sides[0], sides[1], 0, 0, fault)) {
        return false;
    }
    array->fortran_order = dictionary.fortran_order;
    array->is_stack = dictionary.dimensions == 3;
    array->grids = array->is_stack ? (uint64_t)dictionary.shape[0] : 1;
    array->rows = (uint32_t)sides[0];
    array->cols = (uint32_t)sides[1];
    const uint64_t grid_size = (uint64_t)(sides[0] * sides[1]) * type_size(array->format.type);
    if (array->grids > INT64_MAX / grid_size) {
        return fault_at(fault, 0, 0, "the .npy header names more data than a file can hold");
    }
    array->data_size = array->grids * grid_size;
    return true;
}
