#include "judge/answers.h"

#include "simd/routines.h"

void answers_start(Answers *answers, Source source) {
    *answers = (Answers){.cutter = {.source = source, .utf16_staging = &answers->utf16_staging}};
}

static bool start_next_line(Answers *answers) {
    enum { CHUNK_BYTES = 64 << 10 };
    Chunk *const chunk = &answers->chunk;
    while (answers->next_line == chunk->size) {
        if (chunk->last) {
            answers->fault = chunk->fault;
            return false;
        }
        cut_chunk(&answers->cutter, &answers->text, CHUNK_BYTES, true, chunk);
        answers->next_line = 0;
        if (chunk->format == FORMAT_NPY) {
            return fault_at(&answers->fault, 0, 0, "answers must be text, not .npy");
        }
    }
    const size_t start = answers->next_line;
    const size_t end = find_line_end(chunk->bytes, start, chunk->size);
    answers->lexer = lexer_start(chunk->bytes + start, end - start, TETRO_LAYOUT_ROWS);
    answers->next_line = next_line_start(chunk->bytes, chunk->size, end);
    answers->line++;
    return true;
}

bool answers_next(Answers *answers, int64_t *answer) {
    while (answers->line == 0 || !lexer_next(&answers->lexer, answer)) {
        if (answers->lexer.fault != LEX_OK) {
            return lexer_explain(&answers->lexer, answers->line, &answers->fault);
        }
        if (!start_next_line(answers)) {
            return false;
        }
    }
    return (*answer > -LEX_HUGE && *answer < LEX_HUGE) ||
           fault_at(&answers->fault, answers->line, lexer_column(&answers->lexer),
                    "the number is too large to be an answer");
}

void answers_free(Answers *answers) {
    buffer_free(&answers->text);
    buffer_free(&answers->utf16_staging);
}
