/* tetro_answers: the reader of answer files, which `tetro verify` and the checker both use. */
#include "lib/judge/answers.h"

#include "lib/simd/scan.h"

#include <stdlib.h>

static const uint8_t *skip_blanks(const uint8_t *at, const uint8_t *end) {
    while (at < end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    return at;
}

/* Takes "#1", "Case #1:" or "Case 1:" from the start of a line. Returns its number, or -1. */
static int64_t take_label(Lexer *lexer) {
    const uint8_t *const end = lexer->end;
    const uint8_t *at = skip_blanks(lexer->at, end);
    const bool named = end - at > 4 && spells_in_any_case((Span){at, at + 4}, "case");
    at = named ? skip_blanks(at + 4, end) : at;
    const bool hashed = at < end && *at == '#';
    at += hashed;
    if (!(named || hashed) || at == end || !is_digit(*at)) {
        return -1;
    }
    int64_t label = 0;
    for (; at < end && is_digit(*at); at++) {
        label = MIN(label, LEX_HUGE / 10) * 10 + (*at - '0');
    }
    const uint8_t *const next = skip_blanks(at, end);
    const bool has_colon = next < end && *next == ':';
    if (!has_colon && next == at && at < end) {
        return -1;
    }
    lexer->at = next + has_colon;
    return label;
}

static bool start_next_line(tetro_answers *answers) {
    Chunk *const chunk = &answers->chunk;
    while (answers->next_line == chunk->size) {
        if (chunk->last) {
            answers->fault = chunk->fault;
            return false;
        }
        cut_chunk(&answers->cutter, &answers->text, (CutRequest){READ_BYTES, .may_wait = true},
                  chunk);
        answers->next_line = 0;
        if (chunk->format == FORMAT_NPY) {
            return fault_at(&answers->fault, 0, 0, "answers must be text, not .npy");
        }
    }
    const size_t start = answers->next_line;
    const size_t end = find_line_end(chunk->bytes, start, chunk->size);
    answers->lexer =
        lexer_start((Span){chunk->bytes + start, chunk->bytes + end}, TETRO_LAYOUT_ROWS);
    answers->next_line = next_line_start(chunk->bytes, chunk->size, end);
    answers->answer.line++;
    return true;
}

bool check_answer_size(int64_t value, uint64_t line, uint64_t column, Fault *fault) {
    return (value > -LEX_HUGE && value < LEX_HUGE) ||
           fault_at(fault, line, column, "the number is too large to be an answer");
}

bool answers_next(tetro_answers *answers) {
    tetro_answer *const answer = &answers->answer;
    Lexer *const lexer = &answers->lexer;
    answer->label = -1;
    while (answer->line == 0 || !lexer_next(lexer, &answer->value)) {
        if (lexer->fault != LEX_OK) {
            return lexer_explain(lexer, answer->line, &answers->fault);
        }
        /* A label may have its answer on the next line. */
        const uint64_t label_line = answer->line;
        const bool more = start_next_line(answers);
        const int64_t label = more ? take_label(lexer) : -1;
        if (answer->label >= 0 && answers->fault.status == TETRO_OK && (!more || label >= 0)) {
            return fault_at(&answers->fault, label_line, 1, "a label has no answer after it");
        }
        if (!more) {
            return false;
        }
        answer->label = MAX(answer->label, label);
    }
    answer->column = lexer_column(lexer);
    return check_answer_size(answer->value, answer->line, answer->column, &answers->fault);
}

tetro_status tetro_answers_new(const tetro_input *input, tetro_answers **answers) {
    if (!answers) {
        return TETRO_BAD_ARGUMENT;
    }
    *answers = NULL;
    if (!is_valid_input(input)) {
        return TETRO_BAD_ARGUMENT;
    }
    *answers = calloc(1, sizeof **answers);
    if (!*answers) {
        return TETRO_NO_MEMORY;
    }
    (*answers)->cutter.source = source_of(input);
    return TETRO_OK;
}

tetro_status tetro_answers_next(tetro_answers *answers, const tetro_answer **answer) {
    if (answer) {
        *answer = NULL;
    }
    if (!answers || !answer) {
        return TETRO_BAD_ARGUMENT;
    }
    const Fault *const fault = &answers->fault;
    *answer = fault->status == TETRO_OK && answers_next(answers) ? &answers->answer : NULL;
    answers->error = (tetro_error){0, fault->line, fault->column, fault->message};
    return fault->status;
}

const tetro_error *tetro_answers_error(const tetro_answers *answers) {
    static const tetro_error no_error = {.message = ""};
    return answers && answers->fault.status != TETRO_OK ? &answers->error : &no_error;
}

void tetro_answers_free(tetro_answers *answers) {
    if (answers) {
        buffer_free(&answers->text);
        free(answers);
    }
}
