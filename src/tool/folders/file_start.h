/* Tells tests and answers from other files, such as a README or a program, by how they start. */
#ifndef TOOL_FOLDERS_FILE_START_H
#define TOOL_FOLDERS_FILE_START_H

typedef enum {
    START_UNREADABLE,
    START_NUMBER,   /* after any byte-order mark and blanks */
    START_LABEL,    /* "#1", "Case #1" or "Case 1" */
    START_PREAMBLE, /* only blanks, if anything; or comment lines before a number or a label */
    START_BINARY,   /* compressed data, or a .npy array */
    START_OTHER,
} FileStart;

/* Takes a regular file, or -1 for one that could not be opened. It leaves the position alone. */
FileStart start_of_file(int fd);

#endif
