#include "lib/judge/words.h"

#include <string.h>

enum { END = -1, READ_BYTES = 64 << 10 };

/* Returns false if the input ends or fails before the window has `size` bytes. */
static bool fill(Words *words, size_t size) {
    Source *const source = &words->source;
    while (source->window_size < size && !source->ended && source->failure == TETRO_OK) {
        if (!source_move_to(source, words->home)) {
            source->failure = TETRO_NO_MEMORY;
        } else {
            source_pull(source, READ_BYTES, true);
        }
    }
    return source->window_size >= size;
}

ALWAYS_INLINE int32_t peek(Words *words) {
    if (words->source.window_size == 0 && !fill(words, 1)) {
        return END;
    }
    words->past_limit |= source_offset(&words->source) >= words->limit;
    return words->past_limit ? END : words->source.window[0];
}

void words_skip_mark(Words *words) {
    if (peek(words) == 0xEF && fill(words, 3) && !memcmp(words->source.window, "\xEF\xBB\xBF", 3)) {
        source_take(&words->source, 3);
    }
}

ALWAYS_INLINE bool is_blank(const Words *words, int32_t byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r' ||
           (words->kattis && (byte == '\f' || byte == '\v'));
}

int32_t words_take_blank(Words *words) {
    return is_blank(words, peek(words)) ? *source_take(&words->source, 1) : NO_BLANK;
}

bool words_take(Words *words, bool reals, Word *word) {
    while (words_take_blank(words) != NO_BLANK) {
    }
    *word = (Word){0};
    bool after_nul = false;
    for (int32_t byte = 0; (byte = peek(words)) != END && !is_blank(words, byte);) {
        after_nul |= byte == 0 && words->kattis;
        if (reals && !after_nul) {
            real_take(&word->real, (uint8_t)byte);
        }
        if (word->size < sizeof word->text - 1) {
            word->text[word->size++] = (char)byte;
        } else if (!after_nul && (!reals || word->real.part == NOT_A_REAL)) {
            break;
        }
        source_take(&words->source, 1);
    }
    return word->size > 0;
}
