/* Builds paths from other paths. Only follow_links looks at the disk. */
#ifndef TOOL_IO_PATHS_H
#define TOOL_IO_PATHS_H

#include "lib/core/compiler.h"

#include <stdbool.h>
#include <stddef.h>

enum { PATH_CAPACITY = 4096 };

/* A new string: the first `length` bytes of `front`, then the other two. Null without memory. */
char *join_text(const char *front, size_t length, const char *middle, const char *back);

/* The length of the path up to and with its last slash; 0 for a bare name. */
int directory_length(const char *path);

/* ".gz" and the like. */
extern const char *const compression_suffixes[4];

/* The length of the path without such a suffix. What follows here ignores the suffix, so it treats
 * a.in.gz as a.in. */
size_t plain_length(const char *path);

/* The length of the path without its last extension. */
size_t stem_length(const char *path);

bool has_extension(const char *path, const char *extension);

/* The path with its last extension replaced. Returns false if the result is too long. */
bool name_sibling(char sibling[PATH_CAPACITY], const char *path, const char *extension);

/* The path with `suffix` added. Returns false if the result is too long. */
bool name_with_suffix(char result[PATH_CAPACITY], const char *path, const char *suffix);

/* The path with each word "in" or "inp" changed to "out", and "input" to "output", apart from those
 * in its first `kept` bytes. Returns false if it has no such word, or the result is too long. */
bool name_with_output_words(char result[PATH_CAPACITY], const char *path, size_t kept);

/* Whether the path is below /proc or /dev/fd, where a link may stand for an open file. */
bool names_a_descriptor(const char *path);

/* Replaces a link's path with that of what it points to, whether or not that exists. Returns 0 or
 * an errno value. */
int follow_links(char path[PATH_CAPACITY]);

#endif
