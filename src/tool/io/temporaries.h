/* The names of temporary files, which a signal that ends the run must not leave behind. */
#ifndef TOOL_IO_TEMPORARIES_H
#define TOOL_IO_TEMPORARIES_H

enum { MOST_TEMPORARIES = 2048 };

/* Any thread may call these. The path must stay valid until it is forgotten. */
void remember_temporary(const char *path);
void forget_temporary(const char *path);

#endif
