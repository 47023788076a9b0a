#include "judge/checker.h"

#include "core/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

Verdict verdict_of(Outcome outcome, const char *format, ...) {
    Verdict verdict = {.outcome = outcome};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict.message, sizeof verdict.message, format, arguments);
    va_end(arguments);
    return verdict;
}

/* Only the start of a token is kept: a longer one is wrong whatever follows. */
typedef struct {
    char text[48];
    size_t size;
} Token;

typedef struct {
    FILE *file;
    Comparison comparison;
    bool at_start;
} Tokens;

static bool is_blank(const Tokens *tokens, int32_t byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r' ||
           (tokens->comparison == COMPARE_WORDS && (byte == '\f' || byte == '\v'));
}

static bool next_token(Tokens *tokens, Token *token) {
    token->size = 0;
    for (int32_t byte = 0; (byte = getc_unlocked(tokens->file)) != EOF;) {
        if (is_blank(tokens, byte)) {
            tokens->at_start = false;
            if (token->size > 0) {
                break;
            }
        } else if (token->size < sizeof token->text - 1) {
            token->text[token->size++] = (char)byte;
        }
        if (tokens->at_start && token->size == 3) {
            /* testlib skips a byte-order mark; Kattis does not. */
            const bool marked = memcmp(token->text, "\xEF\xBB\xBF", 3) == 0;
            token->size = marked && tokens->comparison == COMPARE_NUMBERS ? 0 : 3;
            tokens->at_start = false;
        }
    }
    token->text[token->size] = '\0';
    return token->size > 0;
}

/* Like Kattis's own comparison of C strings, this ends the token at a NUL. */
static bool spells(const Token *token, int64_t value) {
    char canonical[INTEGER_TEXT_MAX + 1];
    *format_integer(canonical, value) = '\0';
    return strcmp(token->text, canonical) == 0;
}

static bool is_well_formed(const Tokens *tokens, const Token *token) {
    return tokens->comparison == COMPARE_WORDS ||
           (strlen(token->text) == token->size && spells(token, strtoll(token->text, NULL, 10)));
}

static Verdict wrong_answer(size_t index, const tetro_result *result, const char *found) {
    const tetro_cell *const cells = result->cells;
    return verdict_of(WRONG_ANSWER,
                      "grid %zu: found %s, expected %" PRId64 ": piece %c at (%u,%u) (%u,%u) "
                      "(%u,%u) (%u,%u), as (row,column) from 0",
                      index + 1, found, result->sum, result->piece, cells[0].row, cells[0].col,
                      cells[1].row, cells[1].col, cells[2].row, cells[2].col, cells[3].row,
                      cells[3].col);
}

static Verdict judge_tokens(Tokens *tokens, const tetro_result *results, size_t count) {
    size_t index = 0;
    for (Token token; next_token(tokens, &token); index++) {
        if (!is_well_formed(tokens, &token)) {
            return verdict_of(WRONG_FORMAT, "expected an integer, found %s",
                              quote(token.text, token.size).text);
        }
        if (index < count && !spells(&token, results[index].sum)) {
            return wrong_answer(index, &results[index], quote(token.text, token.size).text);
        }
    }
    if (index < count) {
        return wrong_answer(index, &results[index], "nothing");
    }
    if (index > count) {
        return verdict_of(WRONG_ANSWER, "found %zu tokens, expected %zu", index, count);
    }
    return count == 1 ? verdict_of(ACCEPTED, "the sum is %" PRId64, results[0].sum)
                      : verdict_of(ACCEPTED, "%zu sums", count);
}

Verdict judge_output(FILE *output, Comparison comparison, const tetro_result *results,
                     size_t count) {
    Tokens tokens = {output, comparison, true};
    const Verdict verdict = judge_tokens(&tokens, results, count);
    return ferror(output) ? verdict_of(JURY_FAULT, "cannot read the output: %s", strerror(errno))
                          : verdict;
}
