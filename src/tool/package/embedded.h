/* The files of src/tool/package/files, which embed.sh builds into the tool. */
#ifndef TOOL_PACKAGE_EMBEDDED_H
#define TOOL_PACKAGE_EMBEDDED_H

typedef struct {
    const char *name;
    const char *text;
} EmbeddedFile;

/* The last entry has a null name. */
extern const EmbeddedFile embedded_files[];

#endif
